//! Lays steps out in lines, each with its mark in the first column, as in a diff.

use std::collections::BTreeMap;

use serde_json::Value;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use crate::printing::console::visible;
use crate::reading::changes::Change;
use crate::reading::schema::short_type;
use crate::reading::steps::{Action, Step};
use crate::reading::values::{HIDDEN, SECRET, UNKNOWN, has_hidden_part};

/// Values that are longer together get a line each.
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
    /// With its mark, and with no character that acts on a terminal.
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

/// An action's mark, its word in a heading, and its words after a count.
fn wording(action: Action) -> (Mark, &'static str, &'static str) {
    match action {
        Action::Unknown => (Mark::Replaced, "unknown step:", "of an unknown kind"),
        Action::Delete => (Mark::Removed, "delete", "to delete"),
        Action::Replace => (Mark::Replaced, "replace", "to replace"),
        Action::Update => (Mark::Changed, "update", "to update"),
        Action::Create => (Mark::Added, "create", "to create"),
        Action::Import => (Mark::Added, "import", "to import"),
        Action::Deleted => (Mark::Removed, "deleted outside:", "deleted outside"),
        Action::Changed => (Mark::Changed, "changed outside:", "changed outside"),
        Action::Added => (Mark::Added, "added outside:", "added outside"),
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

pub fn of_step(step: &Step) -> Vec<Line> {
    let (mark, verb, _) = wording(step.action);
    let parent = step.parent.as_ref().map(|parent| format!(" in {parent}")).unwrap_or_default();
    let note = step.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
    let heading = Line::new(mark, 0, &format!("{verb} {} {}{parent}{note}", short_type(&step.r#type), step.name));
    let is_comparison = matches!(mark, Mark::Changed | Mark::Replaced);
    [heading].into_iter().chain(step.changes.iter().flat_map(|change| of_change(change, is_comparison))).collect()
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

/// Where a whole resource comes or goes, there is one value and nothing to compare it with.
fn of_change(change: &Change, is_comparison: bool) -> Vec<Line> {
    let (property, old, new) = (&change.property, change.old.as_ref(), change.new.as_ref());
    let cause = if change.replaces { " (forces the replacement)" } else { "" };
    let is_pair = is_comparison && (old != new || old.is_some_and(has_hidden_part));
    let values = if is_pair { format!("{} → {}", inline(old), inline(new)) } else { inline(new.or(old)) };
    let as_text = old.into_iter().chain(new).any(is_multi_line);
    let is_structure = old.into_iter().chain(new).any(|value| value.is_array() || value.is_object());
    let fits = values.chars().count() <= LONGEST_PAIR || !(is_pair || is_structure);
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
