//! The read-only functions.

mod catalog;
mod function;
mod names;

pub use catalog::all;
pub use function::{Function, Item};
