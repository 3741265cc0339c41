//! One file for each call from the engine.

mod check;
pub mod config;
mod create;
mod delete;
mod diff;
mod invoke;
mod list;
mod read;
mod sides;
mod update;

pub use check::{Checked, check};
pub use create::{create, preview_create};
pub use delete::delete;
pub use diff::{Change, Diff, diff};
pub use invoke::invoke;
pub use list::{Listed, list};
pub use read::read;
pub use sides::Sides;
pub use update::{preview_update, update};
