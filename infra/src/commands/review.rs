//! Makes a plan, with all that a reviewer has to know of it. `plan` and `apply` share this, so they cannot differ.

use std::rc::Rc;

use anyhow::{Context, Result};

use crate::checks::saved_plan::Targets;
use crate::checks::{approval, conflicts, data_loss, grants};
use crate::printing::console;
use crate::printing::findings::{Conflict, DataLoss};
use crate::printing::report::Report;
use crate::reading::changes::{self, Change};
use crate::reading::diagnostic::lock_holders;
use crate::reading::engine_plan::EnginePlan;
use crate::reading::events::{Events, Operation};
use crate::reading::schema::DATABASE;
use crate::reading::state::State;
use crate::reading::steps::{self, Step};
use crate::running::stack::Stack;

/// What a plan is made from.
pub struct Basis {
    pub state: State,
    /// Whether each run of Pulumi has to read the platform first.
    pub refresh: bool,
    pub targets: Targets,
    before_refresh: Option<State>,
    left_behind: Vec<Conflict>,
}

#[derive(Clone)]
pub struct Review {
    pub preview: Rc<Events>,
    pub engine_plan: EnginePlan,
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
    Ok(!steps::drifted(&events, &stack.project_id).is_empty())
}

/// An update that is still running has pending operations too, and only its lock tells it from one that was killed.
async fn ensure_no_update_runs(stack: &Stack<'_>, state: &State, report: &mut Report) -> Result<()> {
    // Pulumi has no command that shows a lock. This one takes it, and then fails on its target before any write.
    let target = "--target=urn:pulumi:none::none::none:none:none::none";
    // A Pulumi service takes no lock for the preview.
    let skip_preview = format!("--skip-preview={}", report.backend.as_ref().is_some_and(|url| url.starts_with("http")));
    let arguments = ["refresh", "--yes", &skip_preview, target];
    let events = stack.pulumi.operate(Operation::Refresh, "looking for a lock", &arguments).await?;
    if events.diagnostics.iter().any(|found| lock_holders(&found.message).is_some()) {
        report.record(&events)?;
    }
    approval::ensure_same_state(&state.digests, &stack.state().await?, "this command began")
}

impl Basis {
    pub async fn new(stack: &Stack<'_>, state: State, refresh: bool, report: &mut Report) -> Result<Self> {
        let left_behind = conflicts::left_behind(stack, &state, report).await?;
        if !left_behind.is_empty() {
            ensure_no_update_runs(stack, &state, report).await?;
        }
        // An interrupted update may have changed objects without a word in the state.
        let refresh = refresh || stack.project.settings.always_refreshes() || !state.pending_operations.is_empty();
        Ok(Self { state, refresh, targets: Targets::default(), before_refresh: None, left_behind })
    }

    /// Refreshes once and saves the result, so that the plan and the update start from the same state.
    ///
    /// It does not while the state is the only record of a lost database, or of what an update left behind. A second
    /// `apply` would no longer stop for those.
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

    /// Runs a preview or an update from this basis.
    pub async fn operate(
        &self,
        stack: &Stack<'_>,
        operation: Operation,
        doing: &'static str,
        arguments: &[&str],
    ) -> Result<Events> {
        let (refresh, targets) = (format!("--refresh={}", self.refresh), self.targets.flags());
        let flags = targets.iter().chain([&refresh]).map(String::as_str);
        let arguments: Vec<&str> = arguments.iter().copied().chain(flags).collect();
        Ok(stack.pulumi.operate(operation, doing, &arguments).await?.with_facts_of(&self.state))
    }
}

pub fn warn_of_unfinished_adoption(stack: &Stack, report: &Report) {
    if stack.project.adoption_journal(&stack.name).exists() {
        console::labelled("warning", &format!("an adoption is unfinished\nhint: run `{} adopt`", report.invocation));
    }
}

impl Review {
    pub async fn make(stack: &Stack<'_>, basis: &Basis, report: &mut Report) -> Result<Self> {
        let file = stack.pulumi.scratch.path().join("previewed-plan.json");
        let arguments = ["preview", &format!("--save-plan={}", file.display())];
        let preview = basis.operate(stack, Operation::Preview, "planning", &arguments).await?;
        report.record(&preview)?;
        let read = || anyhow::Ok(serde_json::from_slice::<EnginePlan>(&std::fs::read(&file)?)?);
        let engine_plan = read().context("cannot read the plan that Pulumi saved in the temporary folder")?;

        let unmasked = engine_plan.unmasked_steps(&preview, &basis.state);
        let mut conflicts = basis.left_behind.clone();
        conflicts.extend(conflicts::of_plan(stack, &unmasked, &basis.state, &basis.left_behind, report).await?);
        let before = basis.before_refresh.as_ref().unwrap_or(&basis.state);
        let data_loss = data_loss::find(&unmasked, before, &report.invocation);
        let mut steps = steps::planned(&preview, &stack.project_id);
        basis.targets.ensure_followed(&steps, report)?;
        steps.extend(grants::lost_with_roles(stack, &preview, &basis.state, report).await?);
        steps::sort(&mut steps);
        Ok(Self {
            outputs: changes::of_outputs(&preview),
            preview: preview.into(),
            engine_plan,
            steps,
            data_loss,
            conflicts,
        })
    }

    /// How a later plan differs from this one, as far as that can be told without the engine.
    pub fn differences(&self, fresh: &Self) -> Vec<String> {
        let mut reasons = approval::differences(&self.steps, &fresh.steps);
        if reasons.is_empty() {
            // A rename with an alias is no step, but the engine crashes on one that its plan lacks.
            let renamed = fresh.engine_plan.urns_beyond(&self.engine_plan);
            reasons.extend(renamed.map(|urn| format!("not in the plan: {}", approval::named(urn))));
        }
        reasons
    }

    pub fn show(&self, report: &mut Report) -> Result<()> {
        report.changes = steps::counts(&self.preview, &self.steps);
        report.outputs = self.engine_plan.stack_outputs(&self.preview);
        (report.steps, report.output_changes) = (self.steps.clone(), self.outputs.clone());
        (report.conflicts, report.data_loss) = (self.conflicts.clone(), self.data_loss.clone());
        report.show_steps("No changes.")
    }
}
