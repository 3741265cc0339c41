//! Runs `features/` against the provider's binary and the real Pulumi CLI.

mod afterwards;
pub mod agreement;
mod backends;
pub mod catalog;
mod checks;
mod cli;
pub mod features;
pub mod grpc;
mod json;
mod npm_registry;
pub mod openapi;
pub mod outcome;
pub mod pattern;
pub mod platform;
pub mod program;
pub mod run;
mod shell;
pub mod shown;
pub mod steps;
pub mod suite;
mod waivers;
mod world;

pub use json::{Json, Object, Variables, items, members, text};
