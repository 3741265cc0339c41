//! `plan`, `apply` and `destroy`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::preview::preview;
use crate::prompt::Consent;
use crate::report::Report;
use crate::stack::Stack;

/// Returns the file's path as Pulumi needs it: relative to where the user is, not to `--cwd`.
fn prepare_for_plans(stack: &mut Stack, file: &Path) -> Result<String> {
    // A placeholder ID in a plan would not match the real one.
    stack.pulumi.set("AC_PREVIEW_IDS", "unknown");
    stack.pulumi.set("PULUMI_EXPERIMENTAL", "true");
    Ok(std::path::absolute(file)?.to_str().context("the plan file's path is not UTF-8")?.to_owned())
}

pub async fn plan(mut stack: Stack<'_>, plan_file: Option<&Path>, report: &mut Report) -> Result<()> {
    match plan_file.map(|file| prepare_for_plans(&mut stack, file)).transpose()? {
        Some(file) => preview(&stack, &["--save-plan", &file], report).await.map(drop),
        None => preview(&stack, &[], report).await.map(drop),
    }
}

pub async fn apply(
    mut stack: Stack<'_>,
    plan_file: Option<&Path>,
    consent: Consent,
    report: &mut Report,
) -> Result<()> {
    let plan = plan_file.map(|file| prepare_for_plans(&mut stack, file)).transpose()?;
    if let Some(file) = &plan {
        ensure!(
            Path::new(file).is_file(),
            "there is no plan file {file}\nhint: make it with `agentcloud-infra plan --plan-file`"
        );
    }
    preview(&stack, &[], report).await?;
    if !report.conflicts.is_empty() {
        report.summary.push("Nothing was changed.".into());
        return Ok(());
    }
    consent.obtain(&format!("Apply this to {}?", stack.project_id)).await?;
    let events = match &plan {
        // Pulumi's own preview holds the whole plan against the program before the first change.
        Some(file) => stack.pulumi.operate(&["up", "--yes", "--plan", file]).await?,
        None => stack.pulumi.operate(&["up", "--yes", "--skip-preview"]).await?,
    };
    report.record(&events)
}

pub async fn destroy(stack: Stack<'_>, consent: Consent, report: &mut Report) -> Result<()> {
    report.record(&stack.pulumi.operate(&["destroy", "--preview-only"]).await?)?;
    consent.obtain(&format!("Delete all this from {}?", stack.project_id)).await?;
    report.record(&stack.pulumi.operate(&["destroy", "--yes", "--skip-preview"]).await?)
}
