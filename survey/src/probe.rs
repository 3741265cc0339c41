//! Sends a survey's requests, and hands back each reply as it came. It never waits for long.

use std::sync::Arc;
use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

use agentcloud_api::http::Identity;
use agentcloud_api::http::Request;
use agentcloud_api::http::Route;
use agentcloud_api::http::Transport;
use agentcloud_api::http::read_bytes;
use agentcloud_api::map::{Address, ApiMap, Endpoint};
use agentcloud_api::{Call, Error, Hint, Kind, Object, Result};

const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(1500)];

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    /// Null if it is not JSON.
    pub body: Value,
}

impl Answer {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }
}

pub struct Probe<'a> {
    pub call: &'a Call,
    pub map: &'a ApiMap,
    pub project: &'a str,
    pub transport: &'a Transport,
    pub identity: Arc<Identity>,
    /// How messages name the credential's source.
    pub origin: &'a str,
}

impl Probe<'_> {
    pub fn route(&self, template: &str, parent: &str) -> Result<Route> {
        Address { project: self.project, parent, id: parent }.fill(template)
    }

    pub async fn get(&self, endpoint: &Endpoint, route: &Route, query: &Object) -> Result<Answer> {
        self.send(&endpoint.read_at(route.clone(), query), &endpoint.route).await
    }

    /// The only request of a survey that is not a GET.
    pub async fn exchange_token(&self) -> Result<Answer> {
        self.send(&self.map.exchange()?.request_with(&self.identity), &self.map.actions.exchange.route).await
    }

    /// Asks at the map's route. If nothing is there, it asks below each other prefix that the map uses.
    /// Returns the route's template with the answer.
    pub async fn find_route(&self, endpoint: &Endpoint, parent: &str, query: &Object) -> Result<(String, Answer)> {
        const PROJECT: &str = "{projectId}";
        let ask = async |template: &str| self.get(endpoint, &self.route(template, parent)?, query).await;
        let answer = ask(&endpoint.route).await?;
        if let (404, Some((own, rest))) = (answer.status, endpoint.route.split_once(PROJECT)) {
            let prefixes = self.map.collections.values().filter_map(|other| Some(other.route.split_once(PROJECT)?.0));
            let others = prefixes.filter(|prefix| *prefix != own && !prefix.contains('{'));
            for prefix in others.collect::<std::collections::BTreeSet<_>>() {
                let template = [prefix, PROJECT, rest].concat();
                let other = ask(&template).await?;
                if other.is_success() || matches!(other.status, 400 | 422) {
                    return Ok((template, other));
                }
            }
        }
        Ok((endpoint.route.clone(), answer))
    }

    /// The API's own message is left out of errors, as it may quote a value.
    async fn send(&self, request: &Request, template: &str) -> Result<Answer> {
        self.identity.add_to(&self.call.secrets);
        let mut pauses = PAUSES.into_iter();
        loop {
            let mut response = self.transport.send(request, self.identity.header()?).await?;
            let (status, bytes) = (response.status().as_u16(), read_bytes(&mut response, self.transport).await?);
            let refusal = |kind| Error::new(kind, format!("the API answered {status} at {template}"));
            match (status, pauses.next()) {
                (401, _) => {
                    return Err(
                        refusal(Kind::PermissionDenied).hint(format!("check the credential in {}", self.origin))
                    );
                }
                (429 | 502..=504, Some(pause)) => self.call.pause(pause).await?,
                (429, None) => return Err(refusal(Kind::ResourceExhausted).hint(Hint::RateLimited)),
                (502..=504, None) => return Err(refusal(Kind::Unavailable).hint("try again later")),
                _ => {
                    let body = serde_json::from_slice(&bytes).unwrap_or_default();
                    return Ok(Answer { status, headers: response.headers().clone(), body });
                }
            }
        }
    }
}
