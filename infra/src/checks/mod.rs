//! What has to be known before a plan may be carried out.

pub mod approval;
pub mod conflicts;
pub mod data_loss;
pub mod grants;
pub mod naming;
pub mod other_stacks;
mod ownership;
pub mod providers;
pub mod saved_plan;
