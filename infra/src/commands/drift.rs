//! `drift`: what was done outside Pulumi.

use anyhow::Result;

use crate::checks::grants;
use crate::printing::findings::{Added, Drift};
use crate::printing::markdown::code_span;
use crate::printing::report::Report;
use crate::reading::schema::ROLE;
use crate::reading::steps::{self, Action, Step};
use crate::running::stack::Stack;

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

    report.show_steps("No drift.");
    let [repair, adopt] =
        ["apply --refresh", "adopt --only ID"].map(|rest| code_span(&format!("{} {rest}", report.invocation)));
    if !report.drift.is_empty() {
        report.summary.push(format!("To restore what the program says, run {repair}."));
    }
    if !report.added.is_empty() {
        report
            .summary
            .push(format!("No apply removes what was added. Delete it on the platform, or take it in with {adopt}."));
        report.exit_status = if exclusive { 2 } else { 0 };
    }
    Ok(())
}
