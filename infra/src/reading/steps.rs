//! Turns the engine's steps into ours. The text, JSON and Markdown output are all made from this list.

use std::collections::{BTreeMap, HashMap};

use agentcloud_protocol::split_urn;
use serde::{Deserialize, Serialize};

use super::changes::{self, Change, appearing, disappearing, updated};
use super::event_log::{EngineStep, Op};
use super::events::Events;
use super::schema::{BINDING, DEPLOYMENT, RULE};
use super::state::{Resource, STACK};

const OBJECT_STAYS: &str = "the object stays on the platform";
const IN_THE_STACK_ONLY: &str = "in the stack only";

/// In display order, most dangerous first. The last four are used by `drift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// A kind of step that this command does not know.
    Unknown,
    Delete,
    Replace,
    /// The resource goes back to an object that it had replaced.
    TakeBack,
    Update,
    Create,
    Import,
    /// The resource leaves the stack, and the platform loses nothing.
    Forget,
    Deleted,
    Changed,
    Added,
    /// Its last create or update failed, and nobody has changed it since.
    Unfinished,
}

/// The parts of a plan, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Losses,
    Grants,
    Others,
}

/// A description of the access that a step grants or revokes.
#[derive(Clone, Deserialize, Serialize)]
pub struct Access {
    pub granted: bool,
    pub text: String,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub action: Action,
    pub r#type: String,
    /// The resource's name, or the object's ID if it is outside the stack.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub urn: Option<String>,
    /// The name of the component or resource that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    pub changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub access: Vec<Access>,
    /// The resource before the step. `old` and `new` are not stored in a saved plan.
    #[serde(skip)]
    pub old: Option<Resource>,
    #[serde(skip)]
    pub new: Option<Resource>,
}

impl Step {
    pub(super) fn new(action: Action, resource: &Resource, changes: Vec<Change>) -> Self {
        let (parent_type, parent) = split_urn(&resource.parent);
        let parent = (!parent.is_empty() && parent_type != STACK).then(|| parent.to_owned());
        let goes = matches!(action, Action::Delete | Action::Forget | Action::Deleted);
        Self {
            action,
            r#type: resource.r#type.clone(),
            name: resource.name().to_owned(),
            urn: Some(resource.urn.clone()),
            parent,
            note: None,
            changes,
            access: Vec::new(),
            old: goes.then(|| resource.clone()),
            new: (!goes).then(|| resource.clone()),
        }
    }

    pub(super) fn with_old(self, old: Option<&Resource>) -> Self {
        Self { old: old.cloned(), ..self }
    }

    /// A step for an object outside the stack that is attached to the stack's resource `parent`.
    pub fn outside(action: Action, object: &Resource, parent: &str, project: &str) -> Self {
        let changes = if action == Action::Delete { disappearing(object, project) } else { appearing(object, project) };
        Self { urn: None, parent: Some(parent.into()), ..Self::new(action, object, changes) }
    }

    pub fn noting(self, note: Option<impl Into<String>>) -> Self {
        Self { note: note.map(Into::into).or(self.note), ..self }
    }

    /// Whether the step may destroy an object. Replacing a deployment does not: it only deploys another version.
    pub fn is_loss(&self) -> bool {
        matches!(self.action, Action::Unknown | Action::Delete | Action::Deleted)
            || (self.action == Action::Replace && self.r#type != DEPLOYMENT)
    }

    pub fn is_grant(&self) -> bool {
        [RULE, BINDING].contains(&self.r#type.as_str())
    }

    pub fn section(&self) -> Section {
        match () {
            _ if self.is_grant() => Section::Grants,
            _ if self.is_loss() => Section::Losses,
            _ => Section::Others,
        }
    }

    fn changes_access(&self) -> bool {
        self.is_grant() && self.note.as_deref().is_none_or(|note| !note.starts_with(IN_THE_STACK_ONLY))
    }

    /// The rule or binding that the platform loses.
    pub fn revoked(&self) -> Option<&Resource> {
        let revokes = |old: &&Resource| match self.action {
            Action::Delete | Action::Replace => old.takes_its_object_along(),
            // An update with unchanged inputs only restores a grant that a failed update had lost.
            Action::Update => self.new.as_ref().is_some_and(|new| new.inputs != old.inputs),
            action => action == Action::Deleted,
        };
        self.old.as_ref().filter(|_| self.changes_access()).filter(revokes)
    }

    /// The rule or binding that the platform gains.
    pub fn granted(&self) -> Option<&Resource> {
        let grants = matches!(self.action, Action::Create | Action::Replace | Action::Update | Action::Added);
        self.new.as_ref().filter(|_| grants && self.changes_access())
    }
}

pub fn sort(steps: &mut [Step]) {
    steps.sort_by(|a, b| (a.action, &a.r#type, &a.name, &a.urn).cmp(&(b.action, &b.r#type, &b.name, &b.urn)));
}

fn forgetting(old: &Resource, project: &str, note: &str) -> Step {
    Step::new(Action::Forget, old, disappearing(old, project)).noting(Some(note))
}

/// `note` is used only if the object is really deleted.
fn deletion(old: &Resource, project: &str, note: Option<&str>) -> Step {
    match &old.kept_by {
        _ if old.takes_its_object_along() => Step::new(Action::Delete, old, disappearing(old, project)).noting(note),
        Some(keeper) => forgetting(old, project, &format!("{OBJECT_STAYS}, as {keeper} has it too")),
        None if old.was_never_created() => {
            forgetting(old, project, "its create was never confirmed, so nothing is deleted")
        }
        None if old.r#type == DEPLOYMENT => forgetting(old, project, "nothing is stopped or rolled back"),
        None if old.retain_on_delete => forgetting(old, project, &format!("{OBJECT_STAYS}, as it has retainOnDelete")),
        None => forgetting(old, project, "the object is deleted already"),
    }
}

fn creation(step: &EngineStep, new: &Resource, project: &str) -> Step {
    let (action, note) = match step.reuses_object {
        true if new.is_grant() => (Action::Create, Some(format!("{IN_THE_STACK_ONLY}; it is granted already"))),
        true => (Action::TakeBack, Some("the object that it had before still exists, and is used again".into())),
        false => (Action::Create, None),
    };
    Step::new(action, new, appearing(new, project)).noting(note)
}

/// The engine's steps that make up one replacement. After a failure, either half may be missing.
#[derive(Default)]
struct Replacement<'a> {
    arrival: Option<&'a EngineStep>,
    removed: Option<&'a Resource>,
    /// Inferred from the order of events: the engine emits `replace` between the two halves.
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
            _ if step.reuses_object && !new.is_grant() => removal("the one that is taken back takes its place")
                .into_iter()
                .chain([creation(step, new, project)])
                .collect(),
            _ if step.old.as_ref().is_some_and(Resource::was_never_created) => vec![creation(step, new, project)],
            (_, Some(old)) => {
                let note = match () {
                    _ if step.reuses_object && old.kept_by.is_some() => Some(IN_THE_STACK_ONLY),
                    _ if step.reuses_object => {
                        return vec![deletion(old, project, None), creation(step, new, project)];
                    }
                    _ if old.r#type == DEPLOYMENT => Some("a new deployment; nothing is deleted"),
                    _ if old.retain_on_delete || old.kept_by.is_some() => Some("the old object stays"),
                    _ => self.deletes_first.then_some("the old one is deleted first"),
                };
                vec![Step::new(Action::Replace, new, updated(step, old, new)).with_old(Some(old)).noting(note)]
            }
            (_, None) if step.reuses_object => vec![creation(step, new, project)],
            (_, None) if step.old.as_ref().is_some_and(|old| old.external) => vec![whole(Action::Create)],
            (_, None) => vec![whole(Action::Create).noting(Some(match self.deletes_first {
                true => "in place of one that is deleted already",
                false => "the old one is not deleted yet",
            }))],
        }
    }
}

/// Converts a step that is not part of a replacement. `None` if there is nothing to show.
fn of_single(step: &EngineStep, resource: &Resource, project: &str) -> Option<Step> {
    let held = step.old.as_ref().filter(|old| !old.external);
    match &step.op {
        Op::Create | Op::CreateReplacement => Some(creation(step, resource, project)),
        Op::Import | Op::ImportReplacement => Some(Step::new(Action::Import, resource, appearing(resource, project))),
        Op::Update => {
            let changes = step.old.as_ref().map(|old| updated(step, old, resource));
            let changes = changes.unwrap_or_else(|| appearing(resource, project));
            Some(Step::new(Action::Update, resource, changes).with_old(step.old.as_ref()))
        }
        Op::Same => {
            let changes = changes::of_options(held?, resource);
            (!changes.is_empty()).then(|| Step::new(Action::Update, resource, changes).noting(Some(IN_THE_STACK_ONLY)))
        }
        // Left over from an earlier replacement, and no object is deleted.
        Op::DeleteReplaced if !resource.takes_its_object_along() && !resource.pending_replacement => None,
        Op::Delete | Op::DeleteReplaced => Some(deletion(resource, project, None)),
        // The program now reads, with `get`, an object that it used to manage.
        Op::Read => Some(forgetting(held?, project, &format!("{OBJECT_STAYS}, and is now only read"))),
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
    let mut steps = Vec::new();
    let mut replacements = BTreeMap::<&String, Replacement>::new();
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
        (&step.urn, &step.op, step.old.as_ref().filter(|_| step.deletes()).map(|old| &old.id))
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

/// The engine's counts, corrected to match our steps. For example, the engine counts half a replacement as a whole one.
pub fn counts(events: &Events, steps: &[Step]) -> BTreeMap<String, u64> {
    let mut counts = events.summary.clone().unwrap_or_default();
    let of_the_stack = events.begun.iter().find(|step| step.r#type == STACK && step.op != Op::Refresh);
    for (op, actions) in [
        (Op::Create, &[Action::Create][..]),
        (Op::Import, &[Action::Import]),
        (Op::Replace, &[Action::Replace, Action::TakeBack]),
        (Op::Delete, &[Action::Delete, Action::Forget, Action::Deleted]),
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
