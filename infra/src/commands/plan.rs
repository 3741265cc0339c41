//! `plan`: shows what `apply` would do, and may save that.

use std::path::Path;

use anyhow::Result;

use super::arguments::TargetOptions;
use super::preview;
use super::review::{self, Basis, Review};
use crate::checks::saved_plan::{FORMAT, Origin, SavedPlan, Targets};
use crate::printing::report::Report;
use crate::reading::engine_plan::Binding;
use crate::running::stack::Stack;

pub async fn run(
    mut stack: Stack<'_>,
    plan_file: Option<&Path>,
    refresh: bool,
    targets: &TargetOptions,
    report: &mut Report,
) -> Result<()> {
    if plan_file.is_some() {
        stack.pulumi.leave_new_ids_unknown();
    }
    review::warn_of_unfinished_adoption(&stack, report);
    let (state, early_preview) = preview::beside_state(&stack, !refresh && targets.is_empty(), || {}).await?;
    let mut basis = Basis::new(&stack, state, refresh, report).await?;
    basis.targets = Targets::resolve(targets, &stack, &basis.state, report).await?;
    let review = Review::make_with(&stack, &basis, early_preview, report).await?;
    review.show(report)?;
    let Some(file) = plan_file else { return Ok(()) };

    let origin = Origin {
        format_version: FORMAT,
        stack: stack.name,
        project_id: stack.project_id,
        state: basis.state.digests,
        refresh: basis.refresh,
        targets: basis.targets,
        loses_data: !review.data_loss.is_empty(),
        steps: review.steps,
        outputs: review.outputs,
    };
    SavedPlan { origin, engine: review.engine_plan.bound(Binding::Outputs, &review.preview) }.write(file)?;
    if review.conflicts.is_empty() {
        report.summary.push("The plan is saved. To carry it out, pass the same `--plan-file` to `apply`.".into());
    }
    Ok(())
}
