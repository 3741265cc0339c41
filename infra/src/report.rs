//! A command's result: one JSON object, or a few lines for people.

use std::collections::BTreeMap;

use agentcloud_protocol::split_urn;
use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::events::{Diagnostic, Events};
use crate::verification::PluginFacts;

/// Room is left for the newline, and for the flag that says that something was cut.
const RESULT_LIMIT: usize = 1024 * 1024 - 64;
const LONGEST_ERROR: usize = 8192;

#[derive(Serialize)]
pub struct Conflict {
    pub urn: String,
    pub r#type: String,
    pub id: String,
}

#[derive(Serialize)]
pub struct Drift {
    pub urn: String,
    pub deleted: bool,
    pub properties: Vec<String>,
}

#[derive(Serialize)]
pub struct Unmanaged {
    pub resource: String,
    pub property: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub command: &'static str,
    pub exit_status: i32,
    pub error: Option<String>,
    pub stack: Option<String>,
    pub project_id: Option<String>,
    pub backend: Option<String>,
    pub plugin: Option<PluginFacts>,
    pub changes: BTreeMap<String, u64>,
    pub outputs: Map<String, Value>,
    pub conflicts: Vec<Conflict>,
    pub drift: Vec<Drift>,
    pub unmanaged: Vec<Unmanaged>,
    pub diagnostics: Vec<Diagnostic>,
    pub truncated: bool,
    /// What to tell a person, after Pulumi's own output.
    #[serde(skip)]
    pub summary: Vec<String>,
}

fn size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |bytes| bytes.len())
}

/// Drops items from the end until `excess` bytes are saved, and returns what is still to save.
fn shorten(items: &mut Vec<impl Serialize>, mut excess: usize) -> usize {
    while let Some(item) = items.pop_if(|_| excess > 0) {
        excess = excess.saturating_sub(size(&item));
    }
    excess
}

impl Report {
    pub fn new(command: &'static str) -> Self {
        Self { command, ..Self::default() }
    }

    /// Takes in an operation's events, and fails if the operation did.
    pub fn record(&mut self, events: &Events) -> Result<()> {
        (self.changes, self.outputs, self.diagnostics) =
            (events.changes.clone(), events.outputs(), events.diagnostics.clone());
        let Some(stderr) = &events.failure else { return Ok(()) };
        // Some failures, such as a locked stack, come before there is any event.
        let first_error = self.diagnostics.iter().find(|diagnostic| diagnostic.severity == "error");
        bail!(
            "Pulumi failed: {}",
            first_error.map_or(stderr.as_str(), |found| &found.message).trim().trim_start_matches("error: ")
        );
    }

    /// Prints the result and returns the exit status.
    pub fn finish(mut self, result: Result<()>, as_json: bool) -> i32 {
        self.error = result.err().map(|error| format!("{error:#}"));
        self.exit_status = match self.exit_status {
            _ if self.error.is_some() => 1,
            _ if !self.conflicts.is_empty() => 3,
            _ if !self.drift.is_empty() => 2,
            status => status,
        };
        if as_json {
            self.fit();
            println!("{}", json!(self));
        } else {
            self.lines().iter().for_each(|line| println!("{line}"));
        }
        if let Some(error) = &self.error {
            eprintln!("error: {error}");
        }
        self.exit_status
    }

    fn lines(&self) -> Vec<String> {
        let conflicts = self.conflicts.iter().map(|Conflict { urn, r#type, id }| {
            let name = split_urn(urn).1;
            format!("conflict: {name} exists already, outside this stack, as {id}\n  hint: agentcloud-infra pulumi -- import {type} '{name}' '{id}'")
        });
        let drift = self.drift.iter().map(|Drift { urn, deleted, properties }| {
            format!(
                "drift: {}: {}",
                split_urn(urn).1,
                if *deleted { "deleted".to_owned() } else { properties.join(", ") }
            )
        });
        let unmanaged = self
            .unmanaged
            .iter()
            .map(|found| format!("left unmanaged, as it is write-only: {}.{}", found.resource, found.property));
        conflicts.chain(drift).chain(unmanaged).chain(self.summary.iter().cloned()).collect()
    }

    /// Cuts lists, least important first. Outputs are whole or absent, since a cut one would pass for the real thing.
    fn fit(&mut self) {
        if size(&self.outputs) > RESULT_LIMIT - 2 * LONGEST_ERROR {
            let mut sizes: Vec<_> =
                std::mem::take(&mut self.outputs).into_iter().map(|(name, value)| (size(&value), name)).collect();
            sizes.sort_by(|a, b| b.cmp(a));
            let largest: Vec<_> = sizes.iter().take(10).map(|(size, name)| format!("{name} ({size} bytes)")).collect();
            let outcome = self.error.take().unwrap_or_else(|| format!("{} itself succeeded", self.command));
            self.error = Some(format!(
                "the outputs do not fit a result of 1 MiB; the largest are {}; {outcome}",
                largest.join(", ")
            ));
            self.exit_status = 1;
        }
        if let Some(error) = &mut self.error {
            error.truncate(error.floor_char_boundary(LONGEST_ERROR));
        }
        let excess = size(self).saturating_sub(RESULT_LIMIT);
        if excess > 0 {
            self.truncated = true;
            self.diagnostics.sort_by_key(|found| {
                ["error", "warning"].iter().position(|severe| found.severity == *severe).unwrap_or(2)
            });
            let excess = shorten(&mut self.unmanaged, shorten(&mut self.diagnostics, excess));
            shorten(&mut self.conflicts, shorten(&mut self.drift, excess));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_outlast_other_diagnostics_when_the_result_is_cut() {
        let diagnostic = |severity: &str| Diagnostic {
            severity: severity.into(),
            message: "\"é".repeat(200),
            ..Diagnostic::default()
        };
        let mut report = Report { diagnostics: vec![diagnostic("info"); 3000], ..Report::new("plan") };
        report.diagnostics.push(diagnostic("error"));
        report.outputs.insert("kept".into(), "x".repeat(500_000).into());
        report.fit();
        assert!(report.truncated && (1_040_000..1024 * 1024).contains(&size(&report)));
        assert!(report.diagnostics[0].severity == "error" && size(&report.outputs) > 500_000 && report.error.is_none());
    }
}
