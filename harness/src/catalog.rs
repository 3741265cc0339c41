//! The resource types, as `harness/fixtures/catalog.yaml` lists them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::Json;

/// The head of `harness/fixtures/catalog.yaml` explains each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResourceType {
    pub name: &'static str,
    pub id_type: &'static str,
    pub collection: &'static str,
    pub id_output: &'static str,
    pub sample: &'static str,
    pub inputs: Json,
    pub options: Option<Json>,
    /// By input.
    pub changes: BTreeMap<String, Change>,
    pub guesses: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub to: Json,
    pub effect: String,
    pub removed: Option<String>,
    pub without: Option<String>,
}

pub static TYPES: LazyLock<Vec<ResourceType>> = LazyLock::new(|| {
    serde_norway::from_str(include_str!("../fixtures/catalog.yaml")).expect("catalog.yaml lists resource types")
});

/// The checked-in schema, which a unit test keeps equal to the binary's.
pub static SCHEMA: LazyLock<Json> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../schema/schema.json")).expect("schema.json is JSON"));

pub fn token(name: &str) -> String {
    format!("agentcloud:index:{name}")
}

impl ResourceType {
    pub fn named(name: &str) -> Result<&'static Self> {
        TYPES.iter().find(|candidate| candidate.name == name).with_context(|| format!("{name} is no resource type"))
    }

    pub fn schema(&self) -> &'static Json {
        &SCHEMA["resources"][token(self.name)]
    }

    /// Deployments are history: they are not deleted, and may be many.
    pub fn is_history(&self) -> bool {
        self.collection == "service-deployments"
    }
}
