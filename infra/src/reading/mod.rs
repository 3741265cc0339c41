//! Reads what Pulumi writes: its events, its state and its plans. Nothing here runs a program or prints.

pub mod events;
pub mod schema;
pub mod state;
pub mod steps;
pub mod values;
