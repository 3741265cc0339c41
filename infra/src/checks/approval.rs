//! Compares the current plan and state with those that were approved, and describes the differences.

use std::collections::{BTreeSet, HashMap};

use agentcloud_protocol::split_urn;
use anyhow::{Error, Result, anyhow};

use crate::printing::lines::{inline, verb};
use crate::reading::changes::{Change, is_same_but_for_spacing};
use crate::reading::diagnostic::{Departure, Refusal};
use crate::reading::schema::short_type;
use crate::reading::state::{Digests, STACK, State};
use crate::reading::steps::{Action, Step};
use crate::reading::values::UNKNOWN;

const MOST_REASONS: usize = 10;

pub fn listed(reasons: &[String]) -> String {
    let more = reasons.len().checked_sub(MOST_REASONS + 1).map(|beyond| format!("and {} more", beyond + 1));
    reasons.iter().take(MOST_REASONS).chain(&more).map(|reason| format!("\n  {reason}")).collect()
}

/// The error for a stale plan. `since` is a phrase such as `the plan was saved`.
pub fn outdated(what: &str, since: &str, reasons: &[String]) -> Error {
    anyhow!("{what} has changed since {since}, so the plan was not applied:{}\nhint: plan again", listed(reasons))
}

pub fn named(urn: &str) -> String {
    match split_urn(urn) {
        (STACK, _) => "the stack's outputs".into(),
        (kind, name) => format!("{} {name}", short_type(kind)),
    }
}

pub fn ensure_same_state(approved: &Digests, state: &State, since: &str) -> Result<()> {
    let urns: BTreeSet<&String> = approved.keys().chain(state.digests.keys()).collect();
    let reason = |urn: &String| match (approved.get(urn), state.digests.get(urn)) {
        (then, now) if then == now => None,
        (None, _) => Some(format!("added: {}", named(urn))),
        (_, None) => Some(format!("removed: {}", named(urn))),
        _ => Some(format!("updated: {}", named(urn))),
    };
    let reasons: Vec<String> = urns.into_iter().filter_map(reason).collect();
    if reasons.is_empty() { Ok(()) } else { Err(outdated("the stack", since, &reasons)) }
}

type Key<'a> = (Action, &'a str, &'a str);

fn key(step: &Step) -> Key<'_> {
    (step.action, &step.r#type, step.urn.as_deref().unwrap_or(&step.name))
}

fn subject(step: &Step) -> String {
    format!("{} {}", short_type(&step.r#type), step.name)
}

/// Such as `create Database db`.
pub fn in_short(step: &Step) -> String {
    format!("{} {}", verb(step.action), subject(step))
}

fn change_of<'a>(step: &'a Step, property: &str) -> Option<&'a Change> {
    step.changes.iter().find(|change| change.property == property)
}

/// An earlier release showed a text as the platform had trimmed it.
fn has_same_old_value(then: &Change, now: &Change) -> bool {
    then.old == now.old || then.old.as_ref().zip(now.old.as_ref()).is_some_and(|(a, b)| is_same_but_for_spacing(a, b))
}

/// Pairs each step with the matching one in `others`. Several deletes of one URN are paired in order.
fn paired<'a>(steps: &'a [Step], others: &'a [Step]) -> Vec<(&'a Step, Option<&'a Step>)> {
    let mut by_key = HashMap::<Key, Vec<&Step>>::new();
    others.iter().rev().for_each(|other| by_key.entry(key(other)).or_default().push(other));
    steps.iter().map(|step| (step, by_key.get_mut(&key(step)).and_then(Vec::pop))).collect()
}

/// Compares steps and old values. The engine compares the new values, since only it can read secrets and reuse
/// generated names.
pub fn differences(approved: &[Step], fresh: &[Step]) -> Vec<String> {
    let mut reasons = Vec::new();
    for (now, then) in paired(fresh, approved) {
        let Some(then) = then else {
            reasons.push(format!("not in the plan: {}", in_short(now)));
            continue;
        };
        let properties: BTreeSet<_> = then.changes.iter().chain(&now.changes).map(|change| &change.property).collect();
        reasons.extend(properties.into_iter().filter_map(|property| {
            let how = match (change_of(then, property), change_of(now, property)) {
                (Some(then), Some(now)) if has_same_old_value(then, now) => return None,
                (Some(then), Some(now)) => {
                    format!("is now {}, not {}", inline(now.old.as_ref()), inline(then.old.as_ref()))
                }
                (None, _) => "would now change as well".into(),
                (_, None) => "would no longer change".into(),
            };
            Some(format!("{}: {property} {how}", subject(now)))
        }));
    }
    let dropped = paired(approved, fresh).into_iter().filter(|(_, now)| now.is_none());
    reasons.extend(dropped.map(|(then, _)| format!("no longer to be done: {}", in_short(then))));
    reasons
}

/// Describes a plan violation that the engine reported, using only redacted values.
pub fn in_words(refusal: &Refusal, approved: &[Step], fresh: &[Step]) -> String {
    let subject = if refusal.urn.is_empty() { "a resource".into() } else { named(&refusal.urn) };
    match &refusal.departure {
        Departure::Value(property) => {
            let [then, now] = [approved, fresh].map(|steps| {
                let step = steps.iter().find(|step| step.urn.as_ref() == Some(&refusal.urn))?;
                Some(inline(change_of(step, property)?.new.as_ref()))
            });
            match then.zip(now).filter(|(then, now)| then != now) {
                Some((then, now)) => format!("{subject}: {property} would now be {now}, not {then}"),
                None => format!("{subject}: {property} is not what the plan has"),
            }
        }
        Departure::Step(op) => format!("not in the plan: {op} of {subject}"),
        Departure::MissingStep => format!("{subject}: a step of the plan is no longer to be done"),
        Departure::Other => format!("{subject}: it differs from the plan"),
    }
}

/// The approved steps that are still to be done.
pub fn remaining(approved: &[Step], done: &[Step]) -> Vec<Step> {
    paired(approved, done).into_iter().filter(|(_, done)| done.is_none()).map(|(step, _)| step.clone()).collect()
}

/// Whether every fresh step was approved, with new values that are unchanged or were unknown at the time.
pub fn covers(approved: &[Step], fresh: &[Step]) -> bool {
    let allows = |then: &Change, now: &Change| then.new == now.new || then.new == Some(UNKNOWN.into());
    paired(fresh, approved).into_iter().all(|(now, then)| {
        let is_allowed =
            |now: &Change| then.and_then(|then| change_of(then, &now.property)).is_some_and(|then| allows(then, now));
        then.is_some() && now.changes.iter().all(is_allowed)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::reading::samples::{begun, step};
    use crate::reading::steps::planned;

    fn resize(old: &str, new: &str) -> Value {
        step("update", "Machine box", json!({"size": old}), json!({"size": new}), &[("size", "update")])
    }

    #[test]
    fn a_step_or_an_old_value_that_was_not_approved_is_named() {
        let delete = step("delete", "Database db", json!({}), Value::Null, &[]);
        let approved = planned(&begun([resize("small", "large")]), "prj");
        let fresh = planned(&begun([resize("medium", "large"), delete]), "prj");
        assert!(differences(&approved, &approved).is_empty());
        assert_eq!(
            differences(&approved, &fresh),
            ["not in the plan: delete Database db", r#"Machine box: size is now "medium", not "small""#]
        );
        assert_eq!(differences(&approved, &[]), ["no longer to be done: update Machine box"]);
        assert!(covers(&fresh, &approved) && !covers(&approved, &fresh));
        assert!(!covers(&approved, &planned(&begun([resize("small", "medium")]), "prj")));
    }
}
