//! `plan`, `apply` and `destroy`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::checks::ownership;
use crate::printing::console::{self, counted};
use crate::printing::prompt::Consent;
use crate::printing::report::Report;
use crate::reading::events::Events;
use crate::reading::steps;
use crate::running::stack::Stack;

/// Shows what the operation would do.
async fn review(stack: &Stack<'_>, arguments: &[&str], report: &mut Report) -> Result<Events> {
    if stack.project.adoption_journal(&stack.name).exists() {
        console::labelled("warning", &format!("an adoption is unfinished\nhint: run `{} adopt`", report.invocation));
    }
    let events = stack.pulumi.operate("planning", arguments).await?;
    if !events.failed {
        report.steps = steps::planned(&events, &stack.project_id);
        report.output_changes = steps::output_changes(&events);
        report.show_steps("No changes.");
    }
    report.record(&events)?;
    Ok(events)
}

async fn carry_out(stack: &Stack<'_>, arguments: &[&str], report: &mut Report) -> Result<()> {
    let events = stack.pulumi.operate("applying", arguments).await?;
    report.steps = steps::done(&events, &stack.project_id);
    report.record(&events)?;
    report.summary.push(format!("Done, with {} in {}.", counted(report.steps.len(), "change"), stack.project_id));
    Ok(())
}

/// Returns the file's path as Pulumi needs it: relative to where the user is, not to `--cwd`.
fn prepare_for_plans(stack: &mut Stack, file: &Path) -> Result<String> {
    // A placeholder ID in a plan would not match the real one.
    stack.pulumi.set("AC_PREVIEW_IDS", "unknown");
    stack.pulumi.set("PULUMI_EXPERIMENTAL", "true");
    Ok(std::path::absolute(file)?.to_str().context("the plan file's path is not UTF-8")?.to_owned())
}

/// Without the flag, the project's own `options.refresh` decides.
fn with_refresh<'a>(arguments: &[&'a str], refresh: bool) -> Vec<&'a str> {
    arguments.iter().copied().chain(refresh.then_some("--refresh")).collect()
}

pub async fn plan(mut stack: Stack<'_>, plan_file: Option<&Path>, refresh: bool, report: &mut Report) -> Result<()> {
    let file = plan_file.map(|file| prepare_for_plans(&mut stack, file)).transpose()?;
    let mut arguments = with_refresh(&["preview"], refresh);
    arguments.extend(file.iter().flat_map(|file| ["--save-plan", file]));
    let events = review(&stack, &arguments, report).await?;
    report.conflicts = ownership::conflicts(&stack, &events, report).await?;
    if file.is_some() && report.conflicts.is_empty() {
        let flags = with_refresh(&["--plan-file"], refresh).join("` and `");
        report.summary.push(format!("The plan is saved. Give `{flags}` to apply."));
    }
    Ok(())
}

pub async fn apply(
    mut stack: Stack<'_>,
    plan_file: Option<&Path>,
    refresh: bool,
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
    let events = review(&stack, &with_refresh(&["preview"], refresh), report).await?;
    report.conflicts = ownership::conflicts(&stack, &events, report).await?;
    if !report.conflicts.is_empty() {
        report.summary.push("Nothing was changed.".into());
        return Ok(());
    }
    consent.obtain(&format!("Apply this to {}?", stack.project_id)).await?;
    let arguments: &[&str] = match &plan {
        // Pulumi's own preview holds the whole plan against the program before the first change.
        Some(file) => &["up", "--yes", "--plan", file],
        None => &["up", "--yes", "--skip-preview"],
    };
    carry_out(&stack, &with_refresh(arguments, refresh), report).await
}

pub async fn destroy(stack: Stack<'_>, consent: Consent, report: &mut Report) -> Result<()> {
    review(&stack, &["destroy", "--preview-only"], report).await?;
    consent.obtain(&format!("Delete all this from {}?", stack.project_id)).await?;
    carry_out(&stack, &["destroy", "--yes", "--skip-preview"], report).await
}
