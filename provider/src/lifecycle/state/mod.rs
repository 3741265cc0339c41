//! Converts between API objects and state, also the state of earlier releases.

pub mod conversion;
pub mod earlier_releases;
