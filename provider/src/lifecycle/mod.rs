//! Check, diff, preview, import and secrets, written once for every resource.
//! Nothing here asks which resource it serves.

mod answers;
mod check;
mod comparison;
pub mod config;
mod create;
mod delete;
mod diff;
mod evidence;
mod handover;
mod holders;
mod ignored;
mod invoke;
mod list;
mod naming;
mod read;
mod replaced;
mod retries;
mod state;
mod unconfirmed;
mod unfinished;
mod update;
mod validation;

pub use check::{Checked, check};
use comparison::Comparison;
pub use comparison::{ChangeKind, Sides};
pub use create::{create, preview_create};
pub use delete::delete;
pub use diff::{Change, Diff, diff};
pub use invoke::invoke;
pub use list::{Listed, list};
pub use naming::Naming;
pub use read::read;
pub use unconfirmed::is_unconfirmed;
pub use update::{preview_update, update};
