//! The API map: all that we assume about the API's routes and names. It is `schema/api-map.toml`, overridden by the map
//! packaged with a release, and then by the file that `AC_API_MAP` names.

mod endpoint;
mod inheritance;
mod layout;
mod object;
mod overrides;
mod paging;
mod statuses;
mod translation;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use reqwest::header::HeaderMap;
use serde::Deserialize;
use serde_json::Value;

pub use self::endpoint::{Endpoint, Operation, Replies};
pub use self::layout::{Address, Parent, Verb};
pub use self::object::{Object, created_at, has_fields, id_of, status_of, text_of, time_of, with_field};
pub use self::paging::{Paging, PagingStyle};
pub use self::statuses::{Phase, Statuses};
pub use self::translation::{member, pointer_of};
use crate::http::{ErrorShape, Exchange};
use crate::{Environment, Error, Kind, Result};

const BUILT_IN: &str = include_str!("../../../../schema/api-map.toml");

static PACKAGED: OnceLock<&str> = OnceLock::new();

#[derive(Deserialize)]
pub struct ApiMap {
    pub headers: BTreeMap<String, String>,
    /// The default paging, for collections that do not set their own.
    pub paging: Paging,
    pub reads: Reads,
    pub errors: Errors,
    pub statuses: Statuses,
    pub collections: BTreeMap<String, Endpoint>,
    pub actions: Actions,
    /// The overrides alone: the entries of the packaged map and of `AC_API_MAP`.
    #[serde(skip)]
    pub given: Value,
}

#[derive(Deserialize)]
pub struct Reads {
    /// How long a write may take to show in reads.
    pub grace_period_seconds: u64,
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
    /// Its route is empty if the API has no build call, because writing an image starts the build.
    pub build: Endpoint,
    pub exchange: Endpoint,
    pub backend: Endpoint,
}

impl ApiMap {
    /// A program calls this as it starts, with the map that packaging has compiled into it, if any.
    pub fn set_packaged(text: Option<&'static str>) {
        PACKAGED.get_or_init(|| text.unwrap_or_default());
    }

    fn packaged() -> &'static str {
        PACKAGED.get().copied().unwrap_or_default()
    }

    /// Says where the entries that are in force come from.
    pub fn origin(environment: &Environment) -> String {
        let below = if Self::packaged().is_empty() { "built in" } else { "packaged with this release" };
        match environment.get("AC_API_MAP") {
            Some(path) => format!("AC_API_MAP ({path}), over the one {below}"),
            None => below.to_owned(),
        }
    }

    /// Reads a map file as UTF-8, or as UTF-16 if a byte-order mark says so.
    pub fn read_file(path: &Path) -> std::io::Result<String> {
        Ok(encoding_rs::UTF_8.decode(&std::fs::read(path)?).0.into_owned())
    }

    pub fn from_environment(environment: &Environment) -> Result<Self> {
        let Some(path) = environment.get("AC_API_MAP") else { return Self::with_overrides(Self::packaged()) };
        let text = Self::read_file(path.as_ref())
            .map_err(|error| Error::invalid(format!("AC_API_MAP ({path}) cannot be read: {error}")))?;
        // Packaging has checked its own map, so an error is in the user's.
        Self::with_layers(&[Self::packaged(), &text]).map_err(|error| error.context(format!("AC_API_MAP ({path})")))
    }

    pub fn with_overrides(text: &str) -> Result<Self> {
        Self::with_layers(&[text])
    }

    /// The entries of each text override those before it.
    fn with_layers(texts: &[&str]) -> Result<Self> {
        let damaged = |error: &dyn std::fmt::Display| Error::new(Kind::Unexpected, format!("api-map.toml: {error}"));
        let mut entries: Value = toml::from_str(BUILT_IN).map_err(|error| damaged(&error))?;
        let mut given = Value::Null;
        for text in texts.iter().filter(|text| !text.is_empty()) {
            let mut allowed = entries.clone();
            inheritance::complete(&mut allowed);
            let layer = overrides::read(text, &allowed)?;
            inheritance::overlay(&mut entries, &layer);
            inheritance::overlay(&mut given, &layer);
        }
        inheritance::complete(&mut entries);
        let mut map = Self { given, ..serde_json::from_value(entries).map_err(|error| damaged(&error))? };
        map.name_endpoints();
        Ok(map)
    }

    /// Gives each endpoint the name of its table and the shape of its errors.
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

    /// The headers that the map adds to every request.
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
