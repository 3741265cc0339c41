//! The roles and rules that reach one subject.

use std::collections::HashSet;

use agentcloud_api::{Object, id_of, text_of, with_field};
use agentcloud_protocol::Id;
use anyhow::Result;
use serde_json::{Value, json};

use super::platform::{AGENT, JOB, Platform, SERVICE};
use crate::printing::report::Report;
use crate::printing::table::Column;
use crate::reading::diagnostic::Diagnostic;
use crate::running::stack::Stack;

pub const COLUMNS: &[Column] = &[
    ("ROLE", "role"),
    ("BINDING", "bindingId"),
    ("PERMISSION", "permission"),
    ("SCOPE", "scope"),
    ("TYPE", "resourceType"),
    ("RESOURCE", "resourceId"),
    ("NOT IN THE STACK", "notInStack"),
];

/// One item for each rule of each role that is bound to the subject, and one for a role that has no rule.
pub async fn of(platform: &Platform, stack: &Stack<'_>, subject: &str, report: &mut Report) -> Result<Vec<Value>> {
    let found = platform.look_up(&[SERVICE, JOB, AGENT], subject).await?;
    // A user's ID may also be a service's name, and neither may hide the other's access.
    let mut subject_ids: Vec<&str> = found.iter().map(|(_, object)| id_of(object)).chain([subject]).collect();
    subject_ids.dedup();
    let mut bindings = Vec::new();
    for id in subject_ids {
        bindings.extend(platform.matching("role-bindings", &with_field("subject_id", id)).await?);
    }
    if bindings.is_empty() && found.is_none() {
        let warning = format!("no binding names {subject}. Users cannot be listed, so check that this is the exact ID");
        report.note(Diagnostic::new("warning", "", &warning));
    }

    let (state, schema) = (stack.state().await?, stack.plugin.schema().await?);
    let owned = state.resources.iter().filter(|resource| resource.holds_object());
    let held: HashSet<String> = owned.flat_map(|resource| resource.ids(&schema)).collect();
    let is_held = |id_type, bare: &str| held.contains(&Id { project: &platform.project, id_type, bare }.to_string());

    let mut items = Vec::new();
    for binding in &bindings {
        let role_id = text_of(binding, "role_id");
        let role = platform.read("roles", async |roles| roles.get(role_id).await).await?.unwrap_or_default();
        let mut rules = platform.matching("rules", &with_field("role_id", role_id)).await?;
        if rules.is_empty() {
            rules.push(Object::new());
        }
        for rule in &rules {
            let parts = [
                ("binding", "project_role_binding", id_of(binding)),
                ("role", "project_role", role_id),
                ("rule", "project_role_rule", id_of(rule)),
            ];
            let outside = parts.into_iter().filter(|(_, id_type, id)| !id.is_empty() && !is_held(id_type, id));
            items.push(json!({
                "subjectType": text_of(binding, "subject_type"),
                "subjectId": text_of(binding, "subject_id"),
                "bindingId": id_of(binding),
                "roleId": role_id,
                "role": text_of(&role, "name"),
                "ruleId": id_of(rule),
                "permission": text_of(rule, "permission"),
                "scope": text_of(rule, "scope"),
                "resourceType": text_of(rule, "resource_type"),
                "resourceId": text_of(rule, "resource_id"),
                "notInStack": outside.map(|(part, ..)| part).collect::<Vec<_>>(),
            }));
        }
    }
    Ok(items)
}
