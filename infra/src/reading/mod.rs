//! Reads what Pulumi writes: its events, its state and its plans. Nothing here runs a program or prints.

pub mod access;
pub mod changes;
pub mod diagnostic;
pub mod drift;
pub mod engine_plan;
pub mod event_log;
pub mod events;
pub mod fates;
pub mod grant_lines;
pub mod kinds;
pub mod names;
#[cfg(test)]
pub mod samples;
pub mod schema;
pub mod state;
pub mod steps;
pub mod values;
