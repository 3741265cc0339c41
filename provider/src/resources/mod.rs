//! One file per resource: its fields, its collection, and only what is special about it.

mod agent_configuration;
mod database;
mod image;
mod image_builds;
mod job;
mod machine;
mod project_role;
mod project_role_binding;
mod project_role_rule;
mod secret;
mod service;
mod service_deployment;
mod service_history;
mod service_logs;
mod slack_connection;

use crate::model::{Managed, managed};

pub static RESOURCES: &[&dyn Managed] = &[
    managed::<secret::Secret>(),
    managed::<project_role::ProjectRole>(),
    managed::<project_role_rule::ProjectRoleRule>(),
    managed::<project_role_binding::ProjectRoleBinding>(),
    managed::<database::Database>(),
    managed::<image::Image>(),
    managed::<machine::Machine>(),
    managed::<agent_configuration::AgentConfiguration>(),
    managed::<job::Job>(),
    managed::<service::Service>(),
    managed::<service_deployment::ServiceDeploymentResource>(),
    managed::<slack_connection::SlackConnection>(),
];
