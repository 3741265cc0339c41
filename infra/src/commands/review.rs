//! Runs all checks on a preview. `plan` and `apply` share this code, so they show the same thing.

use std::rc::Rc;

use anyhow::{Result, ensure};

use super::preview::Preview;
use crate::checks::saved_plan::Targets;
use crate::checks::{approval, conflicts, data_loss, grants, naming};
use crate::printing::findings::{Conflict, DataLoss};
use crate::printing::report::Report;
use crate::reading::changes::{self, Change};
use crate::reading::diagnostic::lock_holders;
use crate::reading::drift::drifted;
use crate::reading::engine_plan::EnginePlan;
use crate::reading::events::{Events, Operation};
use crate::reading::fates::Fates;
use crate::reading::schema::DATABASE;
use crate::reading::state::State;
use crate::reading::steps::{self, Step};
use crate::running::stack::Stack;

/// The state and the options that a plan is computed from.
#[derive(Default)]
pub struct Basis {
    pub state: State,
    /// Whether the preview and the update must each refresh first.
    pub refresh: bool,
    pub targets: Targets,
    before_refresh: Option<State>,
    left_behind: Vec<Conflict>,
}

#[derive(Clone)]
pub struct Review {
    pub preview: Rc<Events>,
    pub engine_plan: EnginePlan,
    pub fates: Fates,
    pub steps: Vec<Step>,
    pub outputs: Vec<Change>,
    pub data_loss: Vec<DataLoss>,
    pub conflicts: Vec<Conflict>,
}

async fn have_databases_drifted(stack: &Stack<'_>, state: &State, report: &mut Report) -> Result<bool> {
    let arguments = ["refresh", "--preview-only", "--target", &format!("**{DATABASE}::**")];
    let events =
        stack.pulumi.operate(Operation::Refresh, "reading the databases", &arguments).await?.with_facts_of(state);
    report.record(&events)?;
    Ok(!drifted(&events, &stack.project_id).is_empty())
}

/// A running update has pending operations, just like a killed one. Only the stack's lock tells them apart.
async fn ensure_no_update_runs(stack: &Stack<'_>, state: &State, report: &mut Report) -> Result<()> {
    if stack.pulumi.is_on_a_service {
        let is_locked = stack.pulumi.stacks(false).await?.is_being_updated(&stack.pulumi.stack);
        ensure!(!is_locked, report.locked_by(&[]));
    } else {
        // Other backends have no command that shows the lock. This refresh takes the lock, and then fails on its
        // nonexistent target before it writes anything.
        let arguments = ["refresh", "--yes", "--target=urn:pulumi:none::none::none:none:none::none"];
        let events = stack.pulumi.operate(Operation::Refresh, "looking for a lock", &arguments).await?;
        if events.diagnostics.iter().any(|found| lock_holders(&found.message).is_some()) {
            report.record(&events)?;
        }
    }
    approval::ensure_same_state(&state.digests, &stack.state().await?, "this command began")
}

impl Basis {
    pub async fn new(stack: &Stack<'_>, state: State, refresh: bool, report: &mut Report) -> Result<Self> {
        let left_behind = conflicts::left_behind(stack, &state, report).await?;
        if !left_behind.is_empty() {
            ensure_no_update_runs(stack, &state, report).await?;
        }
        // An interrupted update may have changed objects without recording that in the state.
        let refresh = refresh || stack.project.settings.always_refreshes() || !state.pending_operations.is_empty();
        Ok(Self { state, refresh, targets: Targets::default(), before_refresh: None, left_behind })
    }

    /// Refreshes once and saves the result, so that the plan and the update start from the same state.
    ///
    /// This is skipped if the refresh would erase the only record of a vanished database or an orphaned object.
    /// Otherwise a second `apply` would no longer stop for those.
    pub async fn save_refresh(&mut self, stack: &Stack<'_>, report: &mut Report) -> Result<()> {
        if !self.refresh || !self.left_behind.is_empty() {
            return Ok(());
        }
        let has_database = self.state.resources.iter().any(|held| held.r#type == DATABASE && held.holds_object());
        if has_database && have_databases_drifted(stack, &self.state, report).await? {
            return Ok(());
        }
        if self.state.pending_creates().next().is_some() {
            ensure_no_update_runs(stack, &self.state, report).await?;
        }
        let arguments = ["refresh", "--yes", "--skip-preview", "--clear-pending-creates"];
        report.record(&stack.pulumi.operate(Operation::Refresh, "reading the platform", &arguments).await?)?;
        self.before_refresh = Some(std::mem::replace(&mut self.state, stack.state().await?));
        self.refresh = false;
        Ok(())
    }

    /// Pulumi's flags for the targets and the refresh.
    pub fn flags(&self) -> Vec<String> {
        self.targets.flags().into_iter().chain([format!("--refresh={}", self.refresh)]).collect()
    }
}

pub fn warn_of_unfinished_adoption(stack: &Stack, report: &mut Report) {
    if stack.project.adoption_journal(&stack.name).exists() {
        report.warn("an earlier `adopt` did not finish\nhint: run `agentcloud-infra adopt` again");
    }
}

impl Review {
    pub async fn make(stack: &Stack<'_>, basis: &Basis, report: &mut Report) -> Result<Self> {
        Self::make_with(stack, basis, None, report).await
    }

    /// `early_preview` is the one from `preview::beside_state`.
    pub async fn make_with(
        stack: &Stack<'_>,
        basis: &Basis,
        early_preview: Option<Preview>,
        report: &mut Report,
    ) -> Result<Self> {
        let Preview { events, engine_plan, listings } = match early_preview {
            Some(preview) => preview,
            None => Preview::run(stack, basis.flags(), || {}).await?,
        };
        let mut preview = events.with_facts_of(&basis.state);
        report.record(&preview)?;
        let engine_plan = engine_plan?;

        let mut unmasked = engine_plan.unmasked_steps(&preview, &basis.state);
        let (found, take_backs) =
            conflicts::of_plan(stack, &unmasked, &basis.state, &basis.left_behind, listings, report).await?;
        let conflicts = conflicts::masked(stack, [basis.left_behind.clone(), found].concat()).await?;
        let is_targeted = |urn: &str| basis.targets.only.is_empty() || basis.targets.only.contains(urn);
        let fates = Fates::of(&unmasked, &preview.finished, &take_backs, stack.plugin.schema().await?, is_targeted);
        fates.mark(preview.all_steps().chain(&mut unmasked));
        let before = basis.before_refresh.as_ref().unwrap_or(&basis.state);
        let data_loss = data_loss::find(stack, &unmasked, before, &report.invocation).await?;
        let mut steps = steps::planned(&preview, &stack.project_id);
        basis.targets.ensure_followed(&steps, report)?;
        steps.extend(grants::lost_with_roles(stack, &preview, &basis.state, report).await?);
        steps::sort(&mut steps);
        naming::describe(stack, &mut steps, &preview, Some(&engine_plan), report).await?;
        Ok(Self {
            outputs: changes::of_outputs(&preview),
            preview: preview.into(),
            engine_plan,
            fates,
            steps,
            data_loss,
            conflicts,
        })
    }

    /// How a later plan differs from this one. The engine checks the rest, such as new values.
    pub fn differences(&self, fresh: &Self) -> Vec<String> {
        let mut reasons = approval::differences(&self.steps, &fresh.steps);
        if reasons.is_empty() {
            // A rename with an alias produces no step, but the engine crashes on one that is not in its plan.
            let renamed = fresh.engine_plan.urns_beyond(&self.engine_plan);
            reasons.extend(renamed.map(|urn| format!("not in the plan: {}", approval::named(urn))));
        }
        reasons
    }

    pub fn show(&self, report: &mut Report) -> Result<()> {
        report.changes = steps::counts(&self.preview, &self.steps);
        report.outputs = self.preview.outputs();
        report.steps = self.steps.clone();
        report.output_changes = self.outputs.clone();
        report.conflicts = self.conflicts.clone();
        report.data_loss = self.data_loss.clone();
        report.show_steps("No changes.")
    }
}
