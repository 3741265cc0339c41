//! The resource types as the suite expects them, written apart from the provider's own declarations.

use std::sync::LazyLock;

use anyhow::{Context, Result};

use crate::Json;

pub struct ResourceType {
    pub name: &'static str,
    pub id_type: &'static str,
    /// As `/_fake/objects` names it.
    pub collection: &'static str,
    pub id_output: &'static str,
}

const fn entry(
    name: &'static str,
    id_type: &'static str,
    collection: &'static str,
    id_output: &'static str,
) -> ResourceType {
    ResourceType { name, id_type, collection, id_output }
}

pub const TYPES: [ResourceType; 12] = [
    entry("Secret", "secret", "secrets", "key"),
    entry("ProjectRole", "project_role", "roles", "roleId"),
    entry("ProjectRoleRule", "project_role_rule", "rules", "ruleId"),
    entry("ProjectRoleBinding", "project_role_binding", "role-bindings", "bindingId"),
    entry("Database", "database", "databases", "databaseId"),
    entry("Image", "image", "images", "imageId"),
    entry("Machine", "machine", "machines", "machineId"),
    entry("AgentConfiguration", "agent_configuration", "agent-configurations", "agentConfigurationId"),
    entry("Job", "job", "jobs", "jobId"),
    entry("Service", "service", "services", "serviceId"),
    entry("ServiceDeploymentResource", "service_deployment", "service-deployments", "deploymentId"),
    entry("SlackConnection", "slack_connection", "slack-connections", "slackConnectionId"),
];

/// The checked-in schema, which a unit test keeps equal to the binary's.
pub static SCHEMA: LazyLock<Json> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../schema/schema.json")).expect("schema.json is JSON"));

pub fn token(name: &str) -> String {
    format!("agentcloud:index:{name}")
}

impl ResourceType {
    pub fn named(name: &str) -> Result<&'static Self> {
        TYPES.iter().find(|candidate| candidate.name == name).with_context(|| format!("{name} is no resource type"))
    }

    pub fn schema(&self) -> &'static Json {
        &SCHEMA["resources"][token(self.name)]
    }

    /// Deployments are history: they are not deleted, and may be many.
    pub fn is_history(&self) -> bool {
        self.collection == "service-deployments"
    }
}
