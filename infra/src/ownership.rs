//! Finds the objects that a plan would create, but that exist already outside the stack.

use std::collections::BTreeMap;

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::{Map, Value};

use crate::events::{Events, is_secret, members, text};
use crate::plugin::CALLS_AT_ONCE;
use crate::report::Conflict;
use crate::stack::{Stack, held_ids};

/// The inputs that identify the object, which are those that the plugin can list by.
fn query_for(step: &Value, schemas: &Map<String, Value>) -> Option<Map<String, Value>> {
    let filters = &schemas.get(text(&step["type"]))?["listInputs"]["properties"];
    let query: Map<_, _> =
        members(filters).map(|(name, _)| (name.clone(), step["new"]["inputs"][name].clone())).collect();
    // With the project alone, nothing identifies it. Events hide a secret name; the create itself still refuses to overwrite.
    (query.len() > 1 && !query.values().any(is_secret)).then_some(query)
}

pub async fn conflicts(stack: &Stack<'_>, preview: &Events) -> Result<Vec<Conflict>> {
    let schemas = stack.plugin.resource_schemas().await?;
    let url_of_provider = |step: &Value| {
        let (urn, _) = text(&step["provider"]).rsplit_once("::")?;
        let provider = preview.planned.iter().find(|other| other["urn"] == urn)?;
        Some(provider["new"]["inputs"]["apiUrl"].as_str())
    };
    let mut by_api = BTreeMap::<Option<&str>, Vec<_>>::new();
    for step in preview.planned.iter().filter(|step| matches!(text(&step["op"]), "create" | "create-replacement")) {
        if let Some(query) = query_for(step, &schemas) {
            by_api.entry(url_of_provider(step).unwrap_or(stack.api_url.as_deref())).or_default().push((step, query));
        }
    }

    let mut conflicts = Vec::new();
    for (api_url, creates) in by_api {
        stack.plugin.configure(&stack.project_id, api_url).await?;
        let look = async |(step, query): (&Value, _)| {
            let found = stack.plugin.list(text(&step["type"]), query).await?.pop();
            anyhow::Ok(found.map(|found| Conflict {
                urn: text(&step["urn"]).into(),
                r#type: text(&step["type"]).into(),
                id: found.id,
            }))
        };
        let found: Vec<_> = stream::iter(creates).map(look).buffered(CALLS_AT_ONCE).try_collect().await?;
        conflicts.extend(found.into_iter().flatten());
    }
    stack.plugin.configure(&stack.project_id, stack.api_url.as_deref()).await?;
    if !conflicts.is_empty() {
        let state = stack.state().await?;
        let held = held_ids(&state.resources);
        // What another update of this stack is making right now is no stranger's. The lock reports that.
        let is_pending = |urn: &str| state.pending_operations.iter().any(|pending| pending["resource"]["urn"] == urn);
        conflicts.retain(|conflict| !held.contains(&conflict.id) && !is_pending(&conflict.urn));
        conflicts.sort_by(|a, b| a.urn.cmp(&b.urn));
    }
    Ok(conflicts)
}
