//! The properties that a step changes, with values that are safe to show.

use std::collections::{BTreeMap, BTreeSet};

use agentcloud_protocol::{Id, PLACEHOLDER, is_internal};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::event_log::EngineStep;
use super::events::Events;
use super::state::Resource;
use super::values::{HIDDEN, UNKNOWN, has_masked_text, is_secret, redacted, redacted_like};

/// One property's change, with secrets redacted. `None` means that the property is not set.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub property: String,
    pub old: Option<Value>,
    pub new: Option<Value>,
    pub replaces: bool,
    /// The name of the object whose ID the old value is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_name: Option<String>,
    /// The changed keys of a map with secret values, where both sides would otherwise look the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<String>,
}

/// Whether two values are the same, apart from the line ends of a text and the space at either end of it.
pub fn is_same_but_for_spacing(a: &Value, b: &Value) -> bool {
    a == b || a.as_str().zip(b.as_str()).is_some_and(|(a, b)| a.trim().lines().eq(b.trim().lines()))
}

/// The property that a path such as `triggers.commit`, `command[0]` or `["a.b"].c` starts with.
fn first_property(path: &str) -> &str {
    match path.strip_prefix("[\"") {
        Some(quoted) => quoted.split("\"]").next().unwrap_or(quoted),
        None => path.trim_start_matches('[').split(['.', '[', ']']).next().unwrap_or(path),
    }
}

/// The option `hideDiffs` hides the whole of each property that one of its paths leads into.
fn unless_hidden(resource: &Resource, property: &str, value: Value) -> Value {
    let is_hidden = resource.hide_diffs.iter().any(|path| ["*", property].contains(&first_property(path)));
    if is_hidden { HIDDEN.into() } else { value }
}

/// The changes for a create: all inputs, except a `projectId` that equals the stack's.
pub fn appearing(resource: &Resource, project: &str) -> Vec<Change> {
    let shown = resource
        .inputs
        .iter()
        .filter(|(name, value)| !(is_internal(name) || (*name == "projectId" && *value == project)));
    let change = |(name, value): (&String, &Value)| {
        let new = Some(unless_hidden(resource, name, redacted(value)));
        Change { property: name.clone(), new, ..Change::default() }
    };
    shown.map(change).collect()
}

pub fn disappearing(resource: &Resource, project: &str) -> Vec<Change> {
    appearing(resource, project).into_iter().map(|change| Change { old: change.new, new: None, ..change }).collect()
}

/// Each property that differs, and whether that replaces the resource.
fn differing<'a>(step: &'a EngineStep, old: &'a Resource, new: &'a Resource) -> BTreeMap<&'a str, bool> {
    let mut properties = BTreeMap::<&str, bool>::new();
    let detailed = step.detailed_diff.iter().map(|(path, diff)| (path, diff.diff_kind.ends_with("-replace")));
    let plain = step.diffs.iter().map(|name| (name, false)).chain(step.replaced_by.iter().map(|name| (name, true)));
    // The engine gives no diff for a resource that is replaced because another one is.
    let has_no_diff = step.detailed_diff.is_empty() && step.diffs.is_empty();
    let names = old.inputs.keys().chain(new.inputs.keys());
    let compared = names.filter(|name| has_no_diff && old.inputs.get(*name) != new.inputs.get(*name));
    for (path, replaces) in detailed.chain(plain).chain(compared.map(|name| (name, false))) {
        *properties.entry(first_property(path)).or_default() |= replaces;
    }
    // With --replace, the engine names `id` as the cause, which is no property.
    properties.retain(|name, _| !is_internal(name) && *name != "id");
    properties
}

/// The properties that a step changes. Old values come from the outputs, which show what the platform last had.
pub fn changed(
    step: &EngineStep,
    old: &Resource,
    new: &Resource,
    new_value: impl Fn(&str) -> Option<Value>,
) -> Vec<Change> {
    let change = |(property, replaces): (&str, bool)| {
        let versions = [&old.outputs, &old.inputs, &new.outputs, &new.inputs].map(|values| values.get(property));
        let shown = |value: &Value| {
            unless_hidden(new, property, redacted_like(value, &versions.into_iter().flatten().collect::<Vec<_>>()))
        };
        let mut change = Change { property: property.into(), replaces, ..Change::default() };
        change.old = versions[0].or(versions[1]).map(shown);
        change.new = new_value(property).as_ref().map(shown);
        // A map that is secret as a whole has secret keys too.
        let has_plain_keys = [old, new].iter().all(|side| !side.inputs.get(property).is_some_and(is_secret));
        if has_plain_keys && change.old.iter().chain(&change.new).any(has_masked_text) {
            let prefix = format!("{property}[\"");
            let keys = step.detailed_diff.keys().filter_map(|path| path.strip_prefix(&prefix)?.strip_suffix("\"]"));
            change.keys = keys.map(str::to_owned).collect();
        }
        change
    };
    differing(step, old, new).into_iter().map(change).collect()
}

pub fn updated(step: &EngineStep, old: &Resource, new: &Resource) -> Vec<Change> {
    let mut changes = changed(step, old, new, |property| {
        // Unfinished work shows as a change of an output, such as `status`.
        let is_removed = old.inputs.contains_key(property)
            || step.detailed_diff.get(property).is_some_and(|diff| diff.diff_kind.starts_with("delete"));
        let outcome = (!is_removed).then(|| new.outputs.get(property).cloned().unwrap_or(UNKNOWN.into()));
        new.inputs.get(property).cloned().or(outcome)
    });
    // If the platform only trimmed the old text, show it as the program wrote it. Otherwise the diff has false changes.
    for change in &mut changes {
        let written = old.inputs.get(&change.property);
        if let Some((shown, written)) = change.old.as_mut().zip(written).filter(|(a, b)| is_same_but_for_spacing(a, b))
        {
            shown.clone_from(written);
        }
    }
    changes.extend(of_options(old, new));
    changes
}

/// The options that decide whether a later update may delete the object.
pub const OPTIONS: [&str; 2] = ["protect", "retainOnDelete"];

pub fn of_options(old: &Resource, new: &Resource) -> Vec<Change> {
    let options = OPTIONS.into_iter().zip([(old.protect, new.protect), (old.retain_on_delete, new.retain_on_delete)]);
    let change = |(option, (old, new)): (&str, (bool, bool))| {
        (old != new).then(|| Change {
            property: option.into(),
            old: Some(old.into()),
            new: Some(new.into()),
            ..Change::default()
        })
    };
    options.filter_map(change).collect()
}

/// The stack's outputs that a preview would change. Events do not tell whether a secret one does.
pub fn of_outputs(events: &Events) -> Vec<Change> {
    let Some(stack) = events.of_the_stack() else { return Vec::new() };
    let [old, new] = [&stack.old, &stack.new].map(|side| side.as_ref().map(|stack| &stack.outputs));
    let names: BTreeSet<&String> = old.into_iter().chain(new).flat_map(|outputs| outputs.keys()).collect();
    let change = |name: &String| {
        let versions = [old, new].map(|outputs| outputs?.get(name));
        let [old, new] = versions.map(|value| match value? {
            Value::String(id) if Id::split(id).is_some_and(|id| id.bare == PLACEHOLDER) => Some(UNKNOWN.into()),
            value => Some(redacted_like(value, &versions.into_iter().flatten().collect::<Vec<_>>())),
        });
        (old != new).then(|| Change { property: name.clone(), old, new, ..Change::default() })
    };
    names.into_iter().filter_map(change).collect()
}
