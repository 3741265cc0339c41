//! Describes the step of a rule or a binding in one line: who may do what, to what, through which role.
//!
//! A binding's line lists everything that its role allows. A rule's line lists only the subjects whose bindings do not
//! change, so that no access is listed twice.

use std::collections::{BTreeSet, HashMap};

use super::access::{self, PUBLIC};
use super::names::{Names, Referent, shown_input};
use super::schema::BINDING;
use super::state::Resource;
use super::steps::{Access, Action, Step};

/// A line names this many subjects or permissions, and counts the rest.
const MOST_IN_A_LINE: usize = 10;

/// The rules and the bindings of one role, in words.
#[derive(Default)]
struct Role {
    /// Subjects whose bindings do not change. The flag is false for the public, which sorts it first.
    lasting_subjects: BTreeSet<(bool, String)>,
    permissions_before: BTreeSet<String>,
    permissions_after: BTreeSet<String>,
}

fn subject(binding: &Resource, names: &Names) -> String {
    access::who(&shown_input(binding, "subjectType"), &names.label(binding, "subjectId"))
}

/// Such as `database.read orders`.
fn permission(rule: &Resource, names: &Names) -> String {
    let [scope, resource_type] = ["scope", "resourceType"].map(|input| shown_input(rule, input));
    let what = access::what(&scope, &resource_type, &names.label(rule, "resourceId"));
    format!("{} {what}", shown_input(rule, "permission"))
}

fn joined<'a>(items: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more = items.len().checked_sub(MOST_IN_A_LINE).filter(|more| *more > 0).map(|more| format!("{more} more"));
    let mut items: Vec<String> = items.take(MOST_IN_A_LINE).cloned().chain(more).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

fn line(grant: &Resource, granted: bool, roles: &HashMap<Referent, Role>, names: &Names) -> Access {
    let nothing_known = Role::default();
    let role = names.referent(grant, "roleId").and_then(|role| roles.get(&role)).unwrap_or(&nothing_known);
    let role_name = names.label(grant, "roleId");
    let may = if granted { "may" } else { "may no longer" };
    let permissions = if granted { &role.permissions_after } else { &role.permissions_before };
    let text = match grant.r#type == BINDING {
        true if permissions.is_empty() => {
            format!("{} {} the role {role_name}", subject(grant, names), if granted { "gets" } else { "loses" })
        }
        true => format!("{} {may} {}, through {role_name}", subject(grant, names), joined(permissions.iter())),
        false if role.lasting_subjects.is_empty() => {
            format!("whoever has the role {role_name} {may} {}", permission(grant, names))
        }
        false => {
            let subjects = joined(role.lasting_subjects.iter().map(|(_, subject)| subject));
            format!("{subjects} {may} {}, through {role_name}", permission(grant, names))
        }
    };
    Access { granted, text }
}

/// `lasting` has the rules and bindings that none of the steps touches.
pub fn add_to(steps: &mut [Step], lasting: &[Resource], names: &Names) {
    let mut roles = HashMap::<Referent, Role>::new();
    let lasting = lasting.iter().map(|grant| (grant, true, true));
    let revoked = steps.iter().filter_map(Step::revoked).map(|grant| (grant, true, false));
    let granted = steps.iter().filter_map(Step::granted).map(|grant| (grant, false, true));
    for (grant, is_there_before, is_there_after) in lasting.chain(revoked).chain(granted) {
        let Some(role) = names.referent(grant, "roleId").map(|role| roles.entry(role).or_default()) else { continue };
        if grant.r#type != BINDING {
            role.permissions_before.extend(is_there_before.then(|| permission(grant, names)));
            role.permissions_after.extend(is_there_after.then(|| permission(grant, names)));
        } else if is_there_before && is_there_after {
            role.lasting_subjects.insert((grant.text_input("subjectType") != Some(PUBLIC), subject(grant, names)));
        }
    }

    for step in steps {
        let sides = [(step.revoked(), false), (step.granted(), true)];
        // With the option `hideDiffs`, the step keeps the form that hides its values.
        let sides = sides.into_iter().filter_map(|(grant, granted)| Some((grant?, granted)));
        if sides.clone().any(|(grant, _)| !grant.hide_diffs.is_empty()) {
            continue;
        }
        step.access = sides.map(|(grant, granted)| line(grant, granted, &roles, names)).collect();
        if step.action == Action::Replace && moves_to_a_new_service(step, names) {
            step.note = Some("the old service loses this access at once, before the new one is healthy".into());
        }
    }
}

/// A binding's replacement deletes first, and the old service is deleted last.
fn moves_to_a_new_service(step: &Step, names: &Names) -> bool {
    let is_for_a_service = |binding: &&Resource| binding.text_input("subjectType") == Some("service");
    let subject = step.granted().filter(is_for_a_service).and_then(|new| names.referent(new, "subjectId"));
    step.revoked().filter(is_for_a_service).is_some() && matches!(subject, Some(Referent::Planned(_)))
}
