//! What lasts for one call from the engine, or for one run of Pulumi.

mod context;
mod memory;
mod notes;
mod object_key;
mod progress;
mod session;
pub mod usage;

pub use context::{Context, Operation};
pub use memory::{Declarer, Intent, Run, Stage, Triggers};
pub use object_key::ObjectKey;
pub use progress::{Progress, write_failure};
pub use session::Session;
