//! Lays steps out in lines, each with its mark in the first column, as in a diff.

use std::collections::BTreeMap;

use serde_json::Value;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use crate::printing::console::visible;
use crate::reading::changes::{Change, OPTIONS};
use crate::reading::schema::{RULE, short_type};
use crate::reading::steps::{Access, Action, Step};
use crate::reading::values::{HIDDEN, SECRET, UNKNOWN, has_hidden_part};

/// If the old and new values together are longer than this, each gets its own line.
const LONGEST_PAIR: usize = 80;
const CONTEXT_LINES: usize = 3;

#[derive(Clone, Copy)]
pub enum Mark {
    None,
    Removed,
    Added,
    Changed,
    Replaced,
}

pub struct Line {
    pub mark: Mark,
    pub is_heading: bool,
    /// Includes the mark. Control characters are escaped.
    pub text: String,
}

impl Line {
    fn new(mark: Mark, depth: usize, text: &str) -> Self {
        let sign = match mark {
            Mark::None => ' ',
            Mark::Removed => '-',
            Mark::Added => '+',
            Mark::Changed => '~',
            Mark::Replaced => '!',
        };
        Self { mark, is_heading: depth == 0, text: format!("{sign} {}{}", "    ".repeat(depth), visible(text)) }
    }
}

/// An action's mark, its verb for a heading, and its phrase for the totals.
fn wording(action: Action) -> (Mark, &'static str, &'static str) {
    match action {
        Action::Unknown => (Mark::Replaced, "unknown step:", "of an unknown kind"),
        Action::Delete => (Mark::Removed, "delete", "to delete"),
        Action::Replace => (Mark::Replaced, "replace", "to replace"),
        Action::TakeBack => (Mark::Changed, "take back", "to take back"),
        Action::Update => (Mark::Changed, "update", "to update"),
        Action::Create => (Mark::Added, "create", "to create"),
        Action::Import => (Mark::Added, "import", "to import"),
        Action::Forget => (Mark::Changed, "forget", "to forget"),
        Action::Deleted => (Mark::Removed, "deleted outside:", "deleted outside"),
        Action::Changed => (Mark::Changed, "changed outside:", "changed outside"),
        Action::Added => (Mark::Added, "added outside:", "added outside"),
        Action::Unfinished => (Mark::Changed, "unfinished:", "unfinished"),
    }
}

pub fn verb(action: Action) -> &'static str {
    wording(action).1
}

/// Such as `1 to delete, 2 to create.`
pub fn totals(steps: &[Step]) -> Option<String> {
    let mut counts = BTreeMap::<Action, usize>::new();
    steps.iter().for_each(|step| *counts.entry(step.action).or_default() += 1);
    let counts: Vec<String> =
        counts.into_iter().map(|(action, count)| format!("{count} {}", wording(action).2)).collect();
    (!counts.is_empty()).then(|| format!("{}.", counts.join(", ")))
}

/// How much of a step is shown.
#[derive(Clone, Copy)]
pub enum Detail {
    Values,
    OneLine,
}

/// Shows the step of a rule or a binding as the access that it grants or revokes.
fn of_access(step: &Step, parent: &str) -> Vec<Line> {
    let noun = if step.r#type == RULE { "rule" } else { "binding" };
    let note = step.note.as_ref().map(|note| format!("; {note}")).unwrap_or_default();
    let is_drift = matches!(step.action, Action::Added | Action::Deleted);
    let verb = if is_drift { format!("{} ", verb(step.action)) } else { String::new() };
    let line = |(index, access): (usize, &Access)| {
        let mark = if access.granted { Mark::Added } else { Mark::Removed };
        let note = if index == 0 { note.as_str() } else { "" };
        Line::new(mark, 0, &format!("{verb}{} ({noun} {}{parent}{note})", access.text, step.name))
    };
    let options = step.changes.iter().filter(|change| OPTIONS.contains(&change.property.as_str()));
    step.access.iter().enumerate().map(line).chain(options.flat_map(|change| of_change(change, true))).collect()
}

pub fn of_step(step: &Step, detail: Detail) -> Vec<Line> {
    let (mark, verb, _) = wording(step.action);
    let parent = step.parent.as_ref().map(|parent| format!(" in {parent}")).unwrap_or_default();
    if !step.access.is_empty() {
        return of_access(step, &parent);
    }
    let subject = format!("{verb} {} {}{parent}", short_type(&step.r#type), step.name);
    let note = step.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
    if let Detail::OneLine = detail {
        let name = step.changes.iter().find(|change| ["name", "key"].contains(&change.property.as_str()));
        let name = name.map(|name| format!(", named {}", inline(name.old.as_ref().or(name.new.as_ref()))));
        return vec![Line::new(mark, 0, &format!("{subject}{}{note}", name.unwrap_or_default()))];
    }
    let heading = Line::new(mark, 0, &format!("{subject}{note}"));
    let is_comparison = matches!(step.action, Action::Replace | Action::Update | Action::Changed | Action::Unfinished);
    // A resource that only leaves the stack has no values that change.
    let changes = step.changes.iter().filter(|_| step.action != Action::Forget);
    [heading].into_iter().chain(changes.flat_map(|change| of_change(change, is_comparison))).collect()
}

pub fn of_outputs(changes: &[Change]) -> Vec<Line> {
    let heading = (!changes.is_empty()).then(|| Line::new(Mark::Changed, 0, "the stack's outputs"));
    heading.into_iter().chain(changes.iter().flat_map(|change| of_change(change, true))).collect()
}

pub fn inline(value: Option<&Value>) -> String {
    match value {
        None => "(not set)".into(),
        Some(Value::String(mark)) if [SECRET, UNKNOWN, HIDDEN].contains(&mark.as_str()) => mark.clone(),
        Some(value) => value.to_string(),
    }
}

fn is_multi_line(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.trim_end().contains('\n'))
}

fn block(value: Option<&Value>, as_text: bool) -> Vec<String> {
    let text = match value {
        None => return Vec::new(),
        Some(Value::String(text)) if as_text => text.clone(),
        Some(value @ Value::String(_)) => inline(Some(value)),
        Some(value) => format!("{value:#}"),
    };
    text.split('\n').map(str::to_owned).collect()
}

/// `is_comparison` is false for a create or a delete, which has only one value to show.
fn of_change(change: &Change, is_comparison: bool) -> Vec<Line> {
    let Change { property, old, new, .. } = change;
    let [old, new] = [old, new].map(Option::as_ref);
    let mut cause = if change.replaces { " (forces the replacement)".to_owned() } else { String::new() };
    if !change.keys.is_empty() {
        cause += &format!(" (changed: {})", change.keys.join(", "));
    }
    let [old_text, new_text] = [(old, &change.old_name), (new, &change.new_name)].map(|(value, name)| match name {
        Some(name) => format!("{} ({name})", inline(value)),
        None => inline(value),
    });
    let is_named = change.old_name.is_some() || change.new_name.is_some();
    let is_pair = is_comparison && (old != new || old.is_some_and(has_hidden_part));
    let values = match new {
        _ if is_pair => format!("{old_text} → {new_text}"),
        Some(_) => new_text,
        None => old_text,
    };
    let as_text = old.into_iter().chain(new).any(is_multi_line);
    let is_structure = old.into_iter().chain(new).any(|value| value.is_array() || value.is_object());
    let fits = values.chars().count() <= LONGEST_PAIR || is_named || !(is_pair || is_structure);
    if (fits && !as_text) || (is_comparison && old == new) {
        return vec![Line::new(Mark::None, 1, &format!("{property}: {values}{cause}"))];
    }

    let [mut old, mut new] = [old, new].map(|value| block(value, as_text));
    // A final newline gets a line only where it is the difference.
    if [&old, &new].iter().all(|lines| lines.last().is_none_or(String::is_empty)) {
        _ = (old.pop(), new.pop());
    }
    let mut lines = vec![Line::new(Mark::None, 1, &format!("{property}:{cause}"))];
    let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES);
    let mut shown_up_to = 0;
    for operation in hunks.iter().flatten() {
        lines.extend((operation.old_range().start > shown_up_to).then(|| Line::new(Mark::None, 2, "…")));
        shown_up_to = shown_up_to.max(operation.old_range().end);
        lines.extend(operation.iter_changes(&old, &new).map(|line| {
            let mark = match line.tag() {
                ChangeTag::Equal => Mark::None,
                ChangeTag::Delete => Mark::Removed,
                ChangeTag::Insert => Mark::Added,
            };
            Line::new(mark, 2, &line.value())
        }));
    }
    lines.extend((old.len() > shown_up_to).then(|| Line::new(Mark::None, 2, "…")));
    lines
}
