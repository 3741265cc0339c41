//! Update, and its preview. An update sends the changes of the plan that Diff showed, and nothing else.

use agentcloud_api::{Error, Kind, Object, Result};

use super::sides::Sides;
use crate::lifecycle::inputs::project;
use crate::lifecycle::ownership::holders;
use crate::lifecycle::planning::comparison::Comparison;
use crate::lifecycle::planning::ignored;
use crate::lifecycle::planning::plan::{self, Action, Plan};
use crate::lifecycle::state::conversion;
use crate::lifecycle::verifying::judge::{Case, Sending};
use crate::lifecycle::verifying::write::{Write, warn_of_rounding};
use crate::model::{
    Aftermath, Context, Entry, FailedStep, Failure, Field, Intent, Managed, Operation, PrivateState, Properties, State,
    Step, Value, fingerprint,
};

/// What an update has to do.
struct Work {
    /// The inputs to send. `None` if the platform need not even be asked.
    sent: Option<Vec<&'static Field>>,
    /// The outputs, if the platform takes everything as it is.
    expected: Properties,
}

fn work_for(comparison: &Comparison) -> Result<Work> {
    let (changes, resume) = match plan::plan(comparison) {
        Plan::Nothing => (vec![], None),
        Plan::Update { changes, resume } => (changes, resume),
        Plan::Replace { .. } => return Err(Error::new(Kind::FailedPrecondition, "this change needs a replacement")),
    };
    let sent: Vec<_> =
        changes.iter().filter(|change| change.action == Action::Send).map(|change| change.field).collect();
    let asks_the_platform = !sent.is_empty() || resume.is_some();
    Ok(Work { sent: asks_the_platform.then_some(sent), expected: plan::outputs_after(comparison, &changes) })
}

pub async fn preview_update(resource: &dyn Managed, operation: &Operation, sides: Sides) -> Result<Properties> {
    let Work { sent, mut expected } = work_for(&sides.compare(resource, operation).await?)?;
    if sent.is_some() {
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
    let Work { sent, expected } = work_for(comparison)?;
    let Some(sent) = sent else {
        return Ok(finished(comparison, State { outputs: expected, ..old.clone() }));
    };
    let context = &context.intending(Intent {
        triggers: plan::triggers(comparison),
        is_retry: old.private.unfinished.as_ref().is_some_and(|record| !record.is_empty()),
        ignored: comparison.ignored_keys(),
        replaces: None,
    });

    let is_unsent = |field: &&Field| !sent.iter().any(|sent| sent.key == field.key);
    let is_watched =
        |field: &&Field| field.is_readable() && comparison.manages(field) && !comparison.ignores_part_of(field);
    let watched: Vec<&Field> = spec.updatable().filter(is_unsent).filter(is_watched).collect();
    let mut inputs = comparison.inputs.clone();
    let mut before = old.outputs.clone();
    // Only a read from just before the write can tell a change from outside from one that the write causes.
    let watches_others = !sent.is_empty() && !watched.is_empty() && !resource.verifies_its_writes();
    if watches_others || sent.iter().any(|field| field.is_readable() && comparison.ignores_part_of(field)) {
        let wire = Field::to_wire(&spec.inputs, &inputs)?;
        let object = resource.read_inputs(context, conversion::live_id(spec, old), wire).await?;
        before = conversion::live_values(spec, &object)?;
        // A property is written whole, so the parts that `ignoreChanges` names are sent as the platform has them.
        ignored::restore(&mut inputs, &before, &comparison.ignored);
    }

    let case = |field: &'static Field, sending| {
        (field, Case { sending, in_state: field.value_in(&old.outputs), before: field.value_in(&before) })
    };
    let mut cases: Vec<_> = sent.iter().map(|field| case(field, sending(comparison, field))).collect();
    cases.extend(watched.iter().filter(|_| watches_others).map(|field| case(field, Sending::NotSent)));
    let write = Write { resource, context, inputs: &inputs, old_outputs: &old.outputs, cases };

    sent.iter().for_each(|field| warn_of_rounding(field, context, &inputs));
    let wire = Field::to_wire(&spec.inputs, &inputs)?;
    let changes = sent.iter().map(|field| (field.key.to_owned(), wire.get(field.key).cloned().into())).collect();
    let written = resource.update(context, wire, conversion::to_object(spec, old), changes).await;
    match write.verify(written, &expected).await {
        Ok(state) => Ok(finished(comparison, keeping_unsent(comparison, &sent, &expected, state))),
        Err(failure) => Err(failed(comparison, &write, &sent, &expected, failure)),
    }
}

fn sending(comparison: &Comparison, field: &Field) -> Sending {
    let before_drift = PrivateState::of(&comparison.old_inputs).before_drift.remove(&field.name);
    let is_unchanged = match before_drift {
        Some(digest) => digest.text() == fingerprint(field, &comparison.inputs).text(),
        None => field.bare_value(&comparison.old_inputs) == field.bare_value(&comparison.inputs),
    };
    match comparison.state.entry(field) {
        None | Some(Entry::Unknown) if is_unchanged => Sending::Repeated,
        _ => Sending::Changed,
    }
}

/// An input that the program manages, and that was not sent, keeps its value in state. If someone else has changed it,
/// a refresh then still finds that as drift. An update cannot change the Pulumi ID either.
fn keeping_unsent(comparison: &Comparison, sent: &[&Field], expected: &Properties, mut state: State) -> State {
    for field in &comparison.spec.inputs {
        if comparison.manages(field) && !sent.iter().any(|sent| sent.key == field.key) {
            state.outputs.remove(&field.name);
            state.outputs.extend(expected.get(&field.name).map(|value| (field.name.clone(), value.clone())));
        }
    }
    State { id: comparison.state.id.clone(), ..state }
}

/// Ends the record of unfinished work. An ignored input was not sent, so it stays on record if it is in doubt or has
/// changed, for the day when the program manages it again.
fn finished(comparison: &Comparison, mut state: State) -> State {
    state.private.unfinished = None;
    for field in comparison.spec.inputs.iter().filter(|field| comparison.ignores(field)) {
        if field.bare_value(&state.outputs) != field.bare_value(&comparison.state.outputs) {
            let entry = Entry::Accepted(fingerprint(field, &state.outputs));
            state.unfinished().mark([field], entry);
        } else if let Some(entry) =
            comparison.state.entry(field).filter(|it| !it.has_accepted(field, &comparison.inputs))
        {
            state.unfinished().mark([field], entry.clone());
        }
    }
    state
}

/// Once a write may have been sent, the error has to carry state: on a plain error the engine keeps the old one.
fn failed(
    comparison: &Comparison,
    write: &Write,
    sent: &[&Field],
    expected: &Properties,
    Failure { error, aftermath }: Failure<Object>,
) -> FailedStep {
    let Comparison { spec, state: old, .. } = comparison;
    let state_of = |object: &Object| {
        let mut state = conversion::to_state(spec, write.context, object, expected).ok()?;
        state.private.unfinished.clone_from(&old.private.unfinished);
        Some(keeping_unsent(comparison, sent, expected, state))
    };
    let state = match &aftermath {
        Aftermath::Seen(object) | Aftermath::Assumed(object) => match (state_of(object), &aftermath) {
            (Some(mut state), Aftermath::Seen(_)) => {
                state.unfinished().accept(sent.iter().copied(), &comparison.inputs);
                write.record_failures(object, &mut state);
                state
            }
            (state, _) => {
                let mut state = state.unwrap_or_else(|| old.clone());
                let in_doubt = sent.iter().copied().chain(spec.local_inputs()).chain(spec.id_output());
                state.unfinished().mark(in_doubt, Entry::Unknown);
                state
            }
        },
        Aftermath::Unknown | Aftermath::NameTaken(_) if !write.context.call.writes.were_sent() => return error.into(),
        Aftermath::Unknown | Aftermath::NameTaken(_) => {
            let mut state = old.clone();
            state.unfinished().mark(sent.iter().copied(), Entry::Unknown);
            state
        }
    };
    FailedStep { error, partial: Some(conversion::to_partial(spec, state)) }
}
