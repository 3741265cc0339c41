//! Reads stored state, and brings what earlier releases wrote into today's form. No other file knows of those.
//!
//! Release 0.3.0 also stored `__defaulted` and `__earlierIds`. Nothing reads them, and the next write drops them.

use agentcloud_api::Result;
use agentcloud_protocol::Id;

use crate::model::{
    ApiAccess, Entry, Managed, Operation, PrivateState, Properties, ReplacedObject, Spec, State, is_internal,
};

/// Decodes the ID and the outputs that Pulumi has stored. `old_inputs` is empty on an import.
pub fn load(
    resource: &dyn Managed,
    operation: &Operation,
    id: String,
    mut outputs: Properties,
    old_inputs: &Properties,
) -> Result<State> {
    let spec = resource.spec();
    let private = PrivateState::of(&outputs);
    outputs.retain(|name, _| !is_internal(name));
    let mut state = State { id, outputs, private };

    // Up to 0.3.0, an empty ID could be the only sign that a failed update had left a rule not granted.
    let empty_id = spec.id_output().filter(|field| state.text(&field.name) == Some(""));
    let has_failed = empty_id.is_some() || resource.unfinished(&state, &[], operation.session.map()?).is_some();
    if has_failed && state.private.unfinished.is_none() && !old_inputs.is_empty() {
        rebuild_record(spec, &mut state, old_inputs);
    }
    if let Some(field) = empty_id {
        state.unfinished().mark([field], Entry::Unknown);
    }
    Ok(state)
}

/// Before 0.3.0 there was no record of unfinished work. The outputs show what was sent, except for triggers.
fn rebuild_record(spec: &Spec, state: &mut State, old_inputs: &Properties) {
    let record = state.private.unfinished.get_or_insert_default();
    for field in spec.updatable() {
        let is_as_sent = field.equality.holds(&field.value_in(old_inputs), &field.value_in(&state.outputs));
        let is_left_to_platform = field.stands_when_left_out() && !old_inputs.contains_key(&field.name);
        match field.api_access {
            ApiAccess::Local if state.outputs.contains_key(&field.name) => record.mark([field], Entry::Unknown),
            ApiAccess::Readable if !is_as_sent && !is_left_to_platform => record.accept([field], &state.outputs),
            _ => {}
        }
    }
}

/// When the outcome of a create was unknown, 0.3.0 stored an ID such as `unconfirmed-1767225600`. A secret's ID is its
/// key, whatever that looks like.
fn is_unconfirmed(canonical_id: &str) -> bool {
    Id::split(canonical_id).is_some_and(|id| id.id_type != "secret" && id.bare.starts_with("unconfirmed-"))
}

/// Whether the resource counts as never created. If so, this warns of the object that may exist.
pub fn was_never_created(spec: &Spec, operation: &Operation, state: &State) -> bool {
    if !is_unconfirmed(&state.id) {
        return false;
    }
    let name = spec.name_input().and_then(|field| state.text(&field.name));
    operation.warn(format!(
        "an earlier update could not tell whether it had created the {}{}. It counts as never created. \
         If it exists and is this stack's, import it, or delete it on the platform",
        spec.noun(),
        name.map(|name| format!(" \"{name}\"")).unwrap_or_default()
    ));
    true
}

/// The objects that a resource with these inputs has replaced.
pub fn replaced_objects(inputs: &Properties) -> Vec<ReplacedObject> {
    PrivateState::of(inputs).replaced.into_iter().filter(|replaced| !is_unconfirmed(&replaced.id)).collect()
}
