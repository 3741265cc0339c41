//! Which objects a resource may change, take back or delete.

pub mod existing;
pub mod holders;
pub mod take_back;
