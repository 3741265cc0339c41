//! A stack's resources, as its state and the engine's events give them.

use std::collections::HashSet;

use agentcloud_protocol::{Id, split_urn};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::reading::schema::Schema;

pub const STACK: &str = "pulumi:pulumi:Stack";

/// Go writes an empty map or list as null.
pub fn or_default<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Resource {
    /// It is only read, as with `.get`.
    pub external: bool,
    #[serde(rename = "retainOnDelete")]
    pub retain_on_delete: bool,
    pub parent: String,
    /// The provider's URN, then `::` and its ID.
    pub provider: String,
    pub urn: String,
    pub r#type: String,
    pub id: String,
    #[serde(deserialize_with = "or_default")]
    pub inputs: Map<String, Value>,
    #[serde(deserialize_with = "or_default")]
    pub outputs: Map<String, Value>,
}

#[derive(Deserialize)]
pub struct PendingOperation {
    pub resource: Resource,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct State {
    #[serde(deserialize_with = "or_default")]
    pub resources: Vec<Resource>,
    /// Steps that an update has begun, and not yet recorded the end of.
    pub pending_operations: Vec<PendingOperation>,
}

impl Resource {
    pub fn name(&self) -> &str {
        split_urn(&self.urn).1
    }

    pub fn text_input(&self, name: &str) -> Option<&str> {
        self.inputs.get(name)?.as_str()
    }

    /// An empty output stands for something that is not there yet.
    pub fn text_output(&self, name: &str) -> Option<&str> {
        self.outputs.get(name)?.as_str().filter(|text| !text.is_empty())
    }

    /// The API's own ID of the object that the input names.
    pub fn reference(&self, input: &str) -> Option<&str> {
        let given = self.text_input(input)?;
        // A secret's key may look like a canonical ID.
        let canonical = Id::split(given).filter(|id| Some(id.project) == self.text_input("projectId"));
        Some(canonical.map_or(given, |id| id.bare))
    }

    /// Whether the program declares it, as it does not the stack itself.
    pub fn is_declared(&self) -> bool {
        self.r#type != STACK && !self.is_default_provider()
    }

    pub fn is_default_provider(&self) -> bool {
        self.r#type.starts_with("pulumi:providers:") && self.name().starts_with("default")
    }

    /// The canonical IDs of the object. An update can move the typed ID, such as `ruleId`, ahead of the Pulumi ID.
    pub fn ids(&self, schema: &Schema) -> Vec<String> {
        let Some((id, of_type)) = Id::split(&self.id).zip(schema.resources.get(&self.r#type)) else { return vec![] };
        let live = of_type.id_output().and_then(|output| self.text_output(output)).map(|bare| Id { bare, ..id });
        [id].into_iter().chain(live).map(|id| id.to_string()).collect()
    }
}

impl State {
    pub fn parse(exported: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Export {
            deployment: Option<State>,
        }
        Ok(serde_json::from_str::<Export>(exported)?.deployment.unwrap_or_default())
    }

    pub fn held_ids(&self, schema: &Schema) -> HashSet<String> {
        self.resources.iter().flat_map(|resource| resource.ids(schema)).collect()
    }
}
