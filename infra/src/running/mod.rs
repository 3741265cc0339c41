//! Runs Pulumi and the plugin, for one stack of one project.

pub mod backend;
pub mod environment;
mod esc;
pub mod interrupts;
mod logins;
pub mod operations;
pub mod platform;
pub mod plugin;
mod postgres;
pub mod project;
pub mod project_files;
pub mod pulumi;
pub mod scratch;
pub mod secrets;
pub mod stack;
pub mod stack_names;
pub mod verification;
pub mod yaml_document;
