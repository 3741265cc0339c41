//! Finds the rules and bindings ("grants") that were added to the stack's roles and subjects outside Pulumi.

use std::collections::{BTreeMap, HashSet};

use agentcloud_protocol::Id;
use anyhow::Result;
use serde_json::Map;

use super::{other_stacks, providers};
use crate::printing::report::Report;
use crate::reading::events::Events;
use crate::reading::schema::{BINDING, ROLE, RULE};
use crate::reading::state::{Resource, State};
use crate::reading::steps::{Action, Step};
use crate::running::plugin::{Plugin, all_of};
use crate::running::secrets;
use crate::running::stack::Stack;

const ROLE_IN_IDS: &str = "project_role";

/// A rule or a binding that is not in the stack, but whose role or subject is.
pub struct Outside<'a> {
    pub grant: Resource,
    /// The stack's resource that it is attached to: its role if possible, otherwise its subject.
    pub anchor: &'a Resource,
    /// The other stack that manages it, if one was found on the backend.
    pub held_by: Option<String>,
}

/// The steps for the grants that the platform deletes together with a role.
pub async fn lost_with_roles(
    stack: &Stack<'_>,
    preview: &Events,
    state: &State,
    report: &mut Report,
) -> Result<Vec<Step>> {
    let deleted = preview.begun.iter().filter_map(|step| step.deleted_object()).filter(|old| old.r#type == ROLE);
    let step = |Outside { grant, anchor, held_by }| {
        let holder = held_by.map_or("it is outside this stack".into(), |other| format!("the stack {other} holds it"));
        Step::outside(Action::Delete, &grant, anchor.name(), &stack.project_id)
            .noting(Some(format!("it goes with its role; {holder}")))
    };
    Ok(attached_to(stack, deleted.collect(), preview, state, report).await?.into_iter().map(step).collect())
}

/// The grants outside the stack that are attached to `anchors`, which are roles and subjects.
pub async fn attached_to<'a>(
    stack: &Stack<'_>,
    anchors: Vec<&'a Resource>,
    events: &Events,
    state: &State,
    report: &mut Report,
) -> Result<Vec<Outside<'a>>> {
    if anchors.is_empty() {
        return Ok(Vec::new());
    }
    let schema = stack.plugin.schema().await?;
    let mut held = state.held_ids(schema);
    // A refresh may correct an ID.
    held.extend(events.finished.iter().filter_map(|step| step.new.as_ref()).flat_map(|new| new.ids(schema)));

    let mut found = Vec::new();
    let anchors = anchors.into_iter().map(|anchor| (anchor, anchor));
    let check = "rules and bindings from outside";
    for (api_url, anchors) in providers::by_api(anchors, state.resources.iter(), stack, check, report) {
        stack.plugin.configure(&stack.project_id, api_url).await?;
        let mut by_project = BTreeMap::<&str, BTreeMap<(&str, &str), &Resource>>::new();
        for (id, anchor) in anchors.into_iter().filter_map(|anchor| Some((Id::split(&anchor.id)?, anchor))) {
            by_project.entry(id.project).or_default().insert((id.id_type, id.bare), anchor);
        }
        for (project, anchors) in by_project {
            let roles = anchors.keys().filter(|(id_type, _)| *id_type == ROLE_IN_IDS).map(|(_, role)| *role);
            for grant in not_held(stack.plugin, project, roles, &held).await? {
                let role = grant.reference("roleId").map(|role| (ROLE_IN_IDS, role));
                let subject = grant.text_input("subjectType").zip(grant.reference("subjectId"));
                let anchor = [role, subject].into_iter().flatten().find_map(|key| anchors.get(&key).copied());
                found.extend(anchor.map(|anchor| (anchor, grant)));
            }
        }
    }
    stack.plugin.configure(&stack.project_id, stack.api_url.as_deref()).await?;
    secrets::mask_grants(stack, found.iter_mut().map(|(_, grant)| grant).collect()).await?;
    found.sort_by(|a, b| (&a.0.urn, &a.1.id).cmp(&(&b.0.urn, &b.1.id)));
    let mut holders = other_stacks::holders(stack, found.iter().map(|(_, grant)| grant.id.as_str()).collect()).await?;
    let outside = |(anchor, grant): (_, Resource)| Outside {
        held_by: holders.remove(&grant.id).map(|holder| holder.stack),
        grant,
        anchor,
    };
    Ok(found.into_iter().map(outside).collect())
}

/// The rules of these roles and all of the project's bindings, except those whose IDs are in `held`.
async fn not_held(
    plugin: &Plugin,
    project: &str,
    roles: impl Iterator<Item = &str>,
    held: &HashSet<String>,
) -> Result<Vec<Resource>> {
    let query = |role: Option<&str>| {
        let filters = [("projectId", Some(project)), ("roleId", role)];
        filters.into_iter().filter_map(|(name, value)| Some((name.into(), value?.into()))).collect::<Map<_, _>>()
    };
    let rules = all_of(roles.map(|role| plugin.list(RULE, query(Some(role))))).await?.concat();
    let mut grants = Vec::new();
    for (token, listed) in [(RULE, rules), (BINDING, plugin.list(BINDING, query(None)).await?)] {
        grants.extend(
            plugin.read_all(token, listed.iter().map(|found| &found.id).filter(|id| !held.contains(*id))).await?,
        );
    }
    Ok(grants)
}
