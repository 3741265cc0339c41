//! `drift`: what was done outside Pulumi.

use anyhow::Result;

use crate::findings::{Added, Drift};
use crate::grants;
use crate::report::Report;
use crate::schema::ROLE;
use crate::stack::Stack;
use crate::steps::{self, Action, Step};

pub async fn run(stack: Stack<'_>, exclusive: bool, report: &mut Report) -> Result<()> {
    let events = stack.pulumi.operate("reading the platform", &["refresh", "--preview-only"]).await?;
    report.record(&events)?;
    report.steps = steps::drifted(&events, &stack.project_id);
    let in_short = |step: &Step| {
        let deleted = step.action == Action::Deleted;
        let properties = step.changes.iter().filter(|_| !deleted).map(|change| change.property.clone()).collect();
        Some(Drift { urn: step.urn.clone()?, deleted, properties })
    };
    report.drift = report.steps.iter().filter_map(in_short).collect();
    report.drift.sort_by(|a, b| a.urn.cmp(&b.urn));

    if events.planned.iter().any(|step| step.r#type == ROLE) {
        for (role, grant) in grants::added_outside(&stack, &events, report).await? {
            report.steps.push(Step::added(&grant, role.name(), &stack.project_id));
            report.added.push(Added { r#type: grant.r#type, id: grant.id, role: role.urn, properties: grant.inputs });
        }
    }

    let command = report.invocation.clone();
    report.show_steps("No drift.");
    if !report.drift.is_empty() {
        report.summary.push(format!("To restore what the program says, run `{command} apply --refresh`."));
    }
    if !report.added.is_empty() {
        report.summary.push(format!(
            "No apply removes what was added. Delete it on the platform, or take it in with `{command} adopt --only ID`."
        ));
        report.exit_status = if exclusive { 2 } else { 0 };
    }
    Ok(())
}
