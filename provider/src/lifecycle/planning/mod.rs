//! Decides what has to happen to a resource. These are pure functions of its state and its inputs.

pub mod comparison;
pub mod ignored;
pub mod plan;
#[cfg(test)]
mod tests;
pub mod update;
