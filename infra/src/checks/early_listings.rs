//! Lists collections while the preview still runs, so that the search for conflicts need not wait for them.

use std::collections::HashMap;

use anyhow::Result;
use futures::FutureExt;
use serde_json::Map;
use tokio::task::JoinSet;

use crate::reading::event_log::EngineStep;
use crate::reading::schema::{ResourceSchema, Schema};
use crate::reading::state::Resource;
use crate::running::plugin::Listed;
use crate::running::stack::Stack;

/// Up to this many objects, one filtered request for each is cheaper than listing whole collections.
pub const SINGLE_LOOKS: usize = 8;

/// The listings that one preview has started. All are of the stack's own project, on its own API.
#[derive(Default)]
pub struct EarlyListings {
    creates_by_type: HashMap<String, usize>,
    started: JoinSet<(String, Result<Vec<Listed>>)>,
}

impl EarlyListings {
    /// Whether the resource's object would be in the early listing of its type.
    pub fn cover(resource: &Resource, stack: &Stack) -> bool {
        resource.has_default_provider() && resource.text_input("projectId") == Some(&stack.project_id)
    }

    /// Starts to list a type's objects once the preview has announced many creates of it.
    pub fn notice(&mut self, step: &EngineStep, stack: &Stack, schema: &Schema) {
        let is_named = schema.resources.get(&step.r#type).is_some_and(ResourceSchema::is_named);
        let is_covered = step.new.as_ref().is_some_and(|new| Self::cover(new, stack));
        if !(step.creates() && is_named && is_covered) {
            return;
        }
        let creates = self.creates_by_type.entry(step.r#type.clone()).or_default();
        *creates += 1;
        if *creates == SINGLE_LOOKS + 1 {
            let token = step.r#type.clone();
            let query = Map::from_iter([("projectId".into(), stack.project_id.as_str().into())]);
            self.started.spawn(stack.plugin.list(&token, query).map(|listed| (token, listed)));
        }
    }

    /// Waits for all of them, and returns them by type.
    pub async fn finish(self) -> HashMap<String, Result<Vec<Listed>>> {
        self.started.join_all().await.into_iter().collect()
    }
}
