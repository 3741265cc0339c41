//! Reports what is running and what is left to do after a failed update.

use agentcloud_api::{text_of, with_field};
use anyhow::Result;

use crate::checks::{approval, providers};
use crate::printing::report::Report;
use crate::reading::diagnostic::Diagnostic;
use crate::reading::events::Events;
use crate::reading::names::Names;
use crate::reading::schema::DEPLOYMENT;
use crate::reading::steps::Step;
use crate::running::interrupts;
use crate::running::stack::Stack;

/// Names the steps of the plan that the update did not get to.
pub fn list_steps_left(planned: &[Step], done: &[Step], report: &mut Report) {
    let mut left = approval::remaining(planned, done);
    left.retain(|step| report.failed_steps.iter().all(|failed| failed.urn != step.urn));
    if !left.is_empty() {
        let lines: Vec<String> = left.iter().map(approval::in_short).collect();
        report.summary.push(format!("\nThese steps of the plan were not done:{}", approval::listed(&lines)));
    }
    report.steps_left = left;
}

/// Says for each deployment that failed what its service runs now. Only the platform knows that for sure.
pub async fn tell_what_runs(stack: &Stack<'_>, events: &Events, report: &mut Report) -> Result<()> {
    let is_in_the_project = providers::is_in_the_stacks_project(events, stack);
    let failed = events.failed_steps.iter().filter(|step| step.r#type == DEPLOYMENT);
    for deployment in failed.filter_map(|step| step.new.as_ref()).filter(|new| is_in_the_project(new)) {
        interrupts::ensure_none()?;
        let Some(service_id) = deployment.reference("serviceId") else { continue };
        let mut filter = with_field("service_id", service_id);
        filter.extend(with_field("status", "healthy"));
        let running = stack.platform.newest("service-deployments", &filter, 1).await?.pop();
        let service = Names::of(events, None, stack.plugin.schema().await?).label(deployment, "serviceId");
        let message = match running {
            Some(running) => format!("the service {service} still runs {}", text_of(&running, "image_version_id")),
            None => format!("the service {service} has no healthy deployment"),
        };
        report.note(Diagnostic::new("info", &deployment.urn, &message));
    }
    Ok(())
}
