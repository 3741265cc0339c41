//! Diff: what would change, and whether that replaces. It sends no request.

use std::sync::atomic::Ordering;

use agentcloud_api::Result;

use super::naming::AUTO_NAMED;
use super::replaced::{self, ReplacedObject};
use super::{ChangeKind, Comparison, Sides, answers, holders, state, unconfirmed};
use crate::model::{ApiAccess, Field, LeftOut, Managed, Operation, Predecessor, Spec, Target, Value};

pub struct Change {
    pub property: String,
    pub kind: ChangeKind,
    pub replaces: bool,
}

impl Change {
    pub(super) fn update(property: &str) -> Self {
        Self { property: property.to_owned(), kind: ChangeKind::Update, replaces: false }
    }

    fn of(field: &Field, kind: ChangeKind) -> Self {
        Self { property: field.name.clone(), kind, replaces: field.replaces() }
    }
}

#[derive(Default)]
pub struct Diff {
    pub changes: Vec<Change>,
    /// Set even if no change replaces, since `replaceOnChanges` can turn an update into a replacement.
    pub deletes_first: bool,
}

pub async fn diff(resource: &dyn Managed, operation: &Operation, id: &str, sides: Sides) -> Result<Diff> {
    let (spec, comparison) = (resource.spec(), &Comparison::new(resource, operation, sides)?);
    let (follows_check, was_imported) =
        operation.remember(|memory| (std::mem::take(&mut memory.awaits_diff), memory.was_imported));
    if !follows_check && comparison.inputs.values().any(Value::has_unknown) {
        return Ok(diff_for_dependent(spec, comparison));
    }

    // Older engines fail an import on any diff, so inputs that cannot be read wait for the next update.
    let must_be_same = was_imported && !operation.run.updates_after_import.load(Ordering::Relaxed);
    let is_new =
        |field: &Field| comparison.inputs.contains_key(&field.name) && !comparison.old_inputs.contains_key(&field.name);
    let mut changes = Vec::new();
    for field in spec.inputs.iter().chain([Field::project_id()]) {
        match comparison.change_of(field) {
            Some(_) if must_be_same && !field.is_readable() => {}
            Some(kind) => changes.push(Change::of(field, kind)),
            // Only an update gets the triggers of an imported resource into state. It sends nothing.
            None if was_imported && !must_be_same && field.api_access == ApiAccess::Local && is_new(field) => {
                changes.push(Change::of(field, ChangeKind::Add));
            }
            None if comparison.became_secret(field) && !must_be_same => changes.push(Change::update(&field.name)),
            None if !follows_check || comparison.ignores(field) || comparison.ignores_part_of(field) => {}
            None => answers::warn_unless_respelled(field, operation, &comparison.inputs, &comparison.state),
        }
    }

    let keeps_its_name = spec.has_identity()
        && spec.identity().chain([Field::project_id()]).all(|field| comparison.change_of(field).is_none())
        && comparison.inputs.get(AUTO_NAMED) != Some(&Value::Bool(true));
    let mut deletes_first = spec.always_deletes_first || keeps_its_name;
    let unfinished = comparison.unfinished(resource, operation).await?;
    if unconfirmed::is_unconfirmed(id) {
        // Only a create can replace the provisional ID. It adopts the object if one exists, so nothing is lost.
        changes.extend(spec.id_output().map(|field| Change { replaces: true, ..Change::update(&field.name) }));
        deletes_first = false;
        operation.remember(|memory| memory.was_warned_of_replacement = true);
    } else if changes.iter().any(|change| change.replaces) {
        warn_of_replacement(spec, operation);
        spec.delete_first_warning.filter(|_| deletes_first).inspect(|warning| operation.warn(*warning));
    } else if !must_be_same {
        let is_named = |property: &&str| changes.iter().any(|change| change.property == *property);
        changes.extend(unfinished.filter(|property| !is_named(property)).map(Change::update));
        if follows_check && !was_imported && !changes.is_empty() {
            resource.announce_update(operation, &comparison.state);
        }
    }

    if follows_check {
        // A grant that changes no longer holds its old value, which may then be deleted.
        if !spec.is_grant() || changes.is_empty() {
            holders::hold(spec, operation, state::live_id(spec, id, &comparison.state), &comparison.state).await?;
        }
        if changes.is_empty() {
            holders::settle(spec, operation, id, &comparison.state, comparison);
        }
        // With no change there can be no replacement, and digests of large inputs take time.
        let predecessor = (!changes.is_empty()).then(|| predecessor(spec, id, comparison, unfinished.is_none()));
        let earlier = replaced::before(id, &comparison.old_inputs);
        operation.remember(|memory| memory.predecessor = Predecessor { earlier, ..predecessor.unwrap_or_default() });
    }
    Ok(Diff { changes, deletes_first })
}

/// The Diff that the engine sends, with unknown inputs, to each dependent of a delete-first replacement. A dependent
/// that reports a replacement is deleted at once, so only one that refers to the other on the platform does.
fn diff_for_dependent(spec: &Spec, comparison: &Comparison) -> Diff {
    let refers = |field: &Field| {
        matches!(field.target(), Some(Target::ImageVersion)) || field.target_type(&comparison.state).is_some()
    };
    let is_unknown = |field: &Field| comparison.inputs.get(&field.name).is_some_and(Value::has_unknown);
    let references = spec.inputs.iter().filter(|field| field.replaces() && refers(field) && is_unknown(field));
    let changes = references.filter_map(|field| Some(Change::of(field, comparison.change_of(field)?))).collect();
    Diff { changes, deletes_first: false }
}

fn predecessor(spec: &Spec, id: &str, comparison: &Comparison, is_at_rest: bool) -> Predecessor {
    let name = spec.inputs.iter().find(|field| field.left_out == LeftOut::Generated);
    let name =
        name.filter(|_| unconfirmed::is_unconfirmed(id)).and_then(|field| comparison.old_inputs.get(&field.name));
    // The triggers of one service's deployment say nothing of what another service has.
    let moves = comparison.changed(spec).any(|field| matches!(field.target(), Some(Target::Resource(_))));
    Predecessor {
        own: ReplacedObject::entry(spec, id, comparison, is_at_rest && !unconfirmed::is_unconfirmed(id)),
        name: name.cloned(),
        is_unfinished: !is_at_rest || unconfirmed::is_unconfirmed(id),
        triggers: (!moves).then(|| comparison.triggers(spec)),
        ..Predecessor::default()
    }
}

pub(super) fn warn_of_replacement(spec: &Spec, operation: &Operation) {
    if let Some(warning) = spec.replace_warning
        && !operation.remember(|memory| std::mem::replace(&mut memory.was_warned_of_replacement, true))
    {
        operation.warn(warning);
    }
}
