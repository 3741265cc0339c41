//! A stateful stand-in for the agentcloud API of `schema/openapi.yaml`.
//!
//! It shares no code with the provider, so the two cannot agree on a mistake unseen.

mod activity;
mod controls;
mod credentials;
mod deployments;
mod exchange;
mod faults;
mod kinds;
mod log;
mod objects;
mod platform;
mod refusal;
mod routes;
mod server;
mod settings;
mod store;
mod validation;

pub use log::Exchange;
pub use platform::Options;
pub use server::FakeApi;
pub use settings::Profile;
