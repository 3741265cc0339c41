//! What a configured provider keeps from one call to the next.

use std::sync::OnceLock;

use agentcloud_api::{ApiMap, Client, Environment, Result, Url};
use tokio::time::Instant;

/// A configured provider.
pub struct Session {
    pub environment: Environment,
    pub default_project: Option<String>,
    api_url: Option<Url>,
    user_agent: String,
    /// Made on the first request, so that a preview needs no credential.
    client: OnceLock<Result<Client>>,
    map: OnceLock<Result<ApiMap>>,
    began: Instant,
}

impl Session {
    pub fn new(api_url: Option<Url>, default_project: Option<String>, version: &str) -> Self {
        Self {
            environment: Environment::of_process(),
            default_project,
            api_url,
            user_agent: format!("pulumi-resource-agentcloud/{version}"),
            client: OnceLock::new(),
            map: OnceLock::new(),
            began: Instant::now(),
        }
    }

    pub fn client(&self) -> Result<&Client> {
        let make = || Client::since(self.began, self.api_url.clone(), &self.environment, &self.user_agent);
        self.client.get_or_init(make).as_ref().map_err(Clone::clone)
    }

    /// The API map, for calls that send no request and so have no client.
    pub fn map(&self) -> Result<&ApiMap> {
        self.map.get_or_init(|| ApiMap::from_environment(&self.environment)).as_ref().map_err(Clone::clone)
    }
}
