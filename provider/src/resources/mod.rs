//! One file per resource: its fields, its route, and only what is special about it.

pub mod agent_configuration;
pub mod database;
pub mod image;
pub mod job;
pub mod machine;
pub mod project_role;
pub mod project_role_binding;
pub mod project_role_rule;
pub mod secret;
pub mod service;
pub mod service_deployment;
pub mod slack_connection;
