//! One API, and what this process has learnt about it.

use std::time::Duration;

use tokio::time::Instant;
use url::Url;

use super::claims::Claims;
use crate::freshness::{Caches, Memory};
use crate::http::{Call, Sender, parse_base_url, query_string};
use crate::map::{Address, ApiMap, Verb, text_of, with_field};
use crate::{Environment, Error, Hint, Result};

pub struct Client {
    pub url: Url,
    pub(super) map: ApiMap,
    pub(super) sender: Sender,
    pub(super) memory: Memory,
    pub(super) caches: Caches,
    pub(super) claims: Claims,
}

impl Client {
    /// With no `configured_url`, `AC_API_URL` supplies it.
    pub fn new(configured_url: Option<Url>, environment: &Environment, user_agent: &str) -> Result<Self> {
        Self::since(Instant::now(), configured_url, environment, user_agent)
    }

    /// Like `new`, for a process that `started` earlier. Writes by others are assumed to be older than that.
    pub fn since(
        started: Instant,
        configured_url: Option<Url>,
        environment: &Environment,
        user_agent: &str,
    ) -> Result<Self> {
        let url = match (configured_url, environment.get("AC_API_URL")) {
            (Some(url), _) => url,
            (None, Some(url)) => parse_base_url(url, "AC_API_URL")?,
            (None, None) => return Err(Error::invalid("the API's URL is not set").hint(Hint::NoUrl)),
        };
        let map = ApiMap::from_environment(environment)?;
        let sender = Sender::new(url.clone(), environment, user_agent, map.header_map()?, map.exchange()?)?;
        let grace_period = sender.scale.scaled(Duration::from_secs(map.reads.grace_period_seconds));
        let memory = Memory::new(grace_period, started);
        Ok(Self { url, map, sender, memory, caches: Caches::default(), claims: Claims::default() })
    }

    /// The URL of the backend that the platform names for a stack, if it names one.
    pub async fn backend_url(&self, call: &Call, project: &str, stack: &str) -> Result<Option<String>> {
        let endpoint = &self.map.actions.backend;
        let mut request = endpoint.request(Verb::Get, &Address { project, parent: "", id: stack }, None)?;
        if !endpoint.route.contains("{stack}") {
            request.query = query_string(&endpoint.query(&with_field("stack", stack)));
        }
        let backend = endpoint.object_in(&self.sender.send(call, &request).await?)?;
        Ok(Some(text_of(&backend, "url").to_owned()).filter(|url| !url.is_empty()))
    }
}
