//! The one list of what changes, from which the text, the JSON and the Markdown are all made.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use agentcloud_protocol::{Id, PLACEHOLDER, is_internal, split_urn};
use serde::Serialize;
use serde_json::Value;

use crate::reading::events::{EngineStep, Events, Op};
use crate::reading::state::{Resource, STACK};
use crate::reading::values::{UNKNOWN, has_secret, redacted, redacted_like};

/// In the order in which a reviewer should meet them. The last three were done outside Pulumi.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Delete,
    Replace,
    Update,
    Create,
    Import,
    Deleted,
    Changed,
    Added,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub action: Action,
    pub r#type: String,
    /// The name in the program, or the ID of what is in no program.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub urn: Option<String>,
    /// The name of the component or resource that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
    pub changes: Vec<Change>,
}

/// Its values are redacted. `None` is a property that is not set.
#[derive(Clone, Serialize)]
pub struct Change {
    pub property: String,
    pub old: Option<Value>,
    pub new: Option<Value>,
    pub replaces: bool,
}

impl Step {
    fn new(action: Action, resource: &Resource, changes: Vec<Change>) -> Self {
        let (parent_type, parent) = split_urn(&resource.parent);
        let parent = (!parent.is_empty() && parent_type != STACK).then(|| parent.to_owned());
        let (r#type, name, urn) = (resource.r#type.clone(), resource.name().to_owned(), Some(resource.urn.clone()));
        Self { action, r#type, name, urn, parent, note: None, changes }
    }

    /// An object that no program declares, on the stack's resource `parent`.
    pub fn added(object: &Resource, parent: &str, project: &str) -> Self {
        let step = Self::new(Action::Added, object, appearing(object, project));
        Self { urn: None, parent: Some(parent.into()), ..step }
    }
}

/// All inputs, but for the project that the whole stack is in.
fn appearing(resource: &Resource, project: &str) -> Vec<Change> {
    let shown = resource
        .inputs
        .iter()
        .filter(|(name, value)| !(is_internal(name) || (*name == "projectId" && *value == project)));
    shown
        .map(|(name, value)| Change { property: name.clone(), old: None, new: Some(redacted(value)), replaces: false })
        .collect()
}

fn disappearing(resource: &Resource, project: &str) -> Vec<Change> {
    appearing(resource, project).into_iter().map(|change| Change { old: change.new, new: None, ..change }).collect()
}

/// Each property that differs, and whether that replaces the resource.
fn differing<'a>(step: &'a EngineStep, old: &'a Resource, new: &'a Resource) -> BTreeMap<&'a str, bool> {
    let mut properties = BTreeMap::<&str, bool>::new();
    let detailed = step.detailed_diff.iter().map(|(path, diff)| (path, diff.diff_kind.ends_with("-replace")));
    let plain = step.diffs.iter().map(|name| (name, false)).chain(step.replaced_by.iter().map(|name| (name, true)));
    for (path, replaces) in detailed.chain(plain) {
        *properties.entry(path.split(['.', '[']).next().unwrap_or(path)).or_default() |= replaces;
    }
    if properties.is_empty() {
        let names = old.inputs.keys().chain(new.inputs.keys());
        properties.extend(
            names.filter(|name| old.inputs.get(*name) != new.inputs.get(*name)).map(|name| (name.as_str(), false)),
        );
    }
    properties.retain(|name, _| !is_internal(name));
    properties
}

/// The old value is the one that the platform was last seen to have.
fn changed(
    step: &EngineStep,
    old: &Resource,
    new: &Resource,
    new_value: impl Fn(&str) -> Option<Value>,
) -> Vec<Change> {
    let change = |(property, replaces): (&str, bool)| {
        let versions = [&old.outputs, &old.inputs, &new.outputs, &new.inputs].map(|values| values.get(property));
        let shown = |value: &Value| redacted_like(value, &versions.into_iter().flatten().collect::<Vec<_>>());
        let (old, new) = (versions[0].or(versions[1]).map(shown), new_value(property).as_ref().map(shown));
        Change { property: property.into(), old, new, replaces }
    };
    differing(step, old, new).into_iter().map(change).collect()
}

fn updated(step: &EngineStep, old: &Resource, new: &Resource) -> Vec<Change> {
    changed(step, old, new, |property| {
        // Unfinished work shows as a change of an output, such as `status`.
        let is_removed = old.inputs.contains_key(property)
            || step.detailed_diff.get(property).is_some_and(|diff| diff.diff_kind.starts_with("delete"));
        let outcome = (!is_removed).then(|| new.outputs.get(property).cloned().unwrap_or(UNKNOWN.into()));
        new.inputs.get(property).cloned().or(outcome)
    })
}

fn sorted(steps: impl Iterator<Item = Step>) -> Vec<Step> {
    let mut steps: Vec<Step> = steps.collect();
    steps.sort_by(|a, b| (a.action, &a.r#type, &a.name).cmp(&(b.action, &b.r#type, &b.name)));
    steps
}

fn of_operation(engine_steps: &[&EngineStep], project: &str) -> Vec<Step> {
    let replaced: HashSet<&str> =
        engine_steps.iter().filter(|step| step.op == Op::Replace).map(|step| step.urn.as_str()).collect();
    let mut deleted_so_far = HashSet::new();
    sorted(engine_steps.iter().filter_map(|step| {
        let resource = step.new.as_ref().or(step.old.as_ref()).filter(|resource| resource.is_declared())?;
        let retained = step.old.as_ref().is_some_and(|old| old.retain_on_delete);
        let (action, changes, note) = match (step.op, &step.old) {
            (Op::Create, _) => (Action::Create, appearing(resource, project), None),
            (Op::Import, _) => (Action::Import, appearing(resource, project), None),
            (Op::Update, Some(old)) => (Action::Update, updated(step, old, resource), None),
            (Op::Replace, Some(old)) => {
                let deletes_first = deleted_so_far.contains(&step.urn) && !retained;
                (Action::Replace, updated(step, old, resource), deletes_first.then_some("the old one is deleted first"))
            }
            (Op::DeleteReplaced, _) if replaced.contains(step.urn.as_str()) => {
                deleted_so_far.insert(&step.urn);
                return None;
            }
            // With no replacement beside it, it is left over from an update that failed.
            (Op::Delete | Op::DeleteReplaced, _) => (
                Action::Delete,
                disappearing(resource, project),
                retained.then_some("from the stack only; the object stays"),
            ),
            _ => return None,
        };
        Some(Step { note, ..Step::new(action, resource, changes) })
    }))
}

/// What a preview would do.
pub fn planned(events: &Events, project: &str) -> Vec<Step> {
    of_operation(&events.planned.iter().collect::<Vec<_>>(), project)
}

/// What an update did, up to any failure.
pub fn done(events: &Events, project: &str) -> Vec<Step> {
    // A refresh that finds a change ends as an update or a delete, but did not begin as one.
    let begun: HashSet<(&str, u8)> = events.planned.iter().map(|step| (step.urn.as_str(), step.op as u8)).collect();
    let finished = events.finished.iter().filter(|event| !event.planning).map(|event| &event.metadata);
    let mut seen = HashSet::new();
    let mut steps: Vec<_> = finished
        .rev()
        .filter(|step| {
            let key = (step.urn.as_str(), step.op as u8);
            begun.contains(&key) && seen.insert(key)
        })
        .collect();
    steps.reverse();
    of_operation(&steps, project)
}

/// What a refresh found.
pub fn drifted(events: &Events, project: &str) -> Vec<Step> {
    sorted(events.finished.iter().map(|event| &event.metadata).filter_map(|step| {
        let old = step.old.as_ref()?;
        match step.new.as_ref().filter(|_| step.op != Op::Delete) {
            None => Some(Step::new(Action::Deleted, old, disappearing(old, project))),
            Some(new) if step.op == Op::Update || !step.detailed_diff.is_empty() => {
                let changes = changed(step, old, new, |property| new.outputs.get(property).cloned());
                let is_as_before =
                    |change: &Change| change.old == change.new && !change.old.as_ref().is_some_and(has_secret);
                let note = changes.iter().all(is_as_before).then_some("or its last update did not finish");
                Some(Step { note, ..Step::new(Action::Changed, old, changes) })
            }
            Some(_) => None,
        }
    }))
}

/// The stack's outputs that a preview would change. Events do not tell whether a secret one does.
pub fn output_changes(events: &Events) -> Vec<Change> {
    let Some(stack) = events.of_the_stack() else { return Vec::new() };
    let [old, new] = [&stack.old, &stack.new].map(|side| side.as_ref().map(|stack| &stack.outputs));
    let names: BTreeSet<&String> = old.into_iter().chain(new).flat_map(|outputs| outputs.keys()).collect();
    let change = |name: &String| {
        let versions = [old, new].map(|outputs| outputs?.get(name));
        let [old, new] = versions.map(|value| match value? {
            Value::String(id) if Id::split(id).is_some_and(|id| id.bare == PLACEHOLDER) => Some(UNKNOWN.into()),
            value => Some(redacted_like(value, &versions.into_iter().flatten().collect::<Vec<_>>())),
        });
        (old != new).then(|| Change { property: name.clone(), old, new, replaces: false })
    };
    names.into_iter().filter_map(change).collect()
}
