//! What an operation did, from Pulumi's structured events.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value};

use super::diagnostic::{Departure, Diagnostic, Refusal};
use super::event_log::{self, EngineStep, Event, Op};
use super::state::{Resource, STACK, State};
use super::values::{hide_texts, is_masked, redacted};

/// Pulumi repeats this for a plugin on `PATH`, which is where we put it on purpose.
pub const OWN_PLUGIN_WARNING: &str = "using pulumi-resource-agentcloud from $PATH";
/// Messages to drop. The last two suggest a plain Pulumi command, which would run on the wrong backend.
const NOT_FOR_OUR_USERS: [&str; 3] =
    [OWN_PLUGIN_WARNING, "Update plan written to", "pending operations from previous deployment"];

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Preview,
    Update,
    /// Its summary counts the outcome of each refresh, such as `update`, and not `refresh` steps.
    Refresh,
}

#[derive(Default)]
pub struct Events {
    /// The counts of the engine's closing summary, by kind of step.
    pub summary: Option<BTreeMap<String, u64>>,
    /// Errors and warnings are deduplicated.
    pub diagnostics: Vec<Diagnostic>,
    pub refusals: Vec<Refusal>,
    /// Each step as it was about to run.
    pub begun: Vec<EngineStep>,
    /// Each step once it had run.
    pub finished: Vec<EngineStep>,
    pub failed_steps: Vec<EngineStep>,
    /// True for a preview, and for an update that stopped after its own preview.
    pub only_previewed: bool,
    pub failed: bool,
    /// Why the event log is known to be incomplete.
    pub gap: Option<String>,
}

impl Events {
    pub fn read(operation: Operation, log: &[u8], stderr: &str, succeeded: bool) -> Self {
        let mut events = Self { failed: !succeeded, ..Self::default() };
        let mut unreadable = false;
        for event in event_log::parse(log) {
            match event {
                Some(event) => events.take_in(event),
                None => unreadable = true,
            }
        }
        events.add_stderr(stderr);
        events.sift_diagnostics();
        // Pulumi exits with 0 even if it could not write its log.
        events.gap = match &events.summary {
            _ if unreadable => Some("one of its events cannot be read".into()),
            None if succeeded || !events.begun.is_empty() => Some("it has no closing summary".into()),
            Some(_) if succeeded && operation == Operation::Update && events.only_previewed => {
                Some("it ends with the preview".into())
            }
            Some(summary) if succeeded => events.disagreement(operation, summary),
            _ => None,
        };
        events
    }

    fn take_in(&mut self, event: Event) {
        let lasting = event.diagnostic_event.filter(|found| !found.ephemeral && found.severity != "debug");
        self.diagnostics.extend(lasting.map(|found| Diagnostic::new(&found.severity, &found.urn, &found.message)));
        self.diagnostics.extend(event.policy_event.map(|found| {
            let severity = if found.enforcement_level == "mandatory" { "error" } else { "warning" };
            Diagnostic::new(severity, &found.resource_urn, &format!("{}: {}", found.policy_name, found.message))
        }));
        if let Some(summary) = event.summary_event {
            self.summary = Some(summary.resource_changes);
        }
        self.only_previewed |= event.resource_pre_event.as_ref().is_some_and(|event| event.planning);
        self.begun.extend(event.resource_pre_event.map(|event| event.metadata));
        self.finished.extend(event.res_outputs_event.map(|event| event.metadata));
        self.failed_steps.extend(event.res_op_failed_event.map(|event| event.metadata));
    }

    /// Some failures, such as a locked stack, are in no event.
    fn add_stderr(&mut self, stderr: &str) {
        let said: Vec<&str> = stderr.lines().filter(|line| !line.contains(OWN_PLUGIN_WARNING)).collect();
        // A warning is not the cause of a failure, and as an error it would hide that the plan was refused.
        let is_cause = self.failed && !said.iter().all(|line| line.starts_with("warning: "));
        let said = Diagnostic::new(if is_cause { "error" } else { "warning" }, "", &said.join("\n"));
        if !self.diagnostics.iter().any(|found| found.message.contains(&said.message)) {
            self.diagnostics.push(said);
        }
    }

    fn sift_diagnostics(&mut self) {
        let mut seen = HashSet::new();
        let has_cause = self.diagnostics.iter().any(|found| found.is_error() && !found.is_verdict());
        for found in std::mem::take(&mut self.diagnostics) {
            let is_noise = found.message.is_empty()
                || NOT_FOR_OUR_USERS.iter().any(|text| found.message.contains(text))
                || (has_cause && found.is_verdict());
            match Refusal::find(&found).filter(|_| found.is_error()) {
                Some(refusal) => self.refusals.push(refusal),
                None if is_noise => {}
                None if found.is_program_output() || seen.insert(found.clone()) => self.diagnostics.push(found),
                None => {}
            }
        }
        // After any other error, the engine also complains of each step of its plan that it did not get to.
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            self.refusals.retain(|refusal| refusal.departure != Departure::MissingStep);
        }
    }

    /// Checks the parsed steps against the counts in the engine's summary.
    fn disagreement(&self, operation: Operation, summary: &BTreeMap<String, u64>) -> Option<String> {
        let steps = if operation == Operation::Refresh { &self.finished } else { &self.begun };
        let mut own = BTreeMap::<String, u64>::new();
        for step in steps.iter().filter(|step| step.logical || operation == Operation::Refresh) {
            if !step.resource().is_some_and(Resource::is_default_provider) {
                *own.entry(step.op.name()).or_default() += 1;
            }
        }
        // None of these changes anything, and the engine counts only some of each.
        let uncounted = [Op::Same, Op::Read, Op::Refresh, Op::Diff].map(|op| op.name());
        let kinds: BTreeSet<_> = own.keys().chain(summary.keys()).filter(|kind| !uncounted.contains(kind)).collect();
        kinds.into_iter().find_map(|kind| {
            let [own, engines] = [&own, summary].map(|counts| counts.get(kind).copied().unwrap_or(0));
            (own != engines).then(|| format!("its summary counts {engines} of the step `{kind}`, and it lists {own}"))
        })
    }

    /// Copies the flags that events lack from the state to each step's old resource. Older engines omit even
    /// `external`.
    pub fn with_facts_of(mut self, state: &State) -> Self {
        let mut by_urn = HashMap::<&str, Vec<&Resource>>::new();
        state.resources.iter().for_each(|held| by_urn.entry(&held.urn).or_default().push(held));
        for old in self.all_steps().filter_map(|step| step.old.as_mut()) {
            let mut candidates = by_urn.get(old.urn.as_str()).into_iter().flatten();
            if let Some(held) = candidates.find(|held| held.id == old.id) {
                old.external = held.external;
                old.pending_replacement = held.pending_replacement;
            }
        }
        self
    }

    pub fn all_steps(&mut self) -> impl Iterator<Item = &mut EngineStep> {
        self.begun.iter_mut().chain(&mut self.finished).chain(&mut self.failed_steps)
    }

    pub fn of_the_stack(&self) -> Option<&EngineStep> {
        self.finished.iter().rfind(|step| step.r#type == STACK)
    }

    /// The stack's outputs, with secrets redacted. A text that has a config secret in it counts as a secret.
    pub fn outputs(&self) -> Map<String, Value> {
        let outputs =
            self.of_the_stack().and_then(|step| step.new.as_ref()).into_iter().flat_map(|stack| &stack.outputs);
        let mut outputs: Map<_, _> = outputs.map(|(name, value)| (name.clone(), redacted(value))).collect();
        outputs.values_mut().for_each(|value| hide_texts(value, &is_masked));
        outputs
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::reading::samples::step;

    #[test]
    fn steps_that_an_error_left_undone_do_not_hide_that_error() {
        let error = |message| json!({"diagnosticEvent": {"severity": "error", "message": message}}).to_string() + "\n";
        let undone = error("expected resource operations for urn:a but none were seen") + &error("update failed");
        let read = |log: &str| Events::read(Operation::Update, log.as_bytes(), "", false);
        let alone = read(&undone);
        let with_cause = read(&(error("a policy forbids it") + &undone));
        assert_eq!((alone.refusals.len(), alone.diagnostics.len()), (1, 0));
        assert_eq!((with_cause.refusals.len(), with_cause.diagnostics[0].message.as_str()), (0, "a policy forbids it"));
    }

    #[test]
    fn a_log_that_lacks_anything_has_a_gap() {
        let delete =
            json!({"resourcePreEvent": {"metadata": step("delete", "Database db", json!({}), Value::Null, &[])}});
        let summary = json!({"summaryEvent": {"resourceChanges": {"delete": 1, "same": 1}}});
        let gap = |log: &str| Events::read(Operation::Preview, log.as_bytes(), "", true).gap;
        let whole = format!("{delete}\n{summary}");
        assert_eq!(gap(&whole), None);
        assert!((0..whole.len()).all(|length| gap(&whole[..length]).is_some()));
        assert_eq!(gap(&summary.to_string()).unwrap(), "its summary counts 1 of the step `delete`, and it lists 0");
        assert_eq!(gap(&format!("{{\"resourcePreEvent\": 1}}\n{whole}")).unwrap(), "one of its events cannot be read");
    }
}
