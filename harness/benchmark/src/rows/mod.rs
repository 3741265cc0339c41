//! Each module measures a few rows of the table, and holds their targets.

pub mod changes;
pub mod growth;
pub mod large_inputs;
pub mod plan;
pub mod process;
pub mod rate_limit;
pub mod refresh;
pub mod secrets;
pub mod shipping;
pub mod types;
