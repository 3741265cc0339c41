//! All that we assume about the wire: `schema/api-map.toml`, with the entries of `AC_API_MAP` over it.

mod endpoint;
mod inheritance;
mod layout;
mod object;
mod overrides;
mod statuses;
mod translation;

use std::collections::BTreeMap;
use std::sync::Arc;

use reqwest::header::HeaderMap;
use serde::Deserialize;
use serde_json::Value;

pub use self::endpoint::{Endpoint, Operation, Paging, Replies};
pub use self::layout::{Address, Parent, Verb};
pub use self::object::{Object, created_at, has_fields, id_of, status_of, text_of, time_of, with_field};
pub use self::statuses::{Phase, Statuses};
pub use self::translation::pointer_of;
use crate::http::{ErrorShape, Exchange};
use crate::{Environment, Error, Kind, Result};

const BUILT_IN: &str = include_str!("../../../schema/api-map.toml");

#[derive(Deserialize)]
pub struct ApiMap {
    pub headers: BTreeMap<String, String>,
    /// What a collection has, unless it has its own.
    pub paging: Paging,
    pub errors: Errors,
    pub statuses: Statuses,
    pub collections: BTreeMap<String, Endpoint>,
    pub actions: Actions,
    /// The entries that the user gave.
    #[serde(skip)]
    pub given: Value,
}

#[derive(Deserialize)]
pub struct Errors {
    pub request_id_header: String,
    pub busy: Vec<String>,
    pub not_found: Vec<String>,
}

#[derive(Deserialize)]
pub struct Actions {
    pub deploy: Endpoint,
    /// Its route is empty where a write of an image starts the build.
    pub build: Endpoint,
    pub exchange: Endpoint,
    pub backend: Endpoint,
}

impl ApiMap {
    pub fn from_environment(environment: &Environment) -> Result<Self> {
        let Some(path) = environment.get("AC_API_MAP") else { return Self::with_overrides("") };
        let bytes = std::fs::read(path)
            .map_err(|error| Error::invalid(format!("AC_API_MAP ({path}) cannot be read: {error}")))?;
        Self::with_overrides(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|error| error.context(format!("AC_API_MAP ({path})")))
    }

    pub fn with_overrides(text: &str) -> Result<Self> {
        let damaged = |error: &dyn std::fmt::Display| Error::new(Kind::Unexpected, format!("api-map.toml: {error}"));
        let mut entries: Value = toml::from_str(BUILT_IN).map_err(|error| damaged(&error))?;
        let mut allowed = entries.clone();
        inheritance::complete(&mut allowed);
        let given = overrides::read(text, &allowed)?;
        inheritance::overlay(&mut entries, &given);
        inheritance::complete(&mut entries);
        let mut map = Self { given, ..serde_json::from_value(entries).map_err(|error| damaged(&error))? };
        map.name_endpoints();
        Ok(map)
    }

    /// Tells each endpoint where it stands in the map, and how its errors read.
    fn name_endpoints(&mut self) {
        let Actions { deploy, build, exchange, backend } = &mut self.actions;
        let actions = [("deploy", deploy), ("build", build), ("exchange", exchange), ("backend", backend)];
        let collections = self.collections.iter_mut().map(|(name, endpoint)| (format!("collections.{name}"), endpoint));
        for (table, endpoint) in collections.chain(actions.map(|(name, action)| (format!("actions.{name}"), action))) {
            endpoint.table = table;
            endpoint.errors = Arc::new(ErrorShape {
                code: endpoint.replies.error_code.clone(),
                message: endpoint.replies.error_message.clone(),
                request_id: endpoint.replies.request_id.clone(),
                request_id_header: self.errors.request_id_header.clone(),
                busy: self.errors.busy.clone(),
                not_found: self.errors.not_found.clone(),
            });
        }
    }

    pub fn collection(&self, name: &str) -> Result<&Endpoint> {
        let missing = || Error::new(Kind::Unexpected, format!("api-map.toml has no collection {name}"));
        self.collections.get(name).ok_or_else(missing)
    }

    /// Those that every request carries.
    pub fn header_map(&self) -> Result<HeaderMap> {
        let header = |(name, value): (&String, &String)| overrides::header(name, value).map_err(Error::invalid);
        self.headers.iter().map(header).collect()
    }

    pub fn exchange(&self) -> Result<Exchange> {
        let endpoint = &self.actions.exchange;
        let pointer =
            |field: &str| endpoint.name_of(field).map(|name| endpoint.replies.object.clone() + &pointer_of(name));
        Ok(Exchange {
            request: endpoint.request(Verb::Create, &Address::default(), None)?,
            token_field: Some(&endpoint.token_field).filter(|name| !name.is_empty()).map(|name| pointer_of(name)),
            access_token: pointer("access_token"),
            expires_in: pointer("expires_in"),
            expires_at: pointer("expires_at"),
        })
    }
}
