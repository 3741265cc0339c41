//! Check, diff, preview, import and secrets, written once for every resource.
//! Nothing here asks which resource it serves.

mod answers;
mod check;
mod comparison;
pub mod config;
mod diff;
mod grants;
mod ignored;
mod invoke;
mod list;
mod naming;
mod read;
mod state;
mod validation;
mod write;

pub use check::{Checked, check};
pub use comparison::{ChangeKind, Comparison};
pub use diff::{Change, Diff, diff};
pub use invoke::invoke;
pub use list::{Listed, list};
pub use naming::Naming;
pub use read::read;
pub use state::State;
pub use write::{create, delete, preview_create, preview_update, update};
