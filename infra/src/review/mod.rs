//! Steps as a person reads them.

mod lines;
pub mod markdown;
pub mod terminal;
#[cfg(test)]
mod tests;
