//! The checks that a plan must pass before it is applied.

pub mod approval;
pub mod conflicts;
pub mod data_loss;
pub mod early_listings;
pub mod grants;
pub mod naming;
pub mod other_stacks;
mod ownership;
pub mod providers;
pub mod saved_plan;
