//! What an operation did, from Pulumi's structured events.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::reading::state::{Resource, STACK, or_default};
use crate::reading::values::redacted;

/// Pulumi repeats this for a plugin on `PATH`, which is where we put it on purpose.
pub const OWN_PLUGIN_WARNING: &str = "using pulumi-resource-agentcloud from $PATH";
/// The second advises a Pulumi command, which would run on the wrong backend.
const NOT_FOR_OUR_USERS: [&str; 2] = [OWN_PLUGIN_WARNING, "Update plan written to"];

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(default)]
pub struct Diagnostic {
    pub severity: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub urn: String,
    pub message: String,
    /// It only says how far a step has come.
    #[serde(skip_serializing)]
    pub ephemeral: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Op {
    Create,
    Update,
    Delete,
    /// It stands between the next two, which do the work, in either order.
    Replace,
    CreateReplacement,
    DeleteReplaced,
    Import,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PropertyDiff {
    pub diff_kind: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EngineStep {
    pub op: Op,
    pub urn: String,
    pub r#type: String,
    pub old: Option<Resource>,
    pub new: Option<Resource>,
    /// By the path of each property that differs. Some providers give only the next two.
    #[serde(default, deserialize_with = "or_default")]
    pub detailed_diff: BTreeMap<String, PropertyDiff>,
    #[serde(default)]
    pub diffs: Vec<String>,
    #[serde(default, rename = "keys")]
    pub replaced_by: Vec<String>,
}

#[derive(Deserialize)]
pub struct StepEvent {
    pub metadata: EngineStep,
    #[serde(default)]
    pub planning: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    #[serde(default, deserialize_with = "or_default")]
    resource_changes: BTreeMap<String, u64>,
}

#[derive(Deserialize)]
pub struct Notice {
    pub message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Violation {
    #[serde(default)]
    resource_urn: String,
    message: String,
    policy_name: String,
    enforcement_level: String,
}

/// A line of the event log has one of these, or something of no interest.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub diagnostic_event: Option<Diagnostic>,
    pub stdout_event: Option<Notice>,
    pub resource_pre_event: Option<StepEvent>,
    pub res_outputs_event: Option<StepEvent>,
    pub res_op_failed_event: Option<StepEvent>,
    summary_event: Option<Summary>,
    policy_event: Option<Violation>,
}

/// The file that Pulumi writes its events to.
pub struct EventLog {
    file: File,
    unfinished_line: Vec<u8>,
}

impl EventLog {
    pub fn follow(file: File) -> Self {
        Self { file, unfinished_line: Vec::new() }
    }

    /// The events since the last call.
    pub fn news(&mut self) -> io::Result<Vec<Event>> {
        // An update starts the file anew after its own preview.
        if self.file.metadata()?.len() < self.file.stream_position()? {
            self.file.rewind()?;
            self.unfinished_line.clear();
        }
        self.file.read_to_end(&mut self.unfinished_line)?;
        let whole = self.unfinished_line.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        let lines: Vec<u8> = self.unfinished_line.drain(..whole).collect();
        Ok(lines.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }
}

#[derive(Default)]
pub struct Events {
    pub changes: BTreeMap<String, u64>,
    /// Each error and warning is here once.
    pub diagnostics: Vec<Diagnostic>,
    /// Each step as it was about to run.
    pub planned: Vec<EngineStep>,
    /// Each step once it had run, if only in a preview.
    pub finished: Vec<StepEvent>,
    pub failed: bool,
}

impl Diagnostic {
    pub fn new(severity: &str, urn: &str, message: &str) -> Self {
        let severity = severity.replace("#err", "");
        let message = message.trim_end().trim_start_matches('\n');
        let message = message.strip_prefix(&format!("{severity}: ")).unwrap_or(message).to_owned();
        Self { severity, urn: urn.into(), message, ephemeral: false }
    }

    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }

    pub fn is_program_output(&self) -> bool {
        self.severity == "info"
    }

    /// It says no more than that there were other errors.
    fn is_verdict(&self) -> bool {
        ["preview failed", "update failed", "refresh failed", "destroy failed"].contains(&self.message.as_str())
    }
}

impl Events {
    pub fn new(log: Vec<Event>, stderr: &str, succeeded: bool) -> Self {
        let mut events = Self { failed: !succeeded, ..Self::default() };
        for event in log {
            let lasting = event.diagnostic_event.filter(|found| !found.ephemeral && found.severity != "debug");
            events
                .diagnostics
                .extend(lasting.map(|found| Diagnostic::new(&found.severity, &found.urn, &found.message)));
            events.diagnostics.extend(event.policy_event.map(|found| {
                let severity = if found.enforcement_level == "mandatory" { "error" } else { "warning" };
                Diagnostic::new(severity, &found.resource_urn, &format!("{}: {}", found.policy_name, found.message))
            }));
            events.changes.extend(event.summary_event.into_iter().flat_map(|summary| summary.resource_changes));
            events.planned.extend(event.resource_pre_event.map(|event| event.metadata));
            events.finished.extend(event.res_outputs_event);
        }
        events.add_stderr(stderr);

        let mut seen = HashSet::new();
        let has_cause = events.diagnostics.iter().any(|found| found.is_error() && !found.is_verdict());
        events.diagnostics.retain(|found| {
            let is_noise =
                found.message.is_empty() || NOT_FOR_OUR_USERS.iter().any(|text| found.message.contains(text));
            !(is_noise || (has_cause && found.is_verdict()))
                && (found.is_program_output() || seen.insert(found.clone()))
        });
        events
    }

    /// Some failures, such as a locked stack, are in no event.
    fn add_stderr(&mut self, stderr: &str) {
        let said: Vec<&str> = stderr.lines().filter(|line| !line.contains(OWN_PLUGIN_WARNING)).collect();
        let said = Diagnostic::new(if self.failed { "error" } else { "warning" }, "", &said.join("\n"));
        if !self.diagnostics.iter().any(|found| found.message.contains(&said.message)) {
            self.diagnostics.push(said);
        }
    }

    pub fn of_the_stack(&self) -> Option<&EngineStep> {
        self.finished.iter().map(|event| &event.metadata).rfind(|step| step.r#type == STACK)
    }

    /// The stack's outputs, with secrets redacted.
    pub fn outputs(&self) -> Map<String, Value> {
        let outputs =
            self.of_the_stack().and_then(|step| step.new.as_ref()).into_iter().flat_map(|stack| &stack.outputs);
        outputs.map(|(name, value)| (name.clone(), redacted(value))).collect()
    }
}
