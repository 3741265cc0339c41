//! All that the provider keeps in state beside the schema's properties.
//!
//! Each part is stored in a property whose name starts with `__`, which Pulumi does not show.

use serde::{Deserialize, Serialize};

use super::unfinished::Unfinished;
use crate::model::{Properties, Value};

const AUTO_NAMED: &str = "__autoNamed";
const REPLACED: &str = "__replaced";
const BEFORE_DRIFT: &str = "__beforeDrift";
const UNFINISHED: &str = "__unfinished";

/// The first three parts are stored among a resource's inputs, and the others among its outputs.
#[derive(Clone, Default)]
pub struct PrivateState {
    /// The program gives no name. A replacement then gets a new one, so it can create first.
    pub is_auto_named: bool,
    /// The objects that this resource had before, newest first.
    pub replaced: Vec<ReplacedObject>,
    /// For an input that a refresh has moved to the platform's value: the fingerprint of the program's value.
    pub before_drift: Properties,
    /// Present from a failure until the work has succeeded, even if no input is in doubt.
    pub unfinished: Option<Unfinished>,
    pub observed: Observed,
}

/// What was last seen on the platform, and is no output.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Observed {
    /// When a secret was last written. It is the only sign that its value has changed.
    pub updated_at: Option<String>,
    /// While an image has no ready version of its source: the newest builds from before its last change.
    pub outdated_version_id: Option<String>,
    /// While an image has no ready version of its source: the status of the build that is under way or has failed.
    pub build_status: Option<String>,
    /// The other image version that a later deployment runs, or is about to.
    pub rival_version_id: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReplacedObject {
    /// The object's canonical ID.
    pub id: String,
    /// A digest of its project and its name.
    pub identity: String,
    /// A digest of all of its inputs, if it had no unfinished work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written_at: Option<String>,
    /// Some input was secret, so the digests have to be too.
    #[serde(skip)]
    pub is_secret: bool,
}

impl Observed {
    fn parts(&mut self) -> [(&'static str, &mut Option<String>); 4] {
        [
            ("__updatedAt", &mut self.updated_at),
            ("__outdatedVersionId", &mut self.outdated_version_id),
            ("__buildStatus", &mut self.build_status),
            ("__rivalVersionId", &mut self.rival_version_id),
        ]
    }
}

impl ReplacedObject {
    fn decode(stored: &Value) -> Option<Self> {
        Some(Self { is_secret: stored.has_secret(), ..serde_json::from_value(stored.to_json()?).ok()? })
    }

    fn encode(&self) -> Option<Value> {
        let stored = Value::from(serde_json::to_value(self).ok()?);
        Some(if self.is_secret { stored.into_secret() } else { stored })
    }
}

impl PrivateState {
    /// Reads the parts that these inputs or outputs hold.
    pub fn of(properties: &Properties) -> Self {
        let stored = |name: &str| properties.get(name).map(Value::revealed);
        let members = |name: &str| match stored(name) {
            Some(Value::Object(members)) => Some(members.clone()),
            _ => None,
        };
        let replaced = match stored(REPLACED) {
            Some(Value::List(entries)) => entries.iter().filter_map(ReplacedObject::decode).collect(),
            _ => vec![],
        };
        let mut observed = Observed::default();
        for (name, part) in observed.parts() {
            *part = stored(name).and_then(Value::text).map(str::to_owned);
        }
        Self {
            is_auto_named: stored(AUTO_NAMED) == Some(&Value::Bool(true)),
            replaced,
            before_drift: members(BEFORE_DRIFT).unwrap_or_default(),
            unfinished: members(UNFINISHED).map(Unfinished::from),
            observed,
        }
    }

    /// Stores the parts that are set, and removes the others.
    pub fn store_in(mut self, properties: &mut Properties) {
        let replaced: Vec<Value> = self.replaced.iter().filter_map(ReplacedObject::encode).collect();
        let parts = [
            (AUTO_NAMED, self.is_auto_named.then_some(Value::Bool(true))),
            (REPLACED, (!replaced.is_empty()).then_some(Value::List(replaced))),
            (BEFORE_DRIFT, (!self.before_drift.is_empty()).then_some(Value::Object(self.before_drift))),
            (UNFINISHED, self.unfinished.map(Value::from)),
        ];
        let observed = self.observed.parts().map(|(name, part)| (name, part.take().map(Value::Text)));
        for (name, part) in parts.into_iter().chain(observed) {
            properties.remove(name);
            properties.extend(part.map(|part| (name.to_owned(), part)));
        }
    }
}
