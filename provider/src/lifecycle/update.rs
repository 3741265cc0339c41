//! Update, and its preview.

use agentcloud_api::{Error, Kind, Object, Result, id_of};

use super::unfinished::{Entry, Record};
use super::{Comparison, Sides, answers, ignored, read, retries, state, unconfirmed};
use crate::model::{
    Aftermath, Context, Effect, FailedStep, Failure, Field, Intent, Managed, Operation, Properties, Spec, State, Step,
    Value,
};

pub async fn preview_update(resource: &dyn Managed, operation: &Operation, sides: Sides) -> Result<Properties> {
    let (spec, comparison) = (resource.spec(), &Comparison::new(resource, operation, sides)?);
    let mut outputs = expected_outputs(spec, comparison);
    if reaches_the_platform(resource, operation, comparison).await? {
        let changing = spec.outputs.iter().filter(|field| field.effect == Effect::ChangesOnUpdate);
        outputs.extend(changing.map(|field| (field.name.clone(), Value::Unknown)));
    }
    Ok(outputs)
}

/// An update may also be about no more than a value that became secret.
async fn reaches_the_platform(resource: &dyn Managed, operation: &Operation, comparison: &Comparison) -> Result<bool> {
    Ok(comparison.changed(resource.spec()).next().is_some()
        || comparison.unfinished(resource, operation).await?.is_some())
}

/// The state with the changes made.
fn expected_outputs(spec: &Spec, comparison: &Comparison) -> Properties {
    let mut outputs = comparison.state.clone();
    for field in &spec.inputs {
        let (old, new) = (outputs.remove(&field.name), comparison.inputs.get(&field.name));
        let value = match comparison.change_of(field) {
            Some(_) => new.cloned(),
            // The program has let go of a value that nobody can know.
            None if field.is_write_only() && comparison.record.get(field).is_some() && new.is_none() => None,
            None if field.bare_value(&comparison.state) == field.bare_value(&comparison.inputs) => new.cloned(),
            None => old.map(|old| old.with_secrets_of(new)),
        };
        outputs.extend(value.map(|value| (field.name.clone(), value)));
    }
    outputs
}

pub async fn update(resource: &dyn Managed, operation: &Operation, id: &str, sides: Sides) -> Step {
    retries::attempt(operation, async |earlier| {
        let sides = Sides { state: earlier.map_or(sides.state, |earlier| earlier.outputs), ..sides };
        let comparison = Comparison::new(resource, operation, sides)?;
        let (context, _) = read::locate(resource.spec(), operation.clone(), id, &[&comparison.state])?;
        let step = match unconfirmed::is_unconfirmed(id) {
            true => Err(Error::new(Kind::FailedPrecondition, "it is not known whether it was created")
                .hint("run `pulumi up` again")
                .into()),
            false => apply(resource, &context, id, &comparison, Call::IfNeeded).await,
        };
        let doing = format!("cannot update {}", state::describe(resource.spec(), &context, id));
        step.map_err(|failed| FailedStep { error: failed.error.context(doing), ..failed })
    })
    .await
}

/// Whether the platform is asked even if state shows nothing to do.
#[derive(PartialEq)]
pub(super) enum Call {
    IfNeeded,
    Always,
}

/// Brings the object that state has to what the program says. An update cannot change the Pulumi ID; a refresh does.
pub(super) async fn apply(
    resource: &dyn Managed,
    context: &Context,
    id: &str,
    comparison: &Comparison,
    call: Call,
) -> Step {
    let spec = resource.spec();
    let mut expected = expected_outputs(spec, comparison);
    let finished =
        |outputs| State { id: id.to_owned(), outputs: still_open(spec, comparison).written_into(spec, outputs, false) };
    if call == Call::IfNeeded && !reaches_the_platform(resource, context, comparison).await? {
        return Ok(finished(expected));
    }

    let changed: Vec<&Field> = comparison.changed(spec).collect();
    let ignored = spec.inputs.iter().filter(|field| comparison.ignores(field)).map(|field| field.wire_name).collect();
    let is_retry = !comparison.record.is_empty();
    let context = &context.intending(Intent { triggers: comparison.triggers(spec), is_retry, ignored });
    let prior = state::prior(spec, id, &comparison.state);
    if changed.iter().any(|field| field.is_readable() && comparison.ignores_part_of(field)) {
        keep_ignored_parts(resource, context, comparison, &prior, &mut expected).await?;
    }
    changed.iter().for_each(|field| answers::warn_of_rounding(field, context, &expected));
    let inputs = state::to_wire(&spec.inputs, &expected)?;
    let change = |field: &&Field| (field.wire_name.to_owned(), inputs.get(field.wire_name).cloned().into());
    let changes = changed.iter().map(change).collect();

    let outputs_of =
        |object| state::from_wire(spec, object).map(|live| state::outputs(spec, context, &live, &expected));
    let answered = |object| outputs_of(object).map(|outputs| as_answered(spec, context, comparison, outputs));
    let Failure { error, aftermath } = match resource.update(context, inputs, prior, changes).await.map(answered) {
        Ok(Ok(outputs)) => return Ok(finished(outputs)),
        Ok(Err(unusable)) => Failure::from(unusable),
        Err(failure) => failure,
    };

    let mut record = comparison.record.clone();
    let seen = match aftermath {
        Aftermath::Seen(object) => {
            answered(object).ok().inspect(|_| record.accept(changed.clone(), &comparison.inputs))
        }
        Aftermath::Assumed(object) => {
            record.doubt(spec.updatable().filter(|field| comparison.manages(field)));
            outputs_of(object).ok()
        }
        Aftermath::Unknown | Aftermath::NameTaken(_) if !context.call.writes.were_sent() => return Err(error.into()),
        Aftermath::Unknown | Aftermath::NameTaken(_) => None,
    };
    let outputs = seen.unwrap_or_else(|| {
        record.doubt(changed);
        comparison.state.clone()
    });
    let partial = State { id: id.to_owned(), outputs: record.partial_state(spec, outputs) };
    Err(FailedStep { error, partial: Some(partial.into()) })
}

/// What is left of the record after a success: an ignored input is still in doubt when the program manages it again.
fn still_open(spec: &Spec, comparison: &Comparison) -> Record {
    let mut record = Record::default();
    let is_open = |field: &&Field| match comparison.record.get(field) {
        Some(Entry::Unknown) => true,
        Some(entry) => !entry.has_accepted(field, &comparison.inputs),
        None => false,
    };
    record.doubt(spec.inputs.iter().filter(|field| comparison.ignores(field)).filter(is_open));
    record
}

/// A property is written whole, so the parts of it that `ignoreChanges` names go back as the platform has them now.
async fn keep_ignored_parts(
    resource: &dyn Managed,
    context: &Context,
    comparison: &Comparison,
    prior: &Object,
    expected: &mut Properties,
) -> Result<()> {
    let Some(object) = resource.read(context, id_of(prior), prior.clone()).await? else { return Ok(()) };
    ignored::restore(expected, &state::from_wire(resource.spec(), object)?, &comparison.ignored);
    Ok(())
}

/// The outputs that an update gave, less what would hide drift.
fn as_answered(spec: &Spec, context: &Context, comparison: &Comparison, mut outputs: Properties) -> Properties {
    for field in spec.inputs.iter().filter(|field| comparison.manages(field) && !comparison.ignores_part_of(field)) {
        let [live, old, wanted] = [&outputs, &comparison.state, &comparison.inputs].map(|side| field.bare_value(side));
        if comparison.change_of(field).is_some() {
            answers::warn_unless_respelled(field, context, &comparison.inputs, &outputs);
        } else if live != old && live != wanted {
            // In state it would pass for the platform's answer to our input, and no refresh would call it drift.
            context.warn(format!("{} was changed outside Pulumi; `pulumi up --refresh` puts it right", field.name));
            let old = comparison.state.get(&field.name).cloned();
            outputs.remove(&field.name);
            outputs
                .extend(old.map(|old| (field.name.clone(), old.with_secrets_of(comparison.inputs.get(&field.name)))));
        }
    }
    outputs
}
