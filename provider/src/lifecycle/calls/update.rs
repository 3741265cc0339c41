//! Update, and its preview. An update sends the changes of the plan that Diff showed, and nothing else.

use agentcloud_api::Result;

use super::sides::Sides;
use crate::lifecycle::inputs::project;
use crate::lifecycle::ownership::holders;
use crate::lifecycle::planning::comparison::Comparison;
use crate::lifecycle::planning::ignored;
use crate::lifecycle::planning::update::PlannedUpdate;
use crate::lifecycle::state::conversion;
use crate::lifecycle::verifying::judge::{Case, Sending};
use crate::lifecycle::verifying::write::{Write, warn_of_rounding};
use crate::model::{
    Aftermath, Context, FailedStep, Failure, Field, Managed, Operation, Properties, State, Step, Value,
};

pub async fn preview_update(resource: &dyn Managed, operation: &Operation, sides: Sides) -> Result<Properties> {
    let comparison = sides.compare(resource, operation).await?;
    let PlannedUpdate { mut expected, needs_the_platform, .. } = PlannedUpdate::new(&comparison)?;
    if needs_the_platform {
        let changing = resource.spec().outputs.iter().filter(|field| field.changes_with_every_update());
        expected.extend(changing.map(|field| (field.name.clone(), Value::Unknown)));
    }
    Ok(expected)
}

pub async fn update(resource: &dyn Managed, operation: &Operation, sides: Sides) -> Step {
    let comparison = sides.compare(resource, operation).await?;
    let State { id, outputs, .. } = &comparison.state;
    let context = project::enter_for(resource.spec(), operation.clone(), id, &[outputs])?;
    let step = apply(resource, &context, &comparison).await;
    holders::note_outcome(operation, &step).await;
    let object = conversion::describe(resource.spec(), &context, id);
    step.map_err(|failed| failed.context(format!("cannot update {object}")))
}

pub(super) async fn apply(resource: &dyn Managed, context: &Context, comparison: &Comparison) -> Step {
    let Comparison { spec, state: old, .. } = comparison;
    let update = PlannedUpdate::new(comparison)?;
    if !update.needs_the_platform {
        return Ok(update.succeeded(State { outputs: update.expected.clone(), ..old.clone() }));
    }
    let context = &context.intending(update.intent());

    // Only a read from just before the write can tell a change from outside from one that the write causes.
    let watched = if resource.verifies_its_writes() { vec![] } else { update.unsent() };
    let mut inputs = comparison.inputs.clone();
    let mut before = old.outputs.clone();
    if !watched.is_empty() || update.sends_ignored_parts() {
        let wire = Field::to_wire(&spec.inputs, &inputs)?;
        let object = resource.read_inputs(context, conversion::live_id(spec, old), wire).await?;
        before = conversion::live_values(spec, &object)?;
        // A property is written whole, so the parts that `ignoreChanges` names are sent as the platform has them.
        ignored::restore(&mut inputs, &before, &comparison.ignored);
    }

    let case = |field: &'static Field, sending| {
        (field, Case { sending, in_state: field.value_in(&old.outputs), before: field.value_in(&before) })
    };
    let sending = |field| if update.repeats(field) { Sending::Repeated } else { Sending::Changed };
    let mut cases: Vec<_> = update.sent.iter().map(|field| case(field, sending(field))).collect();
    cases.extend(watched.iter().map(|field| case(field, Sending::NotSent)));
    let write = Write { resource, context, inputs: &inputs, old_outputs: &old.outputs, cases };

    update.sent.iter().for_each(|field| warn_of_rounding(field, context, &inputs));
    let wire = Field::to_wire(&spec.inputs, &inputs)?;
    let changes = update.sent.iter().map(|field| (field.key.to_owned(), wire.get(field.key).cloned().into())).collect();
    let written = resource.update(context, wire, conversion::to_object(spec, old), changes).await;
    let Failure { error, aftermath } = match write.verify(written, &update.expected).await {
        Ok(state) => return Ok(update.succeeded(state)),
        Err(failure) => failure,
    };

    // Once a write may have been sent, the error has to carry state: on a plain error the engine keeps the old one.
    let state_of = |object| conversion::to_state(spec, context, object, &update.expected);
    let state = match &aftermath {
        Aftermath::Seen(object) => match state_of(object) {
            Ok(state) => write.with_failures(object, update.accepted(state)),
            Err(_) => update.unverified(old.clone()),
        },
        Aftermath::Assumed(object) => update.unverified(state_of(object).unwrap_or_else(|_| old.clone())),
        _ if context.call.writes.were_sent() => update.unanswered(),
        _ => return Err(error.into()),
    };
    Err(FailedStep { error, partial: Some(conversion::to_partial(spec, state)) })
}
