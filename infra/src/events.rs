//! What an operation did, from Pulumi's structured events.

use std::collections::BTreeMap;

use agentcloud_protocol::codec::{SIGNATURE, UNKNOWNS};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::state::{Resource, or_default};

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Diagnostic {
    pub severity: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub urn: String,
    pub message: String,
    #[serde(skip_serializing)]
    pub ephemeral: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Op {
    Create,
    CreateReplacement,
    Update,
    Delete,
    #[serde(other)]
    Other,
}

/// One step of the engine.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EngineStep {
    pub op: Op,
    pub urn: String,
    pub r#type: String,
    pub new: Option<Resource>,
    #[serde(default, deserialize_with = "or_default")]
    pub detailed_diff: BTreeMap<String, IgnoredAny>,
    /// The provider's URN, then `::` and its ID.
    #[serde(default)]
    pub provider: String,
}

#[derive(Deserialize)]
struct StepEvent {
    metadata: EngineStep,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    #[serde(default, deserialize_with = "or_default")]
    resource_changes: BTreeMap<String, u64>,
}

/// A line of the event log has one of these, or something of no interest.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    diagnostic_event: Option<Diagnostic>,
    summary_event: Option<Summary>,
    resource_pre_event: Option<StepEvent>,
    res_outputs_event: Option<StepEvent>,
}

#[derive(Default)]
pub struct Events {
    pub changes: BTreeMap<String, u64>,
    pub diagnostics: Vec<Diagnostic>,
    /// Each step as it was about to run.
    pub planned: Vec<EngineStep>,
    /// Each step once it had run.
    pub finished: Vec<EngineStep>,
    /// What Pulumi wrote to stderr, if it failed.
    pub failure: Option<String>,
}

pub fn is_secret(value: &Value) -> bool {
    value.get(SIGNATURE).is_some() || value == "[secret]"
}

fn redacted(value: &Value) -> Value {
    match value {
        _ if is_secret(value) => "[secret]".into(),
        Value::String(text) if UNKNOWNS.contains(&text.as_str()) => "[unknown]".into(),
        Value::Array(items) => items.iter().map(redacted).collect(),
        Value::Object(object) => object.iter().map(|(key, value)| (key, redacted(value))).collect(),
        plain => plain.clone(),
    }
}

impl Events {
    pub fn parse(log: &str, failure: Option<String>) -> Self {
        let mut events = Self { failure, ..Self::default() };
        // The last line may be cut short if Pulumi was killed.
        for line in log.lines().filter_map(|line| serde_json::from_str::<Line>(line).ok()) {
            let lasting = line.diagnostic_event.filter(|found| !found.ephemeral && found.severity != "debug");
            events.diagnostics.extend(lasting.map(|found| Diagnostic {
                severity: found.severity.replace("#err", ""),
                message: found.message.trim().into(),
                ..found
            }));
            events.changes.extend(line.summary_event.into_iter().flat_map(|summary| summary.resource_changes));
            events.planned.extend(line.resource_pre_event.map(|event| event.metadata));
            events.finished.extend(line.res_outputs_event.map(|event| event.metadata));
        }
        events
    }

    /// The stack's outputs, with secrets redacted.
    pub fn outputs(&self) -> Map<String, Value> {
        let stack = self.finished.iter().rfind(|step| step.r#type == "pulumi:pulumi:Stack");
        let outputs = stack.and_then(|step| step.new.as_ref()).into_iter().flat_map(|stack| &stack.outputs);
        outputs.map(|(name, value)| (name.clone(), redacted(value))).collect()
    }
}
