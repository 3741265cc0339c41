//! `drift`: lists the changes that were made outside Pulumi.

use agentcloud_protocol::is_internal;
use anyhow::Result;

use crate::checks::grants::{self, Outside};
use crate::checks::naming;
use crate::printing::findings::{Added, Drift};
use crate::printing::markdown::code_span;
use crate::printing::report::Report;
use crate::reading::drift::drifted;
use crate::reading::events::Operation;
use crate::reading::schema::{ROLE, SUBJECTS};
use crate::reading::state::Resource;
use crate::reading::steps::{self, Action, Step};
use crate::running::stack::Stack;

fn added(Outside { grant, anchor, held_by }: Outside) -> Added {
    let (role, subject) = match anchor.r#type == ROLE {
        true => (anchor.urn.clone(), None),
        false => (grant.text_input("roleId").unwrap_or_default().to_owned(), Some(anchor.urn.clone())),
    };
    let properties = grant.inputs.into_iter().filter(|(name, _)| !is_internal(name)).collect();
    Added { r#type: grant.r#type, id: grant.id, role, subject, held_by, properties }
}

pub async fn run(stack: Stack<'_>, exclusive: bool, report: &mut Report) -> Result<()> {
    let events =
        stack.pulumi.operate(Operation::Refresh, "reading the platform", &["refresh", "--preview-only"]).await?;
    report.record(&events)?;
    let state = stack.state().await?;
    let events = events.with_facts_of(&state);
    report.steps = drifted(&events, &stack.project_id);
    report.changes = steps::counts(&events, &report.steps);
    // The engine's count includes resources that the program only reads with `get`.
    let changed = report.steps.iter().filter(|step| step.action != Action::Deleted).count() as u64;
    report.changes.insert("update".into(), changed);
    report.changes.retain(|_, count| *count > 0);
    report.outputs = events.outputs();
    let in_short = |step: &Step| {
        let deleted = step.action == Action::Deleted;
        let properties = step.changes.iter().filter(|_| !deleted).map(|change| change.property.clone()).collect();
        Some(Drift { urn: step.urn.clone()?, deleted, properties })
    };
    report.drift = report.steps.iter().filter_map(in_short).collect();
    report.drift.sort_by(|a, b| a.urn.cmp(&b.urn));

    let can_have_grants = |held: &&Resource| held.r#type == ROLE || SUBJECTS.contains(&held.r#type.as_str());
    let anchors = state.resources.iter().filter(can_have_grants).filter(|held| held.holds_object());
    for outside in grants::attached_to(&stack, anchors.collect(), &events, &state, report).await? {
        let note = outside.held_by.as_ref().map(|other| format!("the stack {other} holds it"));
        let step = Step::outside(Action::Added, &outside.grant, outside.anchor.name(), &stack.project_id);
        report.steps.push(step.noting(note));
        report.added.push(added(outside));
    }

    let mut found = std::mem::take(&mut report.steps);
    naming::describe(&stack, &mut found, &events, None, report).await?;
    report.steps = found;
    report.show_steps("No drift.")?;
    let [repair, adopt] =
        ["apply --refresh", "adopt --only ID"].map(|rest| code_span(&format!("{} {rest}", report.invocation)));
    if !report.drift.is_empty() {
        report.summary.push(format!("To restore what the program says, run {repair}."));
    }
    if report.added.iter().any(|added| added.held_by.is_none()) {
        report.summary.push(format!(
            "`apply` does not remove what was added. If you know that no other stack holds it, delete it on the platform, \
             or take it in with {adopt}."
        ));
    }
    if exclusive && !report.added.is_empty() {
        report.exit_status = 2;
    }
    Ok(())
}
