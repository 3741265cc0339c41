//! Everything that the provider offers.

use std::sync::LazyLock;

use crate::api::{Error, Result};
use crate::functions::{self, Function};
use crate::lifecycle::{Managed, managed};
use crate::resources::*;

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

pub static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(functions::all);

pub fn resource(token: &str) -> Result<&'static dyn Managed> {
    let name = token.strip_prefix("agentcloud:index:");
    let found = RESOURCES.iter().copied().find(|resource| Some(resource.spec().name) == name);
    found.ok_or_else(|| Error::invalid(format!("agentcloud has no resource \"{token}\"")))
}

pub fn function(token: &str) -> Result<&'static Function> {
    let found = FUNCTIONS.iter().find(|function| function.token() == token);
    found.ok_or_else(|| Error::invalid(format!("agentcloud has no function \"{token}\"")))
}

/// The type and the logical name. Old engines send them only inside the URN.
pub fn split_urn(urn: &str) -> (&str, &str) {
    let mut fields = urn.splitn(4, "::").skip(2);
    let types = fields.next().unwrap_or_default();
    (types.rsplit('$').next().unwrap_or_default(), fields.next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_urn_may_have_parents_and_colons_in_its_name() {
        let urn = "urn:pulumi:prod::shop::my:app:Web$agentcloud:index:Job::a::b$c";
        assert_eq!(super::split_urn(urn), ("agentcloud:index:Job", "a::b$c"));
    }
}
