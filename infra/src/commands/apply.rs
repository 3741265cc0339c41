//! `apply`: does what was shown and agreed to, or stops.
//!
//! Two checks enforce that. This command checks that the state has not changed since the plan was made. The engine
//! checks each step against the plan while it holds the stack's lock.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};
use semver::Version;

use super::aftermath;
use super::arguments::ApplyOptions;
use super::inspection::output_line;
use super::preview;
use super::review::{self, Basis, Review};
use crate::checks::saved_plan::{SavedPlan, Targets};
use crate::checks::{approval, data_loss};
use crate::printing::console::counted;
use crate::printing::prompt::Consent;
use crate::printing::report::Report;
use crate::reading::engine_plan::Binding;
use crate::reading::events::Events;
use crate::reading::schema::ROLE;
use crate::reading::steps::{self, Action, Step};
use crate::running::operations::WaitingUpdate;
use crate::running::stack::Stack;

/// A value that is unknown in the preview may lead to steps that the plan lacks. The engine stops at those, and the
/// rest is planned and applied in another round.
const MOST_ROUNDS: usize = 4;
/// Older engines save the delete of a renamed resource under its new URN, but then look for it under the old one.
const FIRST_TO_FOLLOW_ALIASES: Version = Version::new(3, 280, 0);
const SAVED: &str = "the plan was saved";
const PROGRAM: &str = "the program, its config or the platform";

struct Apply<'a> {
    stack: Stack<'a>,
    options: &'a ApplyOptions,
    consent: Consent,
    /// An update that was started during the first preview.
    early_update: Option<WaitingUpdate>,
    /// The steps that all rounds so far have carried out, and their counts.
    done: Vec<Step>,
    counts: BTreeMap<String, u64>,
}

pub async fn run(mut stack: Stack<'_>, options: &ApplyOptions, consent: Consent, report: &mut Report) -> Result<()> {
    let saved = options.plan_file.as_ref().map(|file| SavedPlan::read(file, &stack)).transpose()?;
    if saved.is_some() || !consent.given {
        stack.pulumi.leave_new_ids_unknown();
    }
    review::warn_of_unfinished_adoption(&stack, report);
    let mut apply = Apply { stack, options, consent, early_update: None, done: Vec::new(), counts: BTreeMap::new() };
    let result = apply.in_rounds(saved, report).await;
    if !apply.done.is_empty() && (result.is_err() || !report.conflicts.is_empty()) {
        report.summary.push(format!(
            "Stopped, after {} in {}.",
            counted(apply.done.len(), "change"),
            apply.stack.project_id
        ));
    }
    if report.applied {
        steps::sort(&mut apply.done);
        report.steps = apply.done;
        report.changes = apply.counts;
    }
    result
}

fn update_flags(basis: &Basis, binding: Binding) -> Vec<String> {
    // After a delay or with a refresh, keep Pulumi's own preview, which checks the whole plan before any change.
    let skip_preview = format!("--skip-preview={}", binding == Binding::Steps && !basis.refresh);
    [vec![skip_preview], basis.flags()].concat()
}

impl Apply<'_> {
    async fn in_rounds(&mut self, saved: Option<SavedPlan>, report: &mut Report) -> Result<()> {
        let (mut basis, mut review, binding) = self.first_plan(saved, report).await?;
        let mut is_approved = false;
        for _ in 0..MOST_ROUNDS {
            review.show(report)?;
            if !review.conflicts.is_empty() {
                report.summary.extend(self.done.is_empty().then(|| "Nothing was changed.".into()));
                return Ok(());
            }
            if !is_approved {
                data_loss::obtain_consent(&review.data_loss, &self.options.allow_data_loss, self.consent).await?;
                self.consent.obtain(&format!("Apply this to {}?", self.stack.project_id)).await?;
            }
            if !self.consent.given {
                // The question may have been open for hours.
                self.ensure_same_state(&basis).await?;
                let fresh = Review::make(&self.stack, &basis, report).await?;
                self.ensure_unchanged(&review.differences(&fresh))?;
                if !fresh.conflicts.is_empty() {
                    report.conflicts = fresh.conflicts;
                    return Ok(());
                }
            }

            let events = self.update(&basis, &review, binding).await?;
            let done = self.count(&events, &review, report);
            if events.refusals.is_empty() || !events.failed_steps.is_empty() || events.gap.is_some() {
                let concluded = self.conclude(&events, report);
                if concluded.is_err() && events.gap.is_none() && !events.failed_steps.is_empty() {
                    // Ignore a failure here, so that it does not hide the update's own error.
                    _ = aftermath::tell_what_runs(&self.stack, &events, report).await;
                    aftermath::list_steps_left(&review.steps, &done, report);
                }
                return concluded;
            }
            if self.done.is_empty() {
                return self.refuse(&events, &basis, &review, report).await;
            }

            let approved = approval::remaining(&review.steps, &done);
            let losses: HashSet<String> = review.data_loss.into_iter().map(|loss| loss.id).collect();
            let targets = basis.targets.after(&done);
            basis = Basis::new(&self.stack, self.stack.state().await?, false, report).await?;
            basis.targets = targets;
            review = Review::make(&self.stack, &basis, report).await?;
            is_approved = approval::covers(&approved, &review.steps)
                && review.data_loss.iter().all(|loss| losses.contains(&loss.id));
            if !is_approved && binding == Binding::Outputs {
                let reasons = approval::listed(&approval::differences(&approved, &review.steps));
                bail!(
                    "the update stopped halfway, as its remaining steps differ from the saved plan:{reasons}\nhint: plan again"
                );
            }
            report.tell("\nThe update needs steps that the first plan could not foresee. This is the rest.\n");
        }
        bail!(
            "the update stopped halfway, as each of {MOST_ROUNDS} plans led to steps that it could not foresee\n\
             hint: move resources out of callbacks that wait for an output, such as `apply`"
        )
    }

    fn since(&self) -> &'static str {
        if self.options.plan_file.is_some() { SAVED } else { "the plan was shown" }
    }

    async fn ensure_same_state(&self, basis: &Basis) -> Result<()> {
        approval::ensure_same_state(&basis.state.digests, &self.stack.state().await?, self.since())
    }

    fn ensure_unchanged(&self, differences: &[String]) -> Result<()> {
        if differences.is_empty() { Ok(()) } else { Err(approval::outdated(PROGRAM, self.since(), differences)) }
    }

    async fn first_plan(&mut self, saved: Option<SavedPlan>, report: &mut Report) -> Result<(Basis, Review, Binding)> {
        let stack = &self.stack;
        let is_plain = saved.is_none() && !self.options.refresh && self.options.targets.is_empty();
        let start_update = || {
            if self.consent.given {
                // If this fails, `update` tries again and reports the error.
                self.early_update = stack.pulumi.start_update(update_flags(&Basis::default(), Binding::Steps)).ok();
            }
        };
        let (state, early_preview) = preview::beside_state(stack, is_plain, start_update).await?;
        let origin = saved.as_ref().map(|saved| &saved.origin);
        origin.map(|origin| approval::ensure_same_state(&origin.state, &state, SAVED)).transpose()?;
        let refresh = self.options.refresh || origin.is_some_and(|origin| origin.refresh);
        let mut basis = Basis::new(stack, state, refresh, report).await?;
        basis.targets = match origin {
            Some(origin) => origin.targets.clone(),
            None => Targets::resolve(&self.options.targets, stack, &basis.state, report).await?,
        };
        // Saving a refresh invalidates a saved plan. So skip it if consent may still be refused, and the plan be needed
        // again.
        if origin.is_none_or(|origin| self.consent.given && !origin.loses_data) {
            basis.save_refresh(stack, report).await?;
        }
        let review = Review::make_with(stack, &basis, early_preview, report).await?;
        let Some(SavedPlan { mut origin, engine }) = saved else {
            return Ok((basis, review, if self.consent.given { Binding::Steps } else { Binding::Inputs }));
        };
        origin.upgrade(&review.steps, &review.preview);
        let saved = Review { steps: origin.steps, outputs: origin.outputs, engine_plan: engine, ..review.clone() };
        self.ensure_unchanged(&saved.differences(&review))?;
        Ok((basis, saved, Binding::Outputs))
    }

    async fn update(&mut self, basis: &Basis, review: &Review, binding: Binding) -> Result<Events> {
        let mut plan = review.engine_plan.clone().bound(binding, &review.preview);
        let renames = plan.renames_that_delete_first(&review.preview);
        if !renames.is_empty() && self.stack.pulumi.version().await?.is_some_and(|it| it < FIRST_TO_FOLLOW_ALIASES) {
            renames.iter().for_each(|(old_urn, new_urn)| plan.move_first_step(new_urn, old_urn));
        }
        let plan = serde_json::to_vec(&plan)?;
        let flags = update_flags(basis, binding);
        let update = match self.early_update.take().filter(|update| update.flags == flags) {
            Some(update) => update,
            None => self.stack.pulumi.start_update(flags)?,
        };
        let events =
            self.stack.pulumi.finish_update(update, plan, &review.fates, self.ensure_same_state(basis)).await?;
        Ok(events.with_facts_of(&basis.state))
    }

    /// Adds what the update did to the result, and returns it.
    fn count(&mut self, events: &Events, review: &Review, report: &mut Report) -> Vec<Step> {
        report.take_update(events, &self.stack.project_id);
        let mut done = std::mem::take(&mut report.steps);
        let deleted = steps::carried_out(events).into_iter().filter_map(|step| step.deleted_object());
        let roles: HashSet<&str> = deleted.filter(|old| old.r#type == ROLE).map(|role| role.name()).collect();
        let went_with_its_role = |step: &&Step| {
            step.urn.is_none()
                && step.action == Action::Delete
                && step.parent.as_deref().is_some_and(|role| roles.contains(role))
        };
        done.extend(review.steps.iter().filter(went_with_its_role).cloned());
        self.done.extend(done.iter().cloned());
        // A later round counts the resources that earlier rounds changed as unchanged, so subtract those.
        self.counts.remove("same");
        let changed: u64 = self.counts.iter().filter(|(kind, _)| *kind != "delete").map(|(_, count)| count).sum();
        report.changes.entry("same".into()).and_modify(|same| *same = same.saturating_sub(changed));
        for (kind, count) in std::mem::take(&mut report.changes) {
            *self.counts.entry(kind).or_default() += count;
        }
        done
    }

    /// The error for an update that violated its plan before it changed anything.
    async fn refuse(&self, events: &Events, basis: &Basis, approved: &Review, report: &mut Report) -> Result<()> {
        let fresh = Review::make(&self.stack, basis, report).await?;
        let mut reasons = approved.differences(&fresh);
        if reasons.is_empty() {
            reasons
                .extend(events.refusals.iter().map(|found| approval::in_words(found, &approved.steps, &fresh.steps)));
            reasons.dedup();
        }
        Err(approval::outdated(PROGRAM, self.since(), &reasons))
    }

    fn conclude(&self, events: &Events, report: &mut Report) -> Result<()> {
        let is_undecipherable = events.diagnostics.iter().any(|found| found.message.contains("cipher: message auth"));
        if is_undecipherable && events.begun.is_empty() && self.options.plan_file.is_some() {
            return Err(approval::outdated("the key of the stack's secrets", SAVED, &[]));
        }
        report.record(events)?;
        report.summary.push(format!("Done, with {} in {}.", counted(self.done.len(), "change"), self.stack.project_id));
        if !report.outputs.is_empty() {
            report.summary.push("\nOutputs:".into());
            report.summary.extend(report.outputs.iter().map(|output| format!("  {}", output_line(output))));
        }
        Ok(())
    }
}
