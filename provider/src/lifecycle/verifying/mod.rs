//! Holds what the platform has after a write against the program.
//!
//! An API may ignore a field that it does not know, so a write that it accepted has not succeeded until the two agree.

mod difference;
pub mod judge;
#[cfg(test)]
mod tests;
pub mod write;
