//! The life of a resource, written once for all of them. Nothing here asks which resource it serves.
//!
//! Each folder uses only those below it.
//!
//! | Folder | Job |
//! |---|---|
//! | `calls` | One file for each call from the engine |
//! | `ownership` | Which objects a resource may change, take back or delete |
//! | `verifying` | Holds what the platform has after a write against the program |
//! | `planning` | Decides what has to happen to a resource. Diff shows that plan, and Update carries it out. |
//! | `state` | Converts between API objects and state, also the state of earlier releases |
//! | `inputs` | Validates inputs, and fills in names and projects |

mod calls;
mod inputs;
mod ownership;
mod planning;
mod state;
mod verifying;

pub use calls::*;
pub use inputs::naming::Naming;
pub use planning::plan::ChangeKind;
