//! What has to happen to one resource. Diff shows the plan and Update sends its changes, so the two cannot disagree.

use super::comparison::{Comparison, Import};
use crate::model::{ApiAccess, Entry, Field, PrivateState, Properties, Spec, Target, Triggers, Value};

pub enum Plan {
    Nothing,
    /// `resume` names a property whose work is unfinished, such as a build that has failed.
    Update {
        changes: Vec<FieldChange>,
        resume: Option<&'static str>,
    },
    Replace {
        changes: Vec<FieldChange>,
        delete_first: bool,
    },
}

pub struct FieldChange {
    pub field: &'static Field,
    pub kind: ChangeKind,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Add,
    Update,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Send,
    Replace,
    /// The platform has the value already, and only state changes.
    Record,
}

pub fn plan(comparison: &Comparison) -> Plan {
    let fields = comparison.spec.inputs.iter().chain([Field::project_id()]);
    let changes: Vec<FieldChange> = fields.filter_map(|field| change_of(comparison, field)).collect();
    if changes.iter().any(|change| change.action == Action::Replace) {
        return Plan::Replace { changes, delete_first: deletes_first(comparison) };
    }
    match unfinished_work(comparison) {
        None if changes.is_empty() => Plan::Nothing,
        resume => Plan::Update { changes, resume },
    }
}

/// Whether a replacement has to delete first, as it does where the new object needs the old one's name.
pub fn deletes_first(comparison: &Comparison) -> bool {
    let spec = comparison.spec;
    let keeps_its_name = spec.identity().next().is_some()
        && spec.identity().chain([Field::project_id()]).all(|field| difference(comparison, field).is_none())
        && !PrivateState::of(&comparison.inputs).is_auto_named;
    spec.always_deletes_first || keeps_its_name
}

/// The property that shows work left to do, whether or not an input has changed.
pub fn unfinished_work(comparison: &Comparison) -> Option<&'static str> {
    let Comparison { spec, state, .. } = comparison;
    let mut fields = spec.id_output().into_iter().chain(&spec.inputs);
    let recorded = fields.find(|field| state.entry(field).is_some() && !comparison.ignores(field));
    let work = comparison.unfinished_output.or(recorded.map(|field| field.name.as_str()));
    work.filter(|_| comparison.import != Import::WithNoUpdate)
}

/// Whether the program's triggers are those that the build or deployment in state was started for.
pub fn triggers(comparison: &Comparison) -> Triggers {
    let is_moved =
        |field: &Field| matches!(field.target(), Some(Target::Resource(_))) && difference(comparison, field).is_some();
    // Ignore the old triggers when a deployment moves to another service.
    if comparison.spec.inputs.iter().any(is_moved) {
        return triggers_of_new_object(comparison.spec, &comparison.inputs);
    }
    let of = |field: &Field| match (difference(comparison, field), comparison.state.entry(field)) {
        (Some(_), _) => Triggers::Changed,
        (None, Some(_)) if comparison.manages(field) => Triggers::Pending,
        (None, _) => Triggers::Unchanged,
    };
    comparison.spec.local_inputs().map(of).max().unwrap_or_default()
}

/// With no earlier triggers to compare with, any triggers count as changed.
pub fn triggers_of_new_object(spec: &Spec, inputs: &Properties) -> Triggers {
    let has_triggers = spec.local_inputs().any(|field| inputs.contains_key(&field.name));
    if has_triggers { Triggers::Changed } else { Triggers::Unchanged }
}

fn change_of(comparison: &Comparison, field: &'static Field) -> Option<FieldChange> {
    let may_update = comparison.import != Import::WithNoUpdate;
    if let Some(kind) = difference(comparison, field) {
        let action = if field.replaces() { Action::Replace } else { Action::Send };
        // An import cannot read a write-only value, so on an older engine that waits for the next update.
        return (may_update || field.is_readable()).then_some(FieldChange { field, kind, action });
    }
    let input = comparison.inputs.get(&field.name).filter(|_| may_update)?;
    let kind = match comparison.state.outputs.get(&field.name) {
        // Nothing but an update replaces the plain copy of a value that has become secret.
        Some(output) if !output.hides_as_much_as(input) => ChangeKind::Update,
        None if is_imported_trigger(comparison, field) => ChangeKind::Add,
        _ => return None,
    };
    Some(FieldChange { field, kind, action: Action::Record })
}

/// An imported object is assumed to be up to date with the program's triggers.
fn is_imported_trigger(comparison: &Comparison, field: &Field) -> bool {
    comparison.import != Import::No && field.api_access == ApiAccess::Local
}

/// How the platform has to change for this field, if at all.
fn difference(comparison: &Comparison, field: &Field) -> Option<ChangeKind> {
    let output = field.bare_value(&comparison.state.outputs);
    let input = field.bare_value(&comparison.inputs);
    let is_as_before = || !comparison.old_inputs.is_empty() && input == field.bare_value(&comparison.old_inputs);
    let is_applied = match (comparison.state.entry(field), field.api_access) {
        _ if is_imported_trigger(comparison, field) => true,
        _ if input.as_ref().is_some_and(Value::has_unknown) => false,
        (Some(Entry::Unknown | Entry::NotTaken), _) => false,
        _ if output == input => true,
        (Some(entry), _) => entry.has_accepted(field, &comparison.inputs),
        // The output is the platform's form of this same input.
        (None, ApiAccess::Readable) => is_as_before(),
        // An import on an older engine leaves triggers out of the outputs.
        (None, ApiAccess::Local) => is_as_before() && output.is_none(),
        (None, ApiAccess::WriteOnly) => false,
    };
    match (output, input) {
        _ if is_applied || !comparison.manages(field) => None,
        (_, None) => Some(ChangeKind::Delete),
        (None, _) => Some(ChangeKind::Add),
        _ => Some(ChangeKind::Update),
    }
}

/// The outputs once these changes are made, before the platform has had its say.
pub fn outputs_after(comparison: &Comparison, changes: &[FieldChange]) -> Properties {
    let Comparison { spec, state, inputs, .. } = comparison;
    let mut outputs = state.outputs.clone();
    for field in &spec.inputs {
        let input = inputs.get(&field.name);
        let is_sent = changes.iter().any(|change| change.field.key == field.key && change.action == Action::Send);
        let value = match outputs.remove(&field.name) {
            _ if is_sent || is_imported_trigger(comparison, field) => input.cloned(),
            _ if field.bare_value(&state.outputs) == field.bare_value(inputs) => input.cloned(),
            // The program no longer sets this write-only input, and a failed step has left its value unknown.
            _ if field.is_write_only() && state.entry(field).is_some() && input.is_none() => None,
            output => output.map(|output| output.with_secrets_of(input)),
        };
        outputs.extend(value.map(|value| (field.name.clone(), value)));
    }
    outputs
}
