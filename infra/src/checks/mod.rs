//! What has to be known before a plan may be carried out.

pub mod grants;
pub mod ownership;
pub mod providers;
