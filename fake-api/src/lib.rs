//! A stateful stand-in for the agentcloud API of `schema/openapi.yaml`.
//!
//! It shares no code with the provider, so the two cannot agree on a mistake unseen.

mod activity;
mod agenda;
mod controls;
mod credentials;
mod deployments;
mod dialects;
mod exchange;
mod faults;
mod images;
mod kinds;
mod listing;
mod log;
mod nested;
mod objects;
mod platform;
mod provisioning;
mod quirks;
mod rate_limit;
mod refusal;
mod respelling;
mod routes;
mod server;
mod settings;
mod state_file;
mod store;
mod tidying;
mod timeline;
mod translation;
mod validation;
mod views;

pub use dialects::Dialect;
pub use log::{Exchange, Totals, Wire};
pub use platform::Options;
pub use server::FakeApi;
pub use settings::Profile;
pub use state_file::StateFile;
