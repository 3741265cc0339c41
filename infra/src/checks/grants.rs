//! Finds the rules and bindings that were put on the stack's roles from outside.

use std::collections::{BTreeMap, HashSet};

use agentcloud_protocol::Id;
use anyhow::Result;
use serde_json::Map;

use crate::checks::providers;
use crate::printing::report::Report;
use crate::reading::events::Events;
use crate::reading::schema::{BINDING, ROLE, RULE};
use crate::reading::state::Resource;
use crate::running::plugin::{Plugin, all_of};
use crate::running::stack::Stack;

/// Each with its role.
pub async fn added_outside(
    stack: &Stack<'_>,
    refresh: &Events,
    report: &mut Report,
) -> Result<Vec<(Resource, Resource)>> {
    let (schema, state) = (stack.plugin.schema().await?, stack.state().await?);
    let mut held = state.held_ids(&schema);
    // A refresh may correct an ID.
    let refreshed = refresh.finished.iter().filter_map(|event| event.metadata.new.as_ref());
    held.extend(refreshed.flat_map(|resource| resource.ids(&schema)));

    let roles = state.resources.iter().filter(|resource| resource.r#type == ROLE && !resource.external);
    let roles = roles.map(|role| (role, role));
    let mut added = Vec::new();
    for (api_url, roles) in providers::by_api(roles, state.resources.iter(), stack, "added rules and bindings", report)
    {
        stack.plugin.configure(&stack.project_id, api_url).await?;
        let mut by_project = BTreeMap::<&str, BTreeMap<&str, &Resource>>::new();
        for (id, role) in roles.into_iter().filter_map(|role| Some((Id::split(&role.id)?, role))) {
            by_project.entry(id.project).or_default().insert(id.bare, role);
        }
        for (project, roles) in by_project {
            let grants = not_held(stack.plugin, project, roles.keys().copied(), &held).await?;
            added.extend(
                grants.into_iter().filter_map(|grant| Some(((*roles.get(grant.reference("roleId")?)?).clone(), grant))),
            );
        }
    }
    added.sort_by(|a, b| (&a.0.urn, &a.1.id).cmp(&(&b.0.urn, &b.1.id)));
    Ok(added)
}

/// The rules of these roles, and all of the project's bindings, since one listing gives those.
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
