//! A command's result, and its way out: as text, as one JSON object, or as Markdown.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use agentcloud_protocol::split_urn;
use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::printing::console::{self, visible_lines};
use crate::printing::findings::{Added, Conflict, Drift, LeftOut, PluginFacts, Unmanaged};
use crate::printing::markdown::Document;
use crate::printing::size_limit::{drop_longest_values, shorten, size};
use crate::printing::terminal;
use crate::reading::events::{Diagnostic, Events};
use crate::reading::state::STACK;
use crate::reading::steps::{Change, Step};

/// Room is left for the newline, and for the flag that says that something was cut.
const RESULT_LIMIT: usize = 1024 * 1024 - 64;
const LONGEST_ERROR: usize = 8192;

/// What stdout gets.
#[derive(Clone, Copy, Default)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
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
    pub steps: Vec<Step>,
    pub outputs: Map<String, Value>,
    pub conflicts: Vec<Conflict>,
    pub drift: Vec<Drift>,
    pub added: Vec<Added>,
    pub unmanaged: Vec<Unmanaged>,
    pub left_out: Vec<LeftOut>,
    pub diagnostics: Vec<Diagnostic>,
    pub truncated: bool,
    /// What `check-api` found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<agentcloud_api::Survey>,
    #[serde(skip)]
    pub output_changes: Vec<Change>,
    /// What to tell a person at the end.
    #[serde(skip)]
    pub summary: Vec<String>,
    /// How the user calls this command for the stack, for hints.
    #[serde(skip)]
    pub invocation: String,
    #[serde(skip)]
    format: Format,
    /// An update repeats the warnings of its preview.
    #[serde(skip)]
    shown: HashSet<Diagnostic>,
}

/// A failure of Pulumi, whose errors were printed as its diagnostics.
#[derive(Debug)]
struct AlreadyShown(String);

impl fmt::Display for AlreadyShown {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Pulumi failed: {}", self.0)
    }
}

fn with_its_resource(diagnostic: &Diagnostic) -> String {
    match split_urn(&diagnostic.urn) {
        ("" | STACK, _) => diagnostic.message.clone(),
        (_, name) => format!("{name}: {}", diagnostic.message),
    }
}

impl Report {
    pub fn new(command: &'static str, format: Format, invocation: String) -> Self {
        Self { command, format, invocation, ..Self::default() }
    }

    /// Prints for a person, at once. Where stdout is for a program, that is on stderr.
    pub fn tell(&self, text: &str) {
        match self.format {
            Format::Text => console::out(text),
            Format::Json => console::err(text),
            Format::Markdown => {}
        }
    }

    pub fn show_steps(&mut self, if_none: &str) {
        match terminal::render(&self.steps, &self.output_changes) {
            None if matches!(self.format, Format::Markdown) => self.summary.push(if_none.into()),
            text => self.tell(text.as_deref().unwrap_or(if_none)),
        }
    }

    pub fn note(&mut self, diagnostic: Diagnostic) {
        if !self.shown.contains(&diagnostic) {
            match diagnostic.is_program_output() {
                true => console::err(&visible_lines(&with_its_resource(&diagnostic))),
                false => console::labelled(&diagnostic.severity, &with_its_resource(&diagnostic)),
            }
        }
        self.diagnostics.push(diagnostic);
    }

    /// Takes in an operation's events, and fails if the operation did.
    pub fn record(&mut self, events: &Events) -> Result<()> {
        (self.changes, self.outputs) = (events.changes.clone(), events.outputs());
        self.shown.extend(self.diagnostics.drain(..));
        let (errors, others): (Vec<_>, Vec<_>) = events.diagnostics.iter().cloned().partition(Diagnostic::is_error);
        // A YAML program reports its faults as plain output.
        let printed: Vec<&str> =
            others.iter().filter(|found| found.is_program_output()).map(|found| found.message.as_str()).collect();
        let cause = errors.first().map_or_else(|| printed.join("\n"), |error| error.message.clone());
        others.into_iter().chain(errors).for_each(|diagnostic| self.note(diagnostic));
        match events.failed {
            false => Ok(()),
            true if cause.is_empty() => anyhow::bail!("Pulumi failed, and gave no reason"),
            true => Err(anyhow::Error::msg(AlreadyShown(cause))),
        }
    }

    /// Prints the result and returns the exit status.
    pub fn finish(mut self, result: Result<()>) -> i32 {
        let was_shown = result.as_ref().is_err_and(|error| error.is::<AlreadyShown>());
        self.error = result.err().map(|error| format!("{error:#}"));
        self.exit_status = match self.exit_status {
            _ if self.error.is_some() => 1,
            _ if !self.conflicts.is_empty() => 3,
            _ if !self.drift.is_empty() => 2,
            status => status,
        };
        let conflicts: Vec<String> = self.conflicts.iter().map(|found| found.explained(&self.invocation)).collect();
        match self.format {
            Format::Text => conflicts.iter().chain(&self.summary).for_each(|text| console::out(&visible_lines(text))),
            Format::Markdown => console::data(&self.markdown(conflicts)),
            Format::Json => {
                self.fit();
                console::data(&json!(self).to_string());
            }
        }
        if let Some(error) = self.error.as_ref().filter(|_| !was_shown) {
            console::labelled("error", error);
        }
        self.exit_status
    }

    fn markdown(&self, conflicts: Vec<String>) -> String {
        let of_severity = |severity: &'static str| {
            self.diagnostics.iter().filter(move |found| found.severity == severity).map(with_its_resource)
        };
        let errors: Vec<String> = of_severity("error").collect();
        let document = Document {
            title: if self.command == "drift" { "Drift" } else { "Plan" },
            stack: self.stack.as_deref(),
            steps: &self.steps,
            outputs: &self.output_changes,
            errors: if errors.is_empty() { Vec::from_iter(self.error.clone()) } else { errors },
            conflicts,
            warnings: of_severity("warning").collect(),
            closing: &self.summary,
        };
        document.render()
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
        if size(self) <= RESULT_LIMIT {
            return;
        }
        self.truncated = true;
        let room_for_steps = RESULT_LIMIT.saturating_sub(size(&self.outputs)) / 2;
        drop_longest_values(&mut self.steps, room_for_steps);
        let excess = size(&self.steps).saturating_sub(room_for_steps);
        shorten(&mut self.steps, excess);

        self.diagnostics
            .sort_by_key(|found| ["error", "warning"].iter().position(|severe| found.severity == *severe).unwrap_or(2));
        let mut excess = size(self).saturating_sub(RESULT_LIMIT);
        excess = shorten(&mut self.diagnostics, excess);
        excess = shorten(&mut self.steps, excess);
        excess = shorten(&mut self.unmanaged, excess);
        excess = shorten(&mut self.left_out, excess);
        excess = shorten(&mut self.added, excess);
        excess = shorten(&mut self.drift, excess);
        shorten(&mut self.conflicts, excess);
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
        let mut report = Report { diagnostics: vec![diagnostic("info"); 3000], ..Report::default() };
        report.diagnostics.push(diagnostic("error"));
        report.outputs.insert("kept".into(), "x".repeat(500_000).into());
        report.fit();
        assert!(report.truncated && (1_040_000..1024 * 1024).contains(&size(&report)));
        assert!(report.diagnostics[0].severity == "error" && size(&report.outputs) > 500_000 && report.error.is_none());
    }

    #[test]
    fn a_huge_value_costs_only_its_own_step_its_values() {
        let step = |length: usize| {
            let inputs = Map::from_iter([("text".into(), "x".repeat(length).into())]);
            Step::added(&crate::reading::state::Resource { inputs, ..Default::default() }, "role", "prj")
        };
        let diagnostics = vec![Diagnostic::new("warning", "", "kept")];
        let mut report = Report { steps: vec![step(2_000_000), step(10)], diagnostics, ..Report::default() };
        report.fit();
        let values: Vec<_> = report.steps.iter().map(|step| step.changes.len()).collect();
        assert_eq!((report.truncated, values, report.diagnostics.len()), (true, vec![0, 1], 1));
    }
}
