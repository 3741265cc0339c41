//! Sends a survey's requests, and hands back each reply as it came. It never waits for long.

use std::sync::Arc;
use std::time::Duration;

use agentcloud_api::http::{Exchange, Identity, Request, Route, Transport, next_link, read_bytes};
use agentcloud_api::map::{Address, ApiMap, Endpoint, Verb};
use agentcloud_api::{Call, Error, Hint, Kind, Object, Result, Url};
use reqwest::Method;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::guesses::{is_word, means_not_found, place_of, places};

const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(1500)];

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    url: Url,
    /// Null if the body is not JSON.
    pub body: Value,
}

pub fn objects(list: &Value) -> Option<Vec<Object>> {
    list.as_array()?.iter().map(|item| item.as_object().cloned()).collect()
}

impl Answer {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn next_link(&self) -> Option<Url> {
        next_link(&self.headers, &self.url)
    }

    /// The longest list of objects in the body, with its JSON pointer.
    pub fn longest_list(&self) -> Option<(String, Vec<Object>)> {
        let lists = places(&self.body).into_iter().filter_map(|(pointer, list)| Some((pointer, objects(list)?)));
        lists.min_by_key(|(_, items)| std::cmp::Reverse(items.len()))
    }

    pub fn has_a_list(&self) -> bool {
        self.is_success() && self.longest_list().is_some()
    }

    /// An error's code, if it is one word.
    pub fn code(&self, endpoint: &Endpoint) -> Option<&str> {
        let pointer = place_of(&self.body, "error_code", &endpoint.replies.error_code, Value::is_string)?;
        self.body.pointer(&pointer)?.as_str().filter(|code| self.status >= 400 && is_word(code))
    }

    /// Whether the API has no such route or object.
    pub fn is_nothing_there(&self, endpoint: &Endpoint) -> bool {
        let is_known = |code: &str| endpoint.errors.not_found.iter().any(|known| known == code);
        matches!(self.status, 404 | 405 | 410)
            || self.code(endpoint).is_some_and(|code| is_known(code) || means_not_found(code))
    }

    /// The status, with the code where the status alone says little.
    pub fn refusal(&self, endpoint: &Endpoint) -> String {
        match self.code(endpoint).filter(|_| !matches!(self.status, 404 | 405)) {
            Some(code) => format!("{} {code}", self.status),
            None => self.status.to_string(),
        }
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
    pub fn route(&self, template: &str, parent: &str, id: &str) -> Result<Route> {
        Address { project: self.project, parent, id }.fill(template)
    }

    /// Sends a read: a GET, unless the map says that this exact route is read by POST. A guessed POST could write.
    pub async fn read(&self, endpoint: &Endpoint, verb: Verb, route: &Route, query: &Object) -> Result<Answer> {
        let mut request = endpoint.read_at(route.clone(), query);
        let given = self.map.collections.values().find(|given| given.table == endpoint.table);
        let operation = given.map(|given| if verb == Verb::List { &given.list } else { &given.get });
        if operation.is_some_and(|it| it.method == "POST" && is_route_of(&it.route, route)) {
            request.method = Method::POST;
        }
        match self.send(&request, &endpoint.route).await? {
            answer if answer.status == 401 => Err(self.refused_credential(&endpoint.route)),
            answer => Ok(answer),
        }
    }

    /// The only request of a survey that is not a read.
    pub async fn exchange_token(&self, exchange: &Exchange) -> Result<Answer> {
        self.send(&exchange.request_with(&self.identity), &self.map.actions.exchange.route).await
    }

    pub fn refused_credential(&self, template: &str) -> Error {
        Error::new(Kind::PermissionDenied, format!("the API answered 401 at {template}"))
            .hint(format!("check the credential in {}", self.origin))
    }

    /// The API's own message is left out of errors, as it may quote a value.
    async fn send(&self, request: &Request, template: &str) -> Result<Answer> {
        self.identity.add_to(&self.call.secrets);
        let mut pauses = PAUSES.into_iter();
        loop {
            let mut response = self.transport.send(request, self.identity.header()?).await?;
            let status = response.status().as_u16();
            let bytes = read_bytes(&mut response, self.transport).await?;
            let refusal = |kind| Error::new(kind, format!("the API answered {status} at {template}"));
            match (status, pauses.next()) {
                (429 | 502..=504, Some(pause)) => self.call.pause(pause).await?,
                (429, None) => return Err(refusal(Kind::ResourceExhausted).hint(Hint::RateLimited)),
                (502..=504, None) => return Err(refusal(Kind::Unavailable).hint("try again later")),
                _ => {
                    let body = serde_json::from_slice(&bytes).unwrap_or_default();
                    return Ok(Answer {
                        status,
                        headers: response.headers().clone(),
                        url: response.url().clone(),
                        body,
                    });
                }
            }
        }
    }
}

fn is_route_of(template: &str, route: &Route) -> bool {
    let wanted = template.split('/');
    let parts = route.as_str().split('/');
    wanted.clone().count() == parts.clone().count()
        && wanted.zip(parts).all(|(wanted, part)| wanted == part || wanted.starts_with('{'))
}
