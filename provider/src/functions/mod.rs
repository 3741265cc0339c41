//! The read-only functions.

mod catalog;
mod function;

pub use catalog::all;
pub use function::{Function, Item};
