//! Finds or installs the pinned tools that tests and packaging need, in a cache outside the checkout.

mod cache;
pub mod cargo;
pub mod conda;
mod files;
pub mod go;
pub mod node;
mod process;
mod progress;
pub mod pulumi;

pub use files::{copy_tree, read_tree, repository};
pub use process::{Missing, Run, require, search_path};
