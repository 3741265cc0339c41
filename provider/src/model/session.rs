//! What a configured provider keeps from one call to the next.

use std::sync::OnceLock;

use agentcloud_api::{Client, Environment, Phase, Result, Statuses, Url};

/// A configured provider.
pub struct Session {
    pub environment: Environment,
    pub default_project: Option<String>,
    api_url: Option<Url>,
    user_agent: String,
    /// Made on the first request, so that a preview needs no credential.
    client: OnceLock<Result<Client>>,
    statuses: OnceLock<Result<Statuses>>,
}

impl Session {
    pub fn new(api_url: Option<Url>, default_project: Option<String>, version: &str) -> Self {
        Self {
            environment: Environment::of_process(),
            default_project,
            api_url,
            user_agent: format!("pulumi-resource-agentcloud/{version}"),
            client: OnceLock::new(),
            statuses: OnceLock::new(),
        }
    }

    pub fn client(&self) -> Result<&Client> {
        let make = || Client::new(self.api_url.clone(), &self.environment, &self.user_agent);
        self.client.get_or_init(make).as_ref().map_err(Clone::clone)
    }

    pub fn phase(&self, status: &str) -> Result<Phase> {
        let statuses = self.statuses.get_or_init(|| Statuses::from_environment(&self.environment));
        Ok(statuses.as_ref().map_err(Clone::clone)?.phase(status))
    }
}
