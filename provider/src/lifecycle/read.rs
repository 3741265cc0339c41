//! Read, which serves refresh, import and `.get`.

use super::{State, state, validation};
use crate::model::{
    BY_NAME, Context, Field, LeftOut, Managed, Operation, PLACEHOLDER, PROJECT_ID, Properties, Spec, Value,
    is_internal, parse_id,
};
use agentcloud_api::{Error, Result, id_of, with_field};

pub struct Found {
    pub state: State,
    pub inputs: Properties,
}

/// An explicit `projectId`, else the one in the ID, else the configured one.
pub fn enter_project(operation: Operation, sources: &[&Properties], in_id: Option<&str>) -> Result<Context> {
    let explicit =
        sources.iter().find_map(|properties| properties.get(PROJECT_ID).filter(|value| **value != Value::Null));
    if let Some(problem) = explicit.and_then(validation::project_problem) {
        return Err(Error::invalid(problem.reason));
    }
    let project = match explicit {
        Some(value) => Some(value.text().ok_or_else(|| Error::invalid("projectId is not known yet"))?),
        None => in_id.or(operation.session.default_project.as_deref()),
    };
    let project = project.map(str::to_owned).ok_or_else(|| Error::invalid(validation::missing_project().reason))?;
    Ok(operation.in_project(project))
}

/// The context of the object's project, and the bare ID.
pub fn locate<'a>(
    spec: &Spec,
    operation: Operation,
    id: &'a str,
    sources: &[&Properties],
) -> Result<(Context, &'a str)> {
    let (in_id, bare_id) = parse_id(id, spec.id_type, operation.session.default_project.as_deref())?;
    Ok((enter_project(operation, sources, in_id)?, bare_id))
}

/// Turns `name=orders` into that object's ID, where the resource has a name. Any other ID stays as it is.
async fn find_by_name(resource: &dyn Managed, context: &Context, id: &str) -> Result<Option<String>> {
    let field = resource.spec().inputs.iter().find(|field| field.left_out == LeftOut::Generated);
    let Some((field, name)) = field.zip(id.strip_prefix(BY_NAME)) else { return Ok(Some(id.to_owned())) };
    let (collection, fields) =
        (context.collection_named(resource.spec().collection)?, with_field(field.wire_name, name));
    let found = collection.look_for_new(|| async { Ok(collection.matching(&fields).await?.pop()) }).await?;
    Ok(found.map(|object| id_of(&object).to_owned()))
}

/// `old_inputs` is empty on an import. `None` means that the object is gone.
pub async fn read(
    resource: &dyn Managed,
    operation: Operation,
    old: State,
    old_inputs: Properties,
) -> Result<Option<Found>> {
    let spec = resource.spec();
    let (context, bare_id) = locate(spec, operation, &old.id, &[&old_inputs, &old.outputs])?;
    if bare_id == PLACEHOLDER {
        return Ok(Some(Found { state: old, inputs: old_inputs }));
    }
    let context = context.with_snapshots();
    let failed = |error: Error| error.context(format!("cannot read {}", state::describe(spec, &context, &old.id)));
    let Some(bare_id) = find_by_name(resource, &context, bare_id).await.map_err(failed)? else { return Ok(None) };
    let (live_id, prior) = state::prior(spec, &bare_id, &old.outputs);
    let Some(object) = resource.read(&context, &live_id, prior).await.map_err(failed)? else { return Ok(None) };

    let id = spec.canonical_id(&context.project, id_of(&object));
    let live = state::from_wire(spec, object).map_err(failed)?;
    let mut outputs = state::outputs(spec, &context, &live, &old.outputs);
    for (name, value) in &mut outputs {
        *value = value.clone().with_secrets_of(old_inputs.get(name));
    }

    let importing = old_inputs.is_empty();
    let input = |field: &Field| {
        let as_last_seen = field.bare_value(&old.outputs).as_ref() == live.get(&field.name);
        match old_inputs.get(&field.name) {
            // The platform's own answer to an input is no drift.
            old if !field.is_readable() || (as_last_seen && !importing) => old.cloned(),
            None if field.left_out == LeftOut::PlatformDefault && !importing => None,
            _ => state::spelled_like(field, &context, &live, &old_inputs),
        }
    };
    let mut inputs: Properties =
        spec.inputs.iter().filter_map(|field| Some((field.name.clone(), input(field)?))).collect();
    inputs.insert(PROJECT_ID.into(), context.project.as_str().into());
    inputs.extend(old_inputs.into_iter().filter(|(name, _)| is_internal(name)));
    Ok(Some(Found { state: State { id, outputs }, inputs }))
}
