//! The one list of what changes, from which the text, the JSON and the Markdown are all made.

use std::collections::{BTreeMap, HashMap};

use agentcloud_protocol::split_urn;
use serde::{Deserialize, Serialize};

use super::changes::{self, Change, appearing, disappearing, updated};
use super::event_log::{EngineStep, Op};
use super::events::Events;
use super::schema::{BINDING, RULE};
use super::state::{Resource, STACK};
use super::values::has_hidden_part;

const OBJECT_STAYS: &str = "from the stack only; the object stays";
const OBJECT_IS_GONE: &str = "from the stack only; the object is deleted already";

/// In the order in which a reviewer should meet them. The last three were done outside Pulumi.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// A kind of step that this command does not know.
    Unknown,
    Delete,
    Replace,
    Update,
    Create,
    Import,
    Deleted,
    Changed,
    Added,
}

#[derive(Clone, Deserialize, Serialize)]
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
    pub note: Option<String>,
    pub changes: Vec<Change>,
}

impl Step {
    fn new(action: Action, resource: &Resource, changes: Vec<Change>) -> Self {
        let (parent_type, parent) = split_urn(&resource.parent);
        let parent = (!parent.is_empty() && parent_type != STACK).then(|| parent.to_owned());
        let (r#type, name, urn) = (resource.r#type.clone(), resource.name().to_owned(), Some(resource.urn.clone()));
        Self { action, r#type, name, urn, parent, note: None, changes }
    }

    /// For an object that the stack does not hold, on the stack's resource `parent`.
    pub fn outside(action: Action, object: &Resource, parent: &str, project: &str) -> Self {
        let changes = if action == Action::Delete { disappearing(object, project) } else { appearing(object, project) };
        Self { urn: None, parent: Some(parent.into()), ..Self::new(action, object, changes) }
    }

    pub fn noting(self, note: Option<impl Into<String>>) -> Self {
        Self { note: note.map(Into::into).or(self.note), ..self }
    }

    pub fn is_loss(&self) -> bool {
        matches!(self.action, Action::Unknown | Action::Delete | Action::Replace | Action::Deleted)
    }

    pub fn is_grant(&self) -> bool {
        [RULE, BINDING].contains(&self.r#type.as_str())
    }
}

pub fn sort(steps: &mut [Step]) {
    steps.sort_by(|a, b| (a.action, &a.r#type, &a.name, &a.urn).cmp(&(b.action, &b.r#type, &b.name, &b.urn)));
}

fn deletion(old: &Resource, project: &str, note: Option<&str>) -> Step {
    let note = if old.retain_on_delete { Some(OBJECT_STAYS) } else { note };
    Step::new(Action::Delete, old, disappearing(old, project)).noting(note)
}

/// The engine's steps that make up one replacement. After a failure, either half may be missing.
#[derive(Default)]
struct Replacement<'a> {
    arrival: Option<&'a EngineStep>,
    removed: Option<&'a Resource>,
    /// The engine marks a replacement after its first half.
    deletes_first: bool,
}

impl Replacement<'_> {
    fn steps(&self, project: &str) -> Vec<Step> {
        let removal = |note| self.removed.map(|old| deletion(old, project, Some(note)));
        let Some((step, new)) = self.arrival.and_then(|step| Some((step, step.new.as_ref()?))) else {
            return Vec::from_iter(removal("its replacement was not created"));
        };
        let whole = |action| Step::new(action, new, appearing(new, project));
        match (&step.op, self.removed) {
            (Op::ImportReplacement, _) => {
                removal("an imported one takes its place").into_iter().chain([whole(Action::Import)]).collect()
            }
            (Op::ReadReplacement, _) => Vec::from_iter(removal("the program now reads another in its place")),
            (_, Some(old)) => {
                let deleted_first = self.deletes_first.then_some("the old one is deleted first");
                let note = if old.retain_on_delete { Some("the old object stays") } else { deleted_first };
                vec![Step::new(Action::Replace, new, updated(step, old, new)).noting(note)]
            }
            (_, None) if step.old.as_ref().is_some_and(|old| old.external) => vec![whole(Action::Create)],
            (_, None) => vec![whole(Action::Create).noting(Some(match self.deletes_first {
                true => "in place of one that is deleted already",
                false => "the old one is not deleted yet",
            }))],
        }
    }
}

/// What a step that is no part of a replacement means. `None` if it changes nothing that the stack holds.
fn of_single(step: &EngineStep, resource: &Resource, project: &str) -> Option<Step> {
    let held = step.old.as_ref().filter(|old| !old.external);
    match &step.op {
        Op::Create | Op::CreateReplacement => Some(Step::new(Action::Create, resource, appearing(resource, project))),
        Op::Import | Op::ImportReplacement => Some(Step::new(Action::Import, resource, appearing(resource, project))),
        Op::Update => {
            let changes = step.old.as_ref().map(|old| updated(step, old, resource));
            Some(Step::new(Action::Update, resource, changes.unwrap_or_else(|| appearing(resource, project))))
        }
        Op::Same => {
            let changes = changes::of_options(held?, resource);
            (!changes.is_empty())
                .then(|| Step::new(Action::Update, resource, changes).noting(Some("in the stack only")))
        }
        Op::Delete | Op::DeleteReplaced => {
            Some(deletion(resource, project, resource.pending_replacement.then_some(OBJECT_IS_GONE)))
        }
        // The program now only reads what the stack held.
        Op::Read => Some(deletion(held?, project, Some(OBJECT_STAYS))),
        Op::Replace
        | Op::ReadReplacement
        | Op::Discard
        | Op::DiscardReplaced
        | Op::Refresh
        | Op::RemovePendingReplace
        | Op::Diff
        | Op::ExtendParameterize => None,
        Op::Unknown(name) => {
            Some(Step::new(Action::Unknown, resource, Vec::new()).noting(Some(format!("Pulumi calls it {name}"))))
        }
    }
}

fn of_operation<'a>(engine_steps: impl IntoIterator<Item = &'a EngineStep>, all: &Events, project: &str) -> Vec<Step> {
    // With an alias, the old half has another URN than the new one.
    let markers = all.begun.iter().filter(|step| step.op == Op::Replace);
    let successors: HashMap<_, _> =
        markers.filter_map(|step| step.old.as_ref().map(|old| ((&old.urn, &old.id), &step.urn))).collect();
    let (mut steps, mut replacements) = (Vec::new(), BTreeMap::<&String, Replacement>::new());
    for step in engine_steps {
        let Some(resource) = step.resource().filter(|resource| resource.is_declared()) else { continue };
        match (&step.op, successors.get(&(&resource.urn, &resource.id))) {
            (Op::CreateReplacement | Op::ImportReplacement | Op::ReadReplacement, _) => {
                replacements.entry(&step.urn).or_default().arrival = Some(step);
            }
            (Op::Replace, _) => {
                let replacement = replacements.entry(&step.urn).or_default();
                replacement.deletes_first = replacement.arrival.is_none();
            }
            (Op::DeleteReplaced, Some(successor)) => {
                replacements.entry(successor).or_default().removed = Some(resource)
            }
            _ => steps.extend(of_single(step, resource, project)),
        }
    }
    steps.extend(replacements.values().flat_map(|replacement| replacement.steps(project)));
    sort(&mut steps);
    steps
}

/// What a preview would do.
pub fn planned(events: &Events, project: &str) -> Vec<Step> {
    of_operation(&events.begun, events, project)
}

/// The engine's steps that an update has carried out.
pub fn carried_out(events: &Events) -> Vec<&EngineStep> {
    // One URN can have several deletes, each of another object.
    fn key(step: &EngineStep) -> (&String, &Op, Option<&String>) {
        (&step.urn, &step.op, step.deleted_object().map(|old| &old.id))
    }
    let finished: HashMap<_, _> = events.finished.iter().map(|step| (key(step), step)).collect();
    let outcome = |step| {
        // A component has no work of its own, and so may get no event for its end.
        let needs_no_end = !events.failed || EngineStep::resource(step).is_some_and(|resource| !resource.custom);
        finished.get(&key(step)).copied().or(needs_no_end.then_some(step))
    };
    events.begun.iter().filter(|_| !events.only_previewed).filter_map(outcome).collect()
}

/// What an update did, up to any failure.
pub fn done(events: &Events, project: &str) -> Vec<Step> {
    of_operation(carried_out(events), events, project)
}

/// The steps that an update began and that failed. Each may have done a part of its work.
pub fn failed(events: &Events, project: &str) -> Vec<Step> {
    let steps = events.failed_steps.iter().filter_map(|step| of_single(step, step.resource()?, project));
    let mut steps: Vec<Step> = steps.collect();
    sort(&mut steps);
    steps
}

/// What a refresh found. What the program only reads is someone else's to change.
pub fn drifted(events: &Events, project: &str) -> Vec<Step> {
    let drift = |step: &EngineStep| {
        let old = step.old.as_ref().filter(|old| !old.external)?;
        match step.new.as_ref().filter(|_| step.op != Op::Delete) {
            None => Some(Step::new(Action::Deleted, old, disappearing(old, project))),
            Some(new) if step.op == Op::Update || !step.detailed_diff.is_empty() => {
                let changes = changes::changed(step, old, new, |property| new.outputs.get(property).cloned());
                let is_as_before =
                    |change: &Change| change.old == change.new && !change.old.as_ref().is_some_and(has_hidden_part);
                let note = changes.iter().all(is_as_before).then_some("or its last update did not finish");
                Some(Step::new(Action::Changed, old, changes).noting(note))
            }
            Some(_) => None,
        }
    };
    let mut steps: Vec<Step> = events.finished.iter().filter_map(drift).collect();
    sort(&mut steps);
    steps
}

/// The engine's counts, set right by the steps: it calls half a replacement a replacement, for one.
pub fn counts(events: &Events, steps: &[Step]) -> BTreeMap<String, u64> {
    let mut counts = events.summary.clone().unwrap_or_default();
    let of_the_stack = events.begun.iter().find(|step| step.r#type == STACK && step.op != Op::Refresh);
    for (op, actions) in [
        (Op::Create, &[Action::Create][..]),
        (Op::Import, &[Action::Import]),
        (Op::Replace, &[Action::Replace]),
        (Op::Delete, &[Action::Delete, Action::Deleted]),
    ] {
        let own = steps.iter().filter(|step| step.urn.is_some() && actions.contains(&step.action)).count();
        let with_stack = counts.contains_key(&op.name()) && of_the_stack.is_some_and(|step| step.op == op);
        match own as u64 + u64::from(with_stack) {
            0 => counts.remove(&op.name()),
            count => counts.insert(op.name(), count),
        };
    }
    counts
}
