//! `destroy`: deletes what it showed, or nothing.

use anyhow::Result;

use super::review;
use crate::checks::{approval, naming};
use crate::printing::console::{RED, counted, visible};
use crate::printing::prompt::Consent;
use crate::printing::report::Report;
use crate::reading::events::{Events, Operation};
use crate::reading::schema::DATABASE;
use crate::reading::state::Resource;
use crate::reading::steps;
use crate::running::stack::Stack;

/// In a long list, a database is easy to miss.
fn warn_of_databases(preview: &Events, report: &Report) -> Result<()> {
    let databases = preview.begun.iter().filter_map(|step| step.deleted_object()).filter(|old| old.r#type == DATABASE);
    let mut names: Vec<&str> = databases.map(|old| old.text_output("name").unwrap_or(old.name())).collect();
    names.sort();
    if !names.is_empty() {
        let loss = format!("This deletes all data of {}: {}.", counted(names.len(), "database"), names.join(", "));
        report.tell(&format!("\n{RED}{}{RED:#}", visible(&loss)));
    }
    report.ensure_told()
}

pub async fn run(stack: Stack<'_>, consent: Consent, report: &mut Report) -> Result<()> {
    review::warn_of_unfinished_adoption(&stack, report);
    let state = stack.state().await?;
    let project = &stack.project_id;
    if state.pending_creates().next().is_some() {
        report.warn(
            "an interrupted update may have made objects that the stack does not hold, and those will stay\n\
             hint: `agentcloud-infra plan` finds them",
        );
    }
    // Hooks are part of the program, which a destroy runs only when asked to.
    let has_hooks = state.resources.iter().any(Resource::has_delete_hook);
    let destroy: &[&str] = if has_hooks { &["destroy", "--run-program"] } else { &["destroy"] };

    let preview =
        stack.pulumi.operate(Operation::Preview, "planning", &[destroy, &["--preview-only"]].concat()).await?;
    let preview = preview.with_facts_of(&state);
    report.record(&preview)?;
    let mut planned = steps::planned(&preview, project);
    naming::describe(&stack, &mut planned, &preview, None, report).await?;
    report.changes = steps::counts(&preview, &planned);
    report.steps = planned;
    report.show_steps("No changes.")?;
    warn_of_databases(&preview, report)?;
    consent.obtain(&format!("Delete all this from {project}?")).await?;
    approval::ensure_same_state(&state.digests, &stack.state().await?, "the plan was shown")?;

    let arguments = [destroy, &["--yes", "--skip-preview"]].concat();
    let events = stack.pulumi.operate(Operation::Update, "applying", &arguments).await?.with_facts_of(&state);
    report.take_update(&events, project);
    report.record(&events)?;
    report.summary.push(format!("Done, with {} in {project}.", counted(report.steps.len(), "change")));
    Ok(())
}
