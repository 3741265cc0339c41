//! Create, update and delete, and the previews of the first two.

use super::{Comparison, State, answers, read, state};
use crate::model::{
    Context, Effect, Failure, Flow, LeftOut, Managed, Operation, PLACEHOLDER, PROJECT_ID, Properties, Role, Spec, Value,
};
use agentcloud_api::{Error, Object, Result, id_of};

type Outcome = std::result::Result<State, Failure<State>>;

fn declared_inputs(spec: &Spec, inputs: &Properties) -> Properties {
    let names = spec.inputs.iter().map(|field| field.name.as_str()).chain([PROJECT_ID]);
    names.filter_map(|name| Some((name.to_owned(), inputs.get(name)?.clone()))).collect()
}

pub fn preview_create(resource: &dyn Managed, operation: &Operation, inputs: &Properties) -> Result<State> {
    let spec = resource.spec();
    let mut outputs = declared_inputs(spec, inputs);
    for field in spec.inputs.iter().filter(|field| field.left_out == LeftOut::PlatformDefault).chain(&spec.outputs) {
        outputs.entry(field.name.clone()).or_insert(Value::Unknown);
    }
    let known = |name: &str| inputs.get(name).and_then(Value::text);
    let bare_id = spec
        .inputs
        .iter()
        .find(|field| field.role == Role::PartOfId)
        .map_or(Some(PLACEHOLDER), |field| known(&field.name));
    let id = match operation.session.environment.get("AC_PREVIEW_IDS") {
        None | Some("placeholder") => {
            known(PROJECT_ID).zip(bare_id).map(|(project, bare)| spec.canonical_id(project, bare))
        }
        Some("unknown") => None,
        Some(_) => return Err(Error::invalid("AC_PREVIEW_IDS must be `placeholder` or `unknown`")),
    };
    Ok(State { id: id.unwrap_or_default(), outputs })
}

pub async fn preview_update(
    resource: &dyn Managed,
    operation: &Operation,
    comparison: &Comparison,
) -> Result<Properties> {
    let mut outputs = expected_outputs(resource.spec(), comparison);
    if reaches_the_platform(resource, operation, comparison).await? {
        let changing = resource.spec().outputs.iter().filter(|field| field.effect == Effect::ChangesOnUpdate);
        outputs.extend(changing.map(|field| (field.name.clone(), Value::Unknown)));
    }
    Ok(outputs)
}

/// An update may also be about no more than a value that became secret.
async fn reaches_the_platform(resource: &dyn Managed, operation: &Operation, comparison: &Comparison) -> Result<bool> {
    Ok(resource.spec().inputs.iter().any(|field| comparison.change_of(field).is_some())
        || comparison.unfinished(resource, operation).await?.is_some())
}

/// The state with the changes made.
fn expected_outputs(spec: &Spec, comparison: &Comparison) -> Properties {
    let mut outputs = comparison.state.clone();
    for field in &spec.inputs {
        let (old, new) = (outputs.remove(&field.name), comparison.inputs.get(&field.name));
        let value = match comparison.change_of(field) {
            Some(_) => new.cloned(),
            None if field.bare_value(&comparison.state) == field.bare_value(&comparison.inputs) => new.cloned(),
            None => old.map(|old| old.with_secrets_of(new)),
        };
        outputs.extend(value.map(|value| (field.name.clone(), value)));
    }
    outputs
}

pub async fn create(resource: &dyn Managed, operation: Operation, inputs: &Properties) -> Outcome {
    let spec = resource.spec();
    let context = read::enter_project(operation, &[inputs], None)?;
    let written = async { resource.create(&context, state::to_wire(&spec.inputs, inputs)?).await }.await;
    let doing = || format!("cannot create {}", state::describe(spec, &context, ""));
    let created = record(spec, &context, inputs, written, doing)?;
    spec.inputs.iter().for_each(|field| answers::warn_unless_respelled(field, &context, inputs, &created.outputs));
    Ok(created)
}

pub async fn update(resource: &dyn Managed, operation: Operation, id: &str, comparison: &Comparison) -> Outcome {
    let spec = resource.spec();
    let (context, bare_id) = read::locate(spec, operation, id, &[&comparison.state])?;
    let expected = expected_outputs(spec, comparison);
    if !reaches_the_platform(resource, &context, comparison).await? {
        return Ok(State { id: id.to_owned(), outputs: expected });
    }
    let written = async {
        let inputs = state::to_wire(&spec.inputs, &expected)?;
        let changed = spec.inputs.iter().filter(|field| comparison.change_of(field).is_some());
        let changes =
            changed.map(|field| (field.wire_name.to_owned(), inputs.get(field.wire_name).cloned().into())).collect();
        resource.update(&context, inputs, state::prior(spec, bare_id, &comparison.state).1, changes).await
    };
    let doing = || format!("cannot update {}", state::describe(spec, &context, id));
    // An update cannot change the Pulumi ID. The next refresh does.
    let finish = |state: State, succeeded| State {
        id: id.to_owned(),
        outputs: outputs_to_keep(spec, &context, comparison, state.outputs, succeeded),
    };
    record(spec, &context, &expected, written.await, doing)
        .map(|state| finish(state, true))
        .map_err(|Failure { error, partial }| Failure { error, partial: partial.map(|state| finish(state, false)) })
}

/// What an update gave, less what would hide work that is still to do.
fn outputs_to_keep(
    spec: &Spec,
    context: &Context,
    comparison: &Comparison,
    mut outputs: Properties,
    succeeded: bool,
) -> Properties {
    for field in &spec.inputs {
        let [live, old, wanted] = [&outputs, &comparison.state, &comparison.inputs].map(|side| field.bare_value(side));
        let is_managed = !comparison.ignores(field) && (wanted.is_some() || !field.stands_when_left_out());
        let kept = match comparison.change_of(field) {
            // So that the next update tries again.
            Some(_) if field.flow == Flow::Local && !succeeded => {
                Some(comparison.state.get(&field.name).cloned().unwrap_or(Value::Object(Properties::new())))
            }
            Some(_) => {
                answers::warn_unless_respelled(field, context, &comparison.inputs, &outputs);
                continue;
            }
            // In state it would pass for the platform's answer to our input, and no refresh would call it drift.
            None if is_managed && live != old && live != wanted => {
                context.warn(format!("{} was changed outside Pulumi; `pulumi up --refresh` puts it right", field.name));
                comparison.state.get(&field.name).cloned()
            }
            None => continue,
        };
        outputs.remove(&field.name);
        outputs.extend(kept.map(|old| (field.name.clone(), old.with_secrets_of(comparison.inputs.get(&field.name)))));
    }
    outputs
}

pub async fn delete(resource: &dyn Managed, operation: Operation, id: &str, outputs: &Properties) -> Result<()> {
    let spec = resource.spec();
    let (context, bare_id) = read::locate(spec, operation, id, &[outputs])?;
    let (live_id, prior) = state::prior(spec, bare_id, outputs);
    let deleted = resource.delete(&context, &live_id, prior).await;
    deleted.map_err(|error| error.context(format!("cannot delete {}", state::describe(spec, &context, id))))
}

fn record(
    spec: &Spec,
    context: &Context,
    given: &Properties,
    written: std::result::Result<Object, Failure<Object>>,
    doing: impl Fn() -> String,
) -> Outcome {
    let state_of = |object: Object| {
        let id = spec.canonical_id(&context.project, id_of(&object));
        Ok(State { id, outputs: state::outputs(spec, context, &state::from_wire(spec, object)?, given) })
    };
    match written {
        Ok(object) => Ok(state_of(object).map_err(|error: Error| error.context(doing()))?),
        Err(Failure { error, partial }) => {
            Err(Failure { error: error.context(doing()), partial: partial.and_then(|object| state_of(object).ok()) })
        }
    }
}
