//! All that we assume about the wire: `schema/api-map.toml`, with the entries of `AC_API_MAP` over it.

mod endpoint;
mod overrides;
mod statuses;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

pub use self::endpoint::{Endpoint, Replies};
pub use self::statuses::{Phase, Statuses};
use crate::{Environment, Error, Kind, Result};

const BUILT_IN: &str = include_str!("../../../schema/api-map.toml");

#[derive(Deserialize)]
pub struct ApiMap {
    pub paging: Paging,
    pub errors: Errors,
    pub statuses: Statuses,
    pub collections: BTreeMap<String, Endpoint>,
    pub actions: Actions,
    /// The entries that the user gave.
    #[serde(skip)]
    pub(crate) given: Value,
}

#[derive(Clone, Deserialize)]
pub struct Paging {
    pub cursor: String,
    pub limit: String,
    /// Empty where lists are paged by cursor.
    pub offset: String,
    pub page_size: usize,
}

#[derive(Deserialize)]
pub struct Errors {
    pub request_id_header: String,
    pub busy: Vec<String>,
}

#[derive(Deserialize)]
pub struct Actions {
    pub deploy: Endpoint,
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
        inherit(&mut allowed);
        let mut given = Value::Null;
        for target in [&mut entries, &mut given] {
            overrides::apply(text, &allowed, target)?;
        }
        inherit(&mut entries);
        Ok(Self { given, ..serde_json::from_value(entries).map_err(|error| damaged(&error))? })
    }

    pub fn collection(&self, name: &str) -> Result<&Endpoint> {
        let missing = || Error::new(Kind::Unexpected, format!("api-map.toml has no collection {name}"));
        self.collections.get(name).ok_or_else(missing)
    }
}

impl Statuses {
    /// For callers that have no client, as they send no request.
    pub fn from_environment(environment: &Environment) -> Result<Self> {
        Ok(ApiMap::from_environment(environment)?.statuses)
    }
}

/// Gives each collection and action the general entries that it does not have its own of.
fn inherit(entries: &mut Value) {
    let (replies, fields) = (entries["replies"].clone(), entries["fields"].clone());
    for collection in members(&mut entries["collections"]) {
        fill(&mut collection["replies"], &replies);
        fill(&mut collection["fields"], &fields);
        let named_as_fields = collection["fields"].clone();
        fill(&mut collection["filters"], &named_as_fields);
    }
    let deployments = entries["collections"]["service-deployments"].clone();
    for table in ["replies", "fields", "words"] {
        fill(&mut entries["actions"]["deploy"][table], &deployments[table]);
    }
    members(&mut entries["actions"]).for_each(|action| fill(&mut action["replies"], &replies));
}

fn members(table: &mut Value) -> impl Iterator<Item = &mut Value> {
    table.as_object_mut().into_iter().flat_map(|table| table.values_mut())
}

fn fill(table: &mut Value, defaults: &Value) {
    for (key, default) in defaults.as_object().into_iter().flatten() {
        if table[key].is_null() {
            table[key] = default.clone();
        }
    }
}
