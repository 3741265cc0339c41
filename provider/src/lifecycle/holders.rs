//! Tracks which objects the program still declares, so that no delete removes one. `model::usage` stores the records.

use std::sync::Arc;

use agentcloud_api::Result;
use agentcloud_protocol::split_urn;

use super::{Comparison, state};
use crate::model::usage::{self, Key};
use crate::model::{Declarer, Keeper, Operation, PROJECT_ID, Problem, Properties, Spec};

/// The usage key from the identifying inputs. `None` while any of them is unknown.
fn by_identity(spec: &Spec, properties: &Properties) -> Option<Key> {
    let project = properties.get(PROJECT_ID)?.text()?;
    Some(Key::by_identity(spec, project, &state::to_wire(spec.identity(), properties).ok()?))
}

/// The object's usage key: by value for a grant, and otherwise by ID. `None` for a deployment, whose delete is a no-op.
fn key(spec: &Spec, bare_id: &str, outputs: &Properties) -> Option<Key> {
    if spec.is_grant() {
        return by_identity(spec, outputs);
    }
    Some(Key::by_id(spec, outputs.get(PROJECT_ID)?.text()?, bare_id)).filter(|_| spec.has_identity())
}

/// Registers the object that Check's inputs declare, and reports two resources that declare the same one. The API
/// itself refuses a duplicate name, so only grants and chosen IDs can clash unnoticed.
pub async fn declare(
    spec: &Spec,
    operation: &Operation,
    old_inputs: &Properties,
    inputs: &Properties,
) -> Result<Option<Problem>> {
    let is_new = old_inputs.is_empty();
    if is_new {
        usage::release(operation).await?;
    }
    let Some(declared) = by_identity(spec, inputs).filter(|_| spec.is_grant() || spec.chosen_id().is_some()) else {
        return Ok(None);
    };
    if let Some(other) = operation.run.other_declarer(&declared, &Declarer { urn: operation.urn.clone(), is_new }) {
        let (other_name, noun) = (split_urn(&other.urn).1, spec.noun());
        if let Some(field) = spec.chosen_id().filter(|_| is_new || other.is_new) {
            let complaint = format!("is also that of \"{other_name}\", and one {noun} would overwrite the other");
            return Ok(Some(Problem::new(&field.name, complaint)));
        }
        operation.warn(format!(
            "\"{other_name}\" and \"{}\" are the same {noun}, which the platform holds only once; remove one of them",
            operation.name
        ));
    }
    // Another resource's replacement may delete a grant before this one's Diff.
    if spec.is_grant() && by_identity(spec, old_inputs).as_ref() == Some(&declared) {
        declared.keep(operation).await?;
    }
    Ok(None)
}

/// Records that the resource holds this object, which protects it from deletes in this run.
pub async fn hold(spec: &Spec, operation: &Operation, bare_id: &str, outputs: &Properties) -> Result<()> {
    match key(spec, bare_id, outputs) {
        Some(key) => key.keep(operation).await,
        None => Ok(()),
    }
}

/// Records how a resource that is up to date has its object. One that this run has imported knows the platform's values.
pub fn settle(spec: &Spec, operation: &Operation, id: &str, outputs: &Properties, comparison: &Comparison) {
    if spec.is_grant() || spec.updatable().next().is_none() || operation.remember(|memory| memory.was_imported) {
        return;
    }
    let Some(key) = key(spec, state::live_id(spec, id, outputs), outputs) else { return };
    let keeper = Keeper {
        urn: operation.urn.clone(),
        name: operation.name.clone(),
        id: id.to_owned(),
        outputs: outputs.clone(),
        inputs: comparison.inputs.clone(),
        ignored: comparison.ignored.clone(),
    };
    operation.run.keepers(|keepers| keepers.insert(key, keeper.into()));
}

/// The resource that has settled with this object, if this process serves it.
pub fn keeper(spec: &Spec, operation: &Operation, bare_id: &str, outputs: &Properties) -> Option<Arc<Keeper>> {
    let key = key(spec, bare_id, outputs)?;
    operation.run.keepers(|keepers| keepers.get(&key).cloned())
}

/// Records that the program has read this object, with `get` or to import it.
pub async fn look_up(spec: &Spec, operation: &Operation, bare_id: &str, outputs: &Properties) -> Result<()> {
    let Some(key) = key(spec, bare_id, outputs) else { return Ok(()) };
    key.change(operation, |usage| usage.was_looked_up = true).await
}

/// Whether the program still uses the object. A `get` or an import does not block a delete-first replacement, which
/// will put another object in its place.
pub async fn is_declared(spec: &Spec, operation: &Operation, bare_id: &str, outputs: &Properties) -> Result<bool> {
    let Some(key) = key(spec, bare_id, outputs) else { return Ok(false) };
    let usage = key.note(operation).await?.content;
    Ok(usage.is_held() || (usage.was_looked_up && !operation.remember(|memory| memory.awaits_create)))
}

/// The name of a grant's ID output, if this run deleted the grant before learning that this resource holds it too.
pub async fn revoked(spec: &'static Spec, operation: &Operation, state: &Properties) -> Result<Option<&'static str>> {
    let key = spec.is_grant().then(|| by_identity(spec, state)).flatten();
    let (Some(key), Some(field)) = (key, spec.id_output()) else { return Ok(None) };
    let id = state.get(&field.name).and_then(|id| id.text()).unwrap_or_default();
    Ok(key.note(operation).await?.content.revoked_ids.contains(id).then_some(&field.name))
}
