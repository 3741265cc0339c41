//! Runs Pulumi's preview, and overlaps it with the other work that a plan needs.

use std::cell::Cell;

use anyhow::{Context, Result};
use futures::TryFutureExt;

use crate::checks::early_listings::EarlyListings;
use crate::reading::engine_plan::EnginePlan;
use crate::reading::event_log::EngineStep;
use crate::reading::events::Events;
use crate::reading::state::State;
use crate::running::stack::Stack;

pub struct Preview {
    pub events: Events,
    /// A preview that failed has no plan, and its events say why.
    pub engine_plan: Result<EnginePlan>,
    pub listings: EarlyListings,
}

impl Preview {
    pub async fn run(stack: &Stack<'_>, mut flags: Vec<String>, on_step: impl Fn()) -> Result<Self> {
        let plan_file = stack.pulumi.scratch.path().join("previewed-plan.json");
        flags.push(format!("--save-plan={}", plan_file.display()));
        let schema = stack.plugin.schema().await?;
        let mut listings = EarlyListings::default();
        let notice = |step: &EngineStep| {
            listings.notice(step, stack, schema);
            on_step();
        };
        let events = stack.pulumi.preview(&flags, notice).await?;
        let read_plan = || anyhow::Ok(serde_json::from_slice(&std::fs::read(&plan_file)?)?);
        let engine_plan = read_plan().context("cannot read the plan that Pulumi saved in the temporary folder");
        Ok(Self { events, engine_plan, listings })
    }
}

/// Reads the state. A plan that `is_plain` has no refresh and no targets, so its preview runs at the same time.
///
/// Pulumi is slow to start, so `start_update` is called during that preview, if the state has no pending operations.
pub async fn beside_state(
    stack: &Stack<'_>,
    is_plain: bool,
    start_update: impl FnOnce(),
) -> Result<(State, Option<Preview>)> {
    if !is_plain || stack.project.settings.always_refreshes() {
        return Ok((stack.state().await?, None));
    }
    let is_at_rest = Cell::new(false);
    let start_update = Cell::new(Some(start_update));
    let start_if_at_rest = || {
        if is_at_rest.get()
            && let Some(start_update) = start_update.take()
        {
            start_update();
        }
    };
    let state = stack.state().inspect_ok(|state| {
        is_at_rest.set(state.pending_operations.is_empty());
        // Otherwise the update waits for the preview's first step, or both might write a new key to the stack's file.
        if stack.has_secrets_key {
            start_if_at_rest();
        }
    });
    let (preview, state) = tokio::join!(Preview::run(stack, vec!["--refresh=false".into()], start_if_at_rest), state);
    let state = state?;
    // After a kill, the plan needs a refresh after all.
    let preview = is_at_rest.get().then_some(preview).transpose()?;
    Ok((state, preview))
}
