//! The Pulumi provider for agentcloud. Each module uses only those listed after it:
//! `plugin`, `lifecycle`, `resources`, `functions`, `model`, `api`.

pub mod api;
mod functions;
mod lifecycle;
pub mod model;
pub mod plugin;
mod resources;
mod version;

#[doc(hidden)]
pub use const_format::concatcp;
