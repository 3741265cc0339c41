//! Runs Pulumi and the plugin, for one stack of one project.

pub mod backend;
pub mod interrupts;
pub mod logins;
pub mod plugin;
pub mod project;
pub mod project_files;
pub mod pulumi;
pub mod scratch;
pub mod stack;
pub mod verification;
