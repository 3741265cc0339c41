//! The types that the rest of the provider shares. Each folder uses only those below it.
//!
//! | Folder | Job |
//! |---|---|
//! | `behaviour` | What a resource can do, and the standard way to do it |
//! | `run` | The context of one call, and what one Pulumi run remembers |
//! | `state` | What Pulumi stores between runs |
//! | `declaration` | Fields, resources and IDs, as they are declared |

mod behaviour;
mod declaration;
pub mod hints;
mod run;
mod state;

pub use agentcloud_protocol::{Id, Properties, Value};
pub use behaviour::*;
pub use declaration::*;
pub use hints::explained;
pub use run::*;
pub use state::*;
