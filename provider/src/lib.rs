//! The Pulumi provider for agentcloud. Each module uses only those listed after it:
//! `plugin`, `lifecycle`, `resources`, `functions`, `model`.

mod functions;
mod lifecycle;
mod model;
pub mod plugin;
mod resources;
