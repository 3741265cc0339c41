//! Update, and its preview.

use agentcloud_api::{Error, Hint, Kind, Object, Result, id_of};

use super::evidence::{Finding, Write};
use super::unfinished::{Entry, Record};
use super::{Comparison, Sides, answers, holders, ignored, read, retries, state, unconfirmed};
use crate::model::{
    Aftermath, Context, FailedStep, Failure, Field, Intent, Managed, Operation, Properties, Spec, State, Step, Value,
};

pub async fn preview_update(resource: &dyn Managed, operation: &Operation, sides: Sides) -> Result<Properties> {
    let (spec, comparison) = (resource.spec(), &Comparison::new(resource, operation, sides)?);
    let mut outputs = expected_outputs(spec, comparison);
    if reaches_the_platform(resource, operation, comparison).await? {
        let changing = spec.outputs.iter().filter(|field| field.changes_with_every_update());
        outputs.extend(changing.map(|field| (field.name.clone(), Value::Unknown)));
    }
    Ok(outputs)
}

/// Whether the update needs any request. One that only marks a value as secret does not.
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
            // The program no longer sets this write-only input, and a failed step has left its value unknown.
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
        if let Ok(updated) = &step {
            holders::settle(resource.spec(), operation, id, &updated.outputs, &comparison);
        }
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

/// Updates the object in state to match the program. An update cannot change the Pulumi ID; a refresh does.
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
    let ignored = spec.inputs.iter().filter(|field| comparison.ignores(field)).map(|field| field.key).collect();
    let is_retry = !comparison.record.is_empty();
    let context = &context.intending(Intent { triggers: comparison.triggers(spec), is_retry, ignored });
    let prior = state::prior(spec, id, &comparison.state);
    if changed.iter().any(|field| field.is_readable() && comparison.ignores_part_of(field)) {
        keep_ignored_parts(resource, context, comparison, &prior, &mut expected).await?;
    }
    changed.iter().for_each(|field| answers::warn_of_rounding(field, context, &expected));
    let is_watched = |field: &&Field| comparison.manages(field) && !comparison.ignores_part_of(field);
    let write = Write {
        resource,
        context,
        wanted: &expected,
        old_outputs: &comparison.state,
        old_inputs: &comparison.old_inputs,
        sent: changed.clone(),
        unsent: spec.updatable().filter(is_watched).filter(|field| comparison.change_of(field).is_none()).collect(),
    };
    let Failure { error, aftermath } = match send_and_confirm(&write, prior).await {
        Ok(outputs) => return Ok(finished(outputs)),
        Err(failure) => failure,
    };

    let mut record = comparison.record.clone();
    let seen = match aftermath {
        Aftermath::Seen(object) => write.outputs_of(&object).ok().inspect(|outputs| {
            record.accept(changed.clone(), &comparison.inputs);
            record.mark_unknown(write.with(&[Finding::NotTaken, Finding::Moved], outputs));
        }),
        Aftermath::Assumed(object) => {
            record.mark_unknown(spec.updatable().filter(|field| comparison.manages(field)));
            record.mark_unknown(spec.id_output().filter(|_| spec.is_grant()));
            write.outputs_of(&object).ok()
        }
        Aftermath::Unknown | Aftermath::NameTaken(_) if !context.call.writes.were_sent() => return Err(error.into()),
        Aftermath::Unknown | Aftermath::NameTaken(_) => None,
    };
    let outputs = seen.unwrap_or_else(|| {
        record.mark_unknown(changed);
        comparison.state.clone()
    });
    let partial = State { id: id.to_owned(), outputs: record.partial_state(spec, outputs) };
    Err(FailedStep { error, partial: Some(partial.into()) })
}

/// Sends these `fields`, and gives the object as the platform then has it.
async fn send(write: &Write<'_>, fields: &[&Field], prior: Object) -> std::result::Result<Object, Failure<Object>> {
    let inputs = state::to_wire(&write.resource.spec().inputs, write.wanted)?;
    let change = |field: &&Field| (field.key.to_owned(), inputs.get(field.key).cloned().into());
    let changes = fields.iter().map(change).collect();
    let object = write.resource.update(write.context, inputs, prior, changes).await?;
    write.settle(object.clone()).await.map_err(|error| Failure { error, aftermath: Aftermath::Assumed(object) })
}

/// Sends the update and verifies it. Returns the outputs if the platform then matches the program.
async fn send_and_confirm(write: &Write<'_>, prior: Object) -> std::result::Result<Properties, Failure<Object>> {
    let mut object = send(write, &write.sent, prior).await?;
    let mut outputs = write.outputs_of(&object)?;
    let moved = write.with(&[Finding::Moved], &outputs);
    if let (Some(field), None) = (moved.first(), write.refusal(&outputs)) {
        // An unsent input differs: it drifted, or the API resets what an update omits. Sending it alone shows which.
        let contrast = answers::contrast(field, write.wanted, &outputs);
        object = send(write, &moved, object).await?;
        let before = std::mem::replace(&mut outputs, write.outputs_of(&object)?);
        let is_undone = |field: &&Field| !answers::agree(field, &before, &outputs);
        let resets = write.sent.iter().any(is_undone);
        if resets || !write.with(&[Finding::Moved], &outputs).is_empty() {
            let (name, table) = (&field.name, write.resource.spec().collection);
            let (problem, entry) = match resets {
                true => (format!("the update has reset {name}, which it did not name"), "update.whole = true".into()),
                false => (format!("the platform does not keep {name}"), format!("fields.{}", field.key)),
            };
            let (problem, entry) = (format!("{problem}: {contrast}"), format!("{entry} in [collections.{table}]"));
            let error = Error::new(Kind::FailedPrecondition, problem).hint(Hint::Map(entry));
            return Err(Failure { error, aftermath: Aftermath::Assumed(object) });
        }
        for field in moved {
            write.context.warn(format!("{} was changed outside Pulumi, and this update has put it right", field.name));
        }
    }
    match write.refusal(&outputs) {
        Some(error) => Err(Failure { error, aftermath: Aftermath::Seen(object) }),
        None => Ok(write.conclude(outputs)),
    }
}

/// The record to keep after a success. An ignored input was not sent, so it stays unknown until it is managed again.
fn still_open(spec: &Spec, comparison: &Comparison) -> Record {
    let mut record = Record::default();
    let is_open = |field: &&Field| match comparison.record.get(field) {
        Some(Entry::Unknown) => true,
        Some(entry) => !entry.has_accepted(field, &comparison.inputs),
        None => false,
    };
    record.mark_unknown(spec.inputs.iter().filter(|field| comparison.ignores(field)).filter(is_open));
    record
}

/// A property is written whole, so the parts that `ignoreChanges` names are sent with the platform's current values.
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
