//! What Check and Diff have to know of rules and bindings. `model::grant` says why.

use agentcloud_api::Result;
use agentcloud_protocol::split_urn;

use super::state;
use crate::model::grant::Key;
use crate::model::{Nature, Operation, PROJECT_ID, Properties, Spec};

/// `None` for any other resource, and while a part is unknown.
fn key(spec: &Spec, properties: &Properties) -> Option<Key> {
    let project = properties.get(PROJECT_ID).filter(|_| spec.nature == Nature::Grant)?.text()?;
    Some(Key::new(spec, project, &state::to_wire(spec.identity(), properties).ok()?))
}

pub async fn declare(spec: &Spec, operation: &Operation, old_inputs: &Properties, inputs: &Properties) -> Result<()> {
    let Some(declared) = key(spec, inputs) else { return Ok(()) };
    if let Some(urn) = declared.other_declarer(operation) {
        operation.warn(format!(
            "\"{}\" and \"{}\" are the same {}, which the platform holds only once; remove one of them",
            split_urn(&urn).1,
            operation.name,
            spec.noun()
        ));
    }
    if key(spec, old_inputs).as_ref() == Some(&declared) { declared.keep(operation).await } else { Ok(()) }
}

/// The output with the ID, if this run has deleted that object through another resource.
pub async fn revoked(spec: &'static Spec, operation: &Operation, state: &Properties) -> Result<Option<&'static str>> {
    let (Some(key), Some(field)) = (key(spec, state), spec.id_output()) else { return Ok(None) };
    let id = state.get(&field.name).and_then(|id| id.text()).unwrap_or_default();
    Ok(key.was_revoked(id, operation).await?.then_some(&field.name))
}
