//! A stack's resources, as its state and the engine's events give them.

use std::collections::{BTreeMap, HashSet};

use agentcloud_protocol::{Id, split_urn};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::reading::kinds::SECRET;
use crate::reading::schema::{BINDING, DEPLOYMENT, RULE, ResourceSchema, Schema};
use crate::reading::values::is_unknown;

pub const STACK: &str = "pulumi:pulumi:Stack";

/// Go writes an empty map or list as null.
pub fn or_default<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource {
    /// True if a provider manages it, and false for a component.
    pub custom: bool,
    /// It has been replaced, and is still to be deleted.
    pub delete: bool,
    /// Its object has been deleted, and the replacement is still to be created.
    pub pending_replacement: bool,
    pub protect: bool,
    /// The property paths of the `hideDiffs` option.
    pub hide_diffs: Vec<String>,
    /// The names of its hooks, by when they run.
    pub resource_hooks: BTreeMap<String, Option<Vec<String>>>,
    /// It is only read, as with `.get`.
    pub external: bool,
    pub retain_on_delete: bool,
    /// The name of another resource that has the same object, so that the provider skips its delete.
    #[serde(skip)]
    pub kept_by: Option<String>,
    /// Why its last create or update failed halfway.
    #[serde(deserialize_with = "or_default")]
    pub init_errors: Vec<String>,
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

#[derive(Clone, Deserialize)]
pub struct PendingOperation {
    pub resource: Resource,
    /// Such as `creating`.
    pub r#type: String,
}

/// A digest of the state's entries for each URN, used to detect changes.
pub type Digests = BTreeMap<String, String>;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct State {
    #[serde(deserialize_with = "or_default")]
    pub resources: Vec<Resource>,
    /// Steps that an update has begun, and not yet recorded the end of.
    pub pending_operations: Vec<PendingOperation>,
    #[serde(skip)]
    pub digests: Digests,
}

impl Resource {
    pub fn name(&self) -> &str {
        split_urn(&self.urn).1
    }

    pub fn provider_urn(&self) -> &str {
        self.provider.rsplit_once("::").map_or("", |(urn, _id)| urn)
    }

    pub fn text_input(&self, name: &str) -> Option<&str> {
        self.inputs.get(name)?.as_str()
    }

    /// An empty output counts as not set.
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

    /// The values that identify the object within its type and project. References are reduced to the API's own IDs.
    pub fn identity(&self, of_type: &ResourceSchema) -> Vec<Option<&str>> {
        let value = |input| if of_type.is_reference(input) { self.reference(input) } else { self.text_input(input) };
        of_type.identity().into_iter().map(value).collect()
    }

    /// The API's own ID of its object.
    pub fn bare_id(&self, schema: &Schema) -> Option<&str> {
        let output = schema.resources.get(&self.r#type)?.id_output().and_then(|output| self.outputs.get(output));
        match output {
            Some(output) if is_unknown(output) => None,
            _ => output.and_then(Value::as_str).or(Id::split(&self.id).map(|id| id.bare)),
        }
    }

    pub fn is_grant(&self) -> bool {
        [RULE, BINDING].contains(&self.r#type.as_str())
    }

    pub fn has_default_provider(&self) -> bool {
        split_urn(self.provider_urn()).1.starts_with("default")
    }

    /// Whether deleting this resource really deletes an object on the platform.
    pub fn takes_its_object_along(&self) -> bool {
        self.holds_object() && !self.retain_on_delete && self.kept_by.is_none() && self.r#type != DEPLOYMENT
    }

    /// False for the stack itself and for default providers, which Pulumi adds.
    pub fn is_declared(&self) -> bool {
        self.r#type != STACK && !self.is_default_provider()
    }

    pub fn is_default_provider(&self) -> bool {
        self.r#type.starts_with("pulumi:providers:") && self.name().starts_with("default")
    }

    /// Whether the stack owns an object for it, as far as the state knows.
    pub fn holds_object(&self) -> bool {
        !self.external && !self.pending_replacement && !self.was_never_created()
    }

    /// Release 0.3.0 stored a made-up ID when the outcome of a create was unknown. The provider deletes nothing for it.
    pub fn was_never_created(&self) -> bool {
        Id::split(&self.id).is_some_and(|id| id.id_type != SECRET.id_type && id.bare.starts_with("unconfirmed-"))
    }

    pub fn has_delete_hook(&self) -> bool {
        self.resource_hooks.iter().any(|(when, names)| when.ends_with("Delete") && names.iter().flatten().count() > 0)
    }

    /// The object's canonical IDs. There may be two, since an update can change an output such as `ruleId`, but not the
    /// Pulumi ID.
    pub fn ids(&self, schema: &Schema) -> Vec<String> {
        let Some((id, of_type)) = Id::split(&self.id).zip(schema.resources.get(&self.r#type)) else { return vec![] };
        let live = of_type.id_output().and_then(|output| self.text_output(output)).map(|bare| Id { bare, ..id });
        [id].into_iter().chain(live).map(|id| id.to_string()).collect()
    }
}

/// Left out of digests, since they change with no real change to the resource, as when its code moves to another line.
const INCIDENTAL: [&str; 4] = ["created", "modified", "sourcePosition", "stackTrace"];

fn digests(deployment: &Value) -> Digests {
    let list = |name: &str| deployment[name].as_array().into_iter().flatten();
    let mut hashes = BTreeMap::<&str, Sha256>::new();
    for resource in list("resources").chain(list("pending_operations").map(|pending| &pending["resource"])) {
        let members = resource.as_object().into_iter().flatten();
        let essential: Value = members
            .filter(|(name, _)| !INCIDENTAL.contains(&name.as_str()))
            .map(|(name, value)| (name, value.clone()))
            .collect();
        hashes.entry(resource["urn"].as_str().unwrap_or_default()).or_default().update(essential.to_string());
    }
    hashes.into_iter().map(|(urn, hash)| (urn.to_owned(), hex::encode(hash.finalize()))).collect()
}

impl State {
    pub fn parse(exported: &str) -> serde_json::Result<Self> {
        let deployment = serde_json::from_str::<Value>(exported)?.get_mut("deployment").map(Value::take);
        let deployment = deployment.unwrap_or_default();
        Ok(Self { digests: digests(&deployment), ..or_default(deployment)? })
    }

    /// The resources whose create was interrupted. Their objects may or may not exist.
    pub fn pending_creates(&self) -> impl Iterator<Item = &Resource> {
        self.pending_operations.iter().filter(|pending| pending.r#type == "creating").map(|pending| &pending.resource)
    }

    pub fn held_ids(&self, schema: &Schema) -> HashSet<String> {
        self.resources.iter().flat_map(|resource| resource.ids(schema)).collect()
    }
}
