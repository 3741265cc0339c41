//! What an operation did, from Pulumi's structured events.

use std::collections::BTreeMap;

use agentcloud_protocol::codec::{SIGNATURE, UNKNOWNS};
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Clone, PartialEq, Serialize)]
pub struct Diagnostic {
    pub severity: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub urn: String,
    pub message: String,
}

#[derive(Default)]
pub struct Events {
    pub changes: BTreeMap<String, u64>,
    pub diagnostics: Vec<Diagnostic>,
    /// Each step's metadata as it was about to run.
    pub planned: Vec<Value>,
    /// Each step's metadata once it had run.
    pub finished: Vec<Value>,
    /// What Pulumi wrote to stderr, if it failed.
    pub failure: Option<String>,
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub fn is_secret(value: &Value) -> bool {
    value.get(SIGNATURE).is_some() || value == "[secret]"
}

/// A resource's logical name.
pub fn name_in(urn: &str) -> &str {
    urn.splitn(4, "::").last().unwrap_or(urn)
}

fn redacted(value: &Value) -> Value {
    match value {
        _ if is_secret(value) => "[secret]".into(),
        _ if UNKNOWNS.contains(&text(value)) => "[unknown]".into(),
        Value::Array(items) => items.iter().map(redacted).collect(),
        Value::Object(object) => object.iter().map(|(key, value)| (key, redacted(value))).collect(),
        plain => plain.clone(),
    }
}

impl Events {
    pub fn parse(log: &str, failure: Option<String>) -> Self {
        let mut events = Self { failure, ..Self::default() };
        // The last line may be cut short if Pulumi was killed.
        for mut event in log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
            let diagnostic = &event["diagnosticEvent"];
            if diagnostic.is_object() && diagnostic["ephemeral"] != true && diagnostic["severity"] != "debug" {
                let [severity, urn, message] =
                    ["severity", "urn", "message"].map(|field| text(&diagnostic[field]).trim().to_owned());
                events.diagnostics.push(Diagnostic { severity: severity.replace("#err", ""), urn, message });
            } else if let Some(summary) = event.get_mut("summaryEvent") {
                events.changes = serde_json::from_value(summary["resourceChanges"].take()).unwrap_or_default();
            } else if let Some(step) = event.get_mut("resourcePreEvent") {
                events.planned.push(step["metadata"].take());
            } else if let Some(step) = event.get_mut("resOutputsEvent") {
                events.finished.push(step["metadata"].take());
            }
        }
        events
    }

    /// The stack's outputs, with secrets redacted.
    pub fn outputs(&self) -> Map<String, Value> {
        let stack = self.finished.iter().rfind(|step| step["type"] == "pulumi:pulumi:Stack");
        stack
            .into_iter()
            .flat_map(|step| members(&step["new"]["outputs"]))
            .map(|(name, value)| (name.clone(), redacted(value)))
            .collect()
    }
}
