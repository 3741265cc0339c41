//! The objects that a resource has replaced, kept in a hidden input.
//!
//! The engine deletes a replaced object only at the end of an update that succeeds. If the program goes back before
//! then, the engine asks for a create, and the name is still taken. This list shows that the object is the resource's
//! own, so Create takes it back.

use agentcloud_api::{Object, id_of, time_of, with_field};
use serde::{Deserialize, Serialize};

use super::{Comparison, unconfirmed};
use crate::model::{Field, Operation, Properties, Spec, Value, digest_of};

pub const REPLACED: &str = "__replaced";
/// The engine never tells us when an entry can go, so the list is capped and the oldest entries are dropped.
const MOST_KEPT: usize = 8;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReplacedObject {
    /// The object's canonical ID.
    pub id: String,
    /// A digest of its project and its name.
    identity: String,
    /// A digest of all of its inputs, if it had no unfinished work.
    #[serde(skip_serializing_if = "Option::is_none")]
    inputs: Option<String>,
    /// When the object was last written. An object with the same chosen ID that was created later is a different one.
    #[serde(skip_serializing_if = "Option::is_none")]
    written_at: Option<String>,
}

fn identity_of(spec: &Spec, properties: &Properties) -> String {
    digest_of(spec.identity().chain([Field::project_id()]), properties)
}

impl ReplacedObject {
    fn parse(entry: &Value) -> Option<Self> {
        serde_json::from_value(entry.to_json()?).ok()
    }

    /// An entry for a create that was attempted with these inputs, and whose outcome is unknown.
    pub fn attempted(spec: &Spec, id: &str, inputs: &Properties) -> Self {
        Self { id: id.to_owned(), identity: identity_of(spec, inputs), inputs: None, written_at: None }
    }

    /// The entry for the object in state. A grant needs none, as it is adopted anyway, nor does a nameless deployment.
    pub fn entry(spec: &Spec, id: &str, comparison: &Comparison, is_at_rest: bool) -> Option<Value> {
        let Comparison { state, old_inputs, .. } = comparison;
        if spec.is_grant() || !spec.has_identity() {
            return None;
        }
        let replaced_object = Self {
            inputs: is_at_rest.then(|| digest_of(&spec.inputs, old_inputs)),
            written_at: spec.write_time().and_then(|field| state.get(&field.name)?.text()).map(str::to_owned),
            ..Self::attempted(spec, id, old_inputs)
        };
        let entry = Value::from(serde_json::to_value(replaced_object).ok()?);
        let has_secret = spec.inputs.iter().any(|field| old_inputs.get(&field.name).is_some_and(Value::has_secret));
        Some(if has_secret { entry.into_secret() } else { entry })
    }

    /// Whether this entry describes `object`, which holds the name that `inputs` ask for.
    pub fn is(&self, spec: &Spec, project: &str, object: &Object, inputs: &Properties) -> bool {
        if unconfirmed::is_unconfirmed(&self.id) {
            return self.identity == identity_of(spec, inputs) && unconfirmed::may_have_made(&self.id, object);
        }
        let written_at = self.written_at.as_ref().and_then(|time| time_of(&with_field("time", time), "time"));
        let is_old_enough =
            time_of(object, "created_at").zip(written_at).is_some_and(|(made, written)| made <= written);
        self.id == spec.canonical_id(project, id_of(object)) && (spec.chosen_id().is_none() || is_old_enough)
    }

    pub fn was_at_rest_with(&self, spec: &Spec, inputs: &Properties) -> bool {
        self.inputs.as_ref() == Some(&digest_of(&spec.inputs, inputs))
    }
}

fn entries(inputs: &Properties) -> &[Value] {
    match inputs.get(REPLACED).map(Value::revealed) {
        Some(Value::List(entries)) => entries,
        _ => &[],
    }
}

pub fn replaced_objects(inputs: &Properties) -> impl Iterator<Item = ReplacedObject> {
    entries(inputs).iter().filter_map(ReplacedObject::parse)
}

/// The entries in `inputs`, less any for the current object `id`, which the resource may have taken back.
pub fn before(id: &str, inputs: &Properties) -> Vec<Value> {
    let is_other =
        |entry: &&Value| ReplacedObject::parse(entry).is_some_and(|replaced_object| replaced_object.id != id);
    entries(inputs).iter().filter(is_other).cloned().collect()
}

/// The list to store in checked `inputs`. It omits the object now being replaced if the replacement has the same name,
/// or Create would take back the very object that it is meant to replace.
pub fn carried_over(spec: &Spec, operation: &Operation, old_inputs: &Properties, inputs: &Properties) -> Option<Value> {
    if !old_inputs.is_empty() {
        return old_inputs.get(REPLACED).cloned();
    }
    let predecessor = operation.remember(|memory| memory.predecessor.clone());
    let may_be_taken_back = |replaced_object: ReplacedObject| {
        unconfirmed::is_unconfirmed(&replaced_object.id) || replaced_object.identity != identity_of(spec, inputs)
    };
    let own = predecessor.own.filter(|entry| ReplacedObject::parse(entry).is_some_and(may_be_taken_back));
    let entries: Vec<Value> = own.into_iter().chain(predecessor.earlier).take(MOST_KEPT).collect();
    (!entries.is_empty()).then_some(Value::List(entries))
}
