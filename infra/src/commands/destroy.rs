//! `destroy`: deletes what it showed, or nothing.

use anyhow::Result;

use super::review;
use crate::checks::approval;
use crate::printing::console::counted;
use crate::printing::prompt::Consent;
use crate::printing::report::Report;
use crate::reading::diagnostic::Diagnostic;
use crate::reading::events::Operation;
use crate::reading::state::Resource;
use crate::reading::steps;
use crate::running::stack::Stack;

pub async fn run(stack: Stack<'_>, consent: Consent, report: &mut Report) -> Result<()> {
    review::warn_of_unfinished_adoption(&stack, report);
    let (state, project) = (stack.state().await?, &stack.project_id);
    if state.pending_creates().next().is_some() {
        let warning = "an interrupted update may have made objects that the stack does not hold, and those will stay";
        report.note(Diagnostic::new(
            "warning",
            "",
            &format!("{warning}\nhint: `{} plan` finds them", report.invocation),
        ));
    }
    // A hook is code of the program, which a destroy does not run otherwise.
    let has_hooks = state.resources.iter().any(Resource::has_delete_hook);
    let destroy: &[&str] = if has_hooks { &["destroy", "--run-program"] } else { &["destroy"] };

    let preview =
        stack.pulumi.operate(Operation::Preview, "planning", &[destroy, &["--preview-only"]].concat()).await?;
    let preview = preview.with_facts_of(&state);
    report.record(&preview)?;
    report.steps = steps::planned(&preview, project);
    report.changes = steps::counts(&preview, &report.steps);
    report.show_steps("No changes.")?;
    consent.obtain(&format!("Delete all this from {project}?")).await?;
    approval::ensure_same_state(&state.digests, &stack.state().await?, "the plan was shown")?;

    let arguments = [destroy, &["--yes", "--skip-preview"]].concat();
    let events = stack.pulumi.operate(Operation::Update, "applying", &arguments).await?.with_facts_of(&state);
    report.take_update(&events, project);
    report.record(&events)?;
    report.summary.push(format!("Done, with {} in {project}.", counted(report.steps.len(), "change")));
    Ok(())
}
