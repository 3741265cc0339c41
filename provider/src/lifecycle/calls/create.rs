//! Create, and its preview.

use agentcloud_api::{Error, Object, Result, id_of};

use super::update;
use crate::lifecycle::inputs::project;
use crate::lifecycle::ownership::{existing, holders, take_back};
use crate::lifecycle::planning::plan;
use crate::lifecycle::state::{conversion, earlier_releases};
use crate::lifecycle::verifying::judge::Case;
use crate::lifecycle::verifying::write::{Write, warn_of_rounding};
use crate::model::{
    Aftermath, Context, Entry, FailedStep, Failure, Field, Intent, LeftOut, Managed, Operation, PLACEHOLDER,
    PROJECT_ID, PrivateState, Properties, Spec, State, Step, Triggers, Value, is_internal,
};

pub fn preview_create(resource: &dyn Managed, operation: &Operation, inputs: &Properties) -> Result<State> {
    let spec = resource.spec();
    let mut outputs = inputs.clone();
    outputs.retain(|name, _| !is_internal(name));
    for field in spec.inputs.iter().filter(|field| field.left_out == LeftOut::PlatformDefault).chain(&spec.outputs) {
        outputs.entry(field.name.clone()).or_insert(Value::Unknown);
    }
    let known = |name: &str| inputs.get(name).and_then(Value::text);
    let bare_id = spec.chosen_id().map_or(Some(PLACEHOLDER), |field| known(&field.name));
    let id = match operation.session.environment.get("AC_PREVIEW_IDS") {
        None | Some("placeholder") => {
            known(PROJECT_ID).zip(bare_id).map(|(project, bare)| spec.canonical_id(project, bare))
        }
        Some("unknown") => None,
        Some(_) => return Err(Error::invalid("AC_PREVIEW_IDS must be `placeholder` or `unknown`")),
    };
    Ok(State { id: id.unwrap_or_default(), outputs, ..State::default() })
}

pub async fn create(resource: &dyn Managed, operation: &Operation, inputs: &Properties) -> Step {
    let spec = resource.spec();
    let intent = operation.remember(|memory| memory.predecessor.intent.clone());
    let intent = intent.unwrap_or(Intent { triggers: plan::triggers_of_new_object(spec, inputs), ..Intent::default() });
    let context = project::enter(operation.clone(), &[inputs], None)?.intending(intent);

    let step = make(resource, &context, inputs).await;
    holders::note_outcome(operation, &step).await;
    let object = conversion::describe(spec, &context, "");
    step.map_err(|failed| failed.context(format!("cannot create {object}{}", generated_name(spec, inputs))))
}

/// The generated name, for an error message: the program does not show it, and it may be what the API objects to.
fn generated_name(spec: &Spec, inputs: &Properties) -> String {
    let name = spec.name_input().and_then(|field| inputs.get(&field.name)?.text());
    let name = name.filter(|_| PrivateState::of(inputs).is_auto_named);
    name.map(|name| format!(", named \"{name}\"")).unwrap_or_default()
}

async fn make(resource: &dyn Managed, context: &Context, inputs: &Properties) -> Step {
    let spec = resource.spec();
    let sent = || spec.inputs.iter().filter(|field| inputs.contains_key(&field.name));
    sent().for_each(|field| warn_of_rounding(field, context, inputs));
    let cases = sent().map(|field| (field, Case::CREATED)).collect();
    let write = Write { resource, context, inputs, old_outputs: &Properties::new(), cases };

    let written = resource.create(context, Field::to_wire(&spec.inputs, inputs)?).await;
    let Failure { error, aftermath } = match write.verify(written, inputs).await {
        Ok(state) => return Ok(state),
        Err(failure) => failure,
    };
    let (object, is_seen) = match aftermath {
        Aftermath::NameTaken(object) => return take_back_or_fail(resource, context, inputs, &object, error).await,
        Aftermath::Unknown if error.is_unconfirmed => {
            return Err(existing::may_have_been_created(error, spec, context, inputs).into());
        }
        Aftermath::Unknown => return Err(error.into()),
        Aftermath::Seen(object) => (object, true),
        Aftermath::Assumed(object) => (object, false),
    };

    // The object exists, so state has to hold its ID, even if nothing else in the reply can be used.
    let mut state = conversion::to_state(spec, context, &object, inputs).or_else(|_| {
        let mut assumed = Field::to_wire(&spec.inputs, inputs)?;
        assumed.insert("id".into(), id_of(&object).into());
        conversion::to_state(spec, context, &assumed, inputs)
    })?;
    if is_seen {
        let started_for = spec.local_inputs().filter(|_| context.intent.triggers != Triggers::Unchanged);
        state.unfinished().accept(started_for, inputs);
        state = write.with_failures(&object, state);
    } else {
        state.unfinished().mark(spec.updatable().chain(spec.id_output()), Entry::Unknown);
    }
    Err(FailedStep { error, partial: Some(conversion::to_partial(spec, state)) })
}

/// `object` has the name that the create needs, as `error` says.
async fn take_back_or_fail(
    resource: &dyn Managed,
    context: &Context,
    inputs: &Properties,
    object: &Object,
    mut error: Error,
) -> Step {
    let spec = resource.spec();
    let id = spec.canonical_id(&context.project, id_of(object));
    if let Some(replaced) = earlier_releases::replaced_objects(inputs).iter().find(|replaced| replaced.id == id) {
        let Some(obstacle) = take_back::obstacle(spec, context, replaced, object, inputs).await? else {
            let comparison = take_back::comparison(spec, context, replaced, object, inputs)?;
            holders::hold(resource, context, &comparison.state).await?;
            return update::apply(resource, context, &comparison).await;
        };
        error.message += &format!(". This resource had it before, but cannot take it back: {obstacle}");
    }
    Err(existing::name_is_taken(error, spec, context, &id).into())
}
