//! Finds the objects that a plan would create, but that exist already outside the stack.

use std::collections::BTreeMap;

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::{Map, Value};

use crate::events::{EngineStep, Events, Op, is_secret};
use crate::plugin::CALLS_AT_ONCE;
use crate::report::Conflict;
use crate::schema::Schema;
use crate::stack::Stack;

fn query_for(step: &EngineStep, schema: &Schema) -> Option<Map<String, Value>> {
    let (identity, inputs) = (schema.resources.get(&step.r#type)?.identity(), &step.new.as_ref()?.inputs);
    let filter = |name: &&str| (name.to_string(), inputs.get(*name).cloned().unwrap_or_default());
    let query: Map<_, _> = identity.iter().chain(&["projectId"]).map(filter).collect();
    // Events hide a secret name; the create itself still refuses to overwrite.
    (!identity.is_empty() && !query.values().any(is_secret)).then_some(query)
}

pub async fn conflicts(stack: &Stack<'_>, preview: &Events) -> Result<Vec<Conflict>> {
    let schema = stack.plugin.schema().await?;
    let url_of_provider = |step: &EngineStep| {
        let (urn, _) = step.provider.rsplit_once("::")?;
        Some(preview.planned.iter().find(|other| other.urn == urn)?.new.as_ref()?.text_input("apiUrl"))
    };
    let mut by_api = BTreeMap::<Option<&str>, Vec<_>>::new();
    for step in preview.planned.iter().filter(|step| matches!(step.op, Op::Create | Op::CreateReplacement)) {
        if let Some(query) = query_for(step, &schema) {
            by_api.entry(url_of_provider(step).unwrap_or(stack.api_url.as_deref())).or_default().push((step, query));
        }
    }

    let mut conflicts = Vec::new();
    for (api_url, creates) in by_api {
        stack.plugin.configure(&stack.project_id, api_url).await?;
        let look = async |(step, query): (&EngineStep, _)| {
            let found = stack.plugin.list(&step.r#type, query).await?.pop();
            anyhow::Ok(found.map(|found| Conflict { urn: step.urn.clone(), r#type: step.r#type.clone(), id: found.id }))
        };
        let found: Vec<_> = stream::iter(creates).map(look).buffered(CALLS_AT_ONCE).try_collect().await?;
        conflicts.extend(found.into_iter().flatten());
    }
    stack.plugin.configure(&stack.project_id, stack.api_url.as_deref()).await?;
    if !conflicts.is_empty() {
        let state = stack.state().await?;
        let held = state.held_ids(&schema);
        // What another update of this stack is making right now is no stranger's. The lock reports that.
        let is_pending = |urn: &str| state.pending_operations.iter().any(|pending| pending.resource.urn == urn);
        conflicts.retain(|conflict| !held.contains(&conflict.id) && !is_pending(&conflict.urn));
        conflicts.sort_by(|a, b| a.urn.cmp(&b.urn));
    }
    Ok(conflicts)
}
