//! What a configured provider keeps from one call to the next.

use std::sync::OnceLock;

use agentcloud_api::{ApiMap, Client, Environment, Result, Url};
use tokio::time::Instant;

use crate::model::digest;

/// A configured provider.
pub struct Session {
    pub environment: Environment,
    pub default_project: Option<String>,
    /// Tells this API from others in the run's notes.
    pub api_digest: String,
    api_url: Option<Url>,
    user_agent: String,
    /// Made on the first request, so that a preview needs no credential.
    client: OnceLock<Result<Client>>,
    map: OnceLock<Result<ApiMap>>,
    began: Instant,
}

impl Session {
    pub fn new(api_url: Option<Url>, default_project: Option<String>, version: &str) -> Self {
        let environment = Environment::of_process();
        let effective_url = api_url.clone().or_else(|| environment.get("AC_API_URL")?.parse().ok());
        Self {
            api_digest: digest(effective_url.as_ref().map_or("", Url::as_str).trim_end_matches('/')),
            environment,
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
