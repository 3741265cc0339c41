//! A command's result, printed as text, as one JSON object, or as Markdown.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use agentcloud_protocol::split_urn;
use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::{Map, Value};

use super::console::{self, RED, Stream, visible, visible_lines};
use super::findings::{Added, Conflict, DataLoss, Drift, LeftOut, PluginFacts, Unmanaged};
use super::invocation::Invocation;
use super::lines::Detail;
use super::markdown::Document;
use super::size_limit::{drop_longest_values, drop_steps, shorten, size};
use super::terminal;
use crate::reading::changes::Change;
use crate::reading::diagnostic::{Diagnostic, lock_holders};
use crate::reading::events::Events;
use crate::reading::state::STACK;
use crate::reading::steps::{self, Step};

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
    /// An update was started. The next three fields then describe what it did, not what was planned.
    pub applied: bool,
    pub changes: BTreeMap<String, u64>,
    pub steps: Vec<Step>,
    pub failed_steps: Vec<Step>,
    /// The steps of the plan that a failed update did not get to.
    pub steps_left: Vec<Step>,
    pub data_loss: Vec<DataLoss>,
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
    pub api: Option<agentcloud_survey::Survey>,
    /// What `show` found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Vec<Value>>,
    #[serde(skip)]
    pub output_changes: Vec<Change>,
    /// The closing lines of the text output.
    #[serde(skip)]
    pub summary: Vec<String>,
    /// How the user calls this command for the stack, for hints.
    #[serde(skip)]
    pub invocation: Invocation,
    #[serde(skip)]
    format: Format,
    /// Diagnostics that were printed already, since an update repeats the warnings of its preview.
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
    pub fn new(command: &'static str, format: Format, invocation: Invocation) -> Self {
        Self { command, format, invocation, ..Self::default() }
    }

    /// Prints human-readable text immediately. With `--json` it goes to stderr, and with `--markdown` it is dropped.
    pub fn tell(&self, text: &str) {
        match self.format {
            Format::Text => console::out(text),
            Format::Json => console::err(text),
            Format::Markdown => {}
        }
    }

    pub fn is_json(&self) -> bool {
        matches!(self.format, Format::Json)
    }

    fn title(&self) -> &'static str {
        if self.command == "drift" { "Drift" } else { "Plan" }
    }

    /// Fails unless all that `tell` has printed has arrived.
    pub fn ensure_told(&self) -> Result<()> {
        if self.is_json() { Stream::Err } else { Stream::Out }.ensure_whole()
    }

    /// Prints the steps. Fails if the output could not be written, so that nothing is applied unseen.
    pub fn show_steps(&mut self, if_none: &str) -> Result<()> {
        if let Some((stack, project)) = self.stack.as_ref().zip(self.project_id.as_ref()) {
            self.tell(&format!("{}\n", visible(&format!("{} for the stack {stack} in {project}", self.title()))));
        }
        let detail = if self.command == "destroy" { Detail::OneLine } else { Detail::Values };
        match terminal::render(&self.steps, &self.output_changes, detail) {
            None if matches!(self.format, Format::Markdown) => self.summary.push(if_none.into()),
            text => self.tell(text.as_deref().unwrap_or(if_none)),
        }
        for loss in &self.data_loss {
            self.tell(&format!("\n{RED}{}{RED:#}", visible_lines(&loss.explained())));
        }
        self.ensure_told()
    }

    pub fn note(&mut self, diagnostic: Diagnostic) {
        if self.shown.contains(&diagnostic) {
            return;
        }
        match diagnostic.is_program_output() {
            true => console::err(&visible_lines(&with_its_resource(&diagnostic))),
            false => console::labelled(&diagnostic.severity, &with_its_resource(&diagnostic)),
        }
        self.diagnostics.push(diagnostic);
    }

    /// A warning of this command's own.
    pub fn warn(&mut self, message: &str) {
        self.note(Diagnostic::new("warning", "", &self.invocation.reword_own(message)));
    }

    /// Pulumi and the provider advise plain `pulumi` commands, which would run on another backend.
    fn reworded(&self, diagnostic: &Diagnostic) -> Diagnostic {
        if diagnostic.is_program_output() {
            return diagnostic.clone();
        }
        let Some(holders) = lock_holders(&diagnostic.message) else {
            return Diagnostic { message: self.invocation.reword(&diagnostic.message), ..diagnostic.clone() };
        };
        Diagnostic { message: self.locked_by(&holders), ..diagnostic.clone() }
    }

    /// The error for a stack that is locked. A Pulumi service names no holder.
    pub fn locked_by(&self, holders: &[&str]) -> String {
        let holders = if holders.is_empty() { "another update".into() } else { holders.join(" and ") };
        let unlock = self.invocation.pulumi(&["cancel", "--yes"]);
        format!(
            "the stack is locked by {holders}\nhint: wait for that to end. Only if its process is gone, run: {unlock}"
        )
    }

    /// Records what an update did, whether or not it succeeded.
    pub fn take_update(&mut self, events: &Events, project: &str) {
        self.steps = steps::done(events, project);
        self.failed_steps = steps::failed(events, project);
        self.applied = true;
        self.changes = BTreeMap::new();
        self.outputs = Map::new();
        if !events.only_previewed {
            self.changes = steps::counts(events, &self.steps);
            self.outputs = events.outputs();
        }
    }

    /// Prints and records an operation's diagnostics. Fails if the operation failed, or its event log is incomplete.
    pub fn record(&mut self, events: &Events) -> Result<()> {
        self.shown.extend(self.diagnostics.iter().cloned());
        let diagnostics = events.diagnostics.iter().map(|found| self.reworded(found));
        let (errors, others): (Vec<_>, Vec<_>) = diagnostics.partition(Diagnostic::is_error);
        // A YAML program reports its faults as plain output.
        let printed: Vec<&str> =
            others.iter().filter(|found| found.is_program_output()).map(|found| found.message.as_str()).collect();
        let cause = errors.first().map_or_else(|| printed.join("\n"), |error| error.message.clone());
        others.into_iter().chain(errors).for_each(|diagnostic| self.note(diagnostic));
        match &events.gap {
            Some(gap) => bail!(
                "Pulumi's log of its steps is incomplete: {gap}\n\
                 hint: Pulumi may have been stopped, or {} may be full. Plan again to see where the stack stands",
                std::env::temp_dir().display()
            ),
            None if !events.failed => Ok(()),
            None if cause.is_empty() => bail!("Pulumi failed, and gave no reason"),
            None => Err(anyhow::Error::msg(AlreadyShown(cause))),
        }
    }

    /// Prints the result and returns the exit status.
    pub fn finish(mut self, result: Result<()>) -> i32 {
        let was_shown = result.as_ref().is_err_and(|error| error.is::<AlreadyShown>());
        self.error = result.err().map(|error| format!("{error:#}"));
        if !was_shown {
            self.error = self.error.map(|error| self.invocation.reword_own(&error));
        }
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
                console::data(&console::json(&self));
            }
        }
        if let Some(error) = self.error.as_ref().filter(|_| !was_shown) {
            console::labelled("error", error);
        }
        if let Err(cut) = Stream::Out.ensure_whole().map_err(|cut| cut.to_string()) {
            if self.error.is_none_or(|error| !error.contains(&cut)) {
                console::labelled("error", &cut);
            }
            return 1;
        }
        self.exit_status
    }

    fn markdown(&self, conflicts: Vec<String>) -> String {
        let of_severity = |severity: &'static str| {
            self.diagnostics.iter().filter(move |found| found.severity == severity).map(with_its_resource)
        };
        let errors: Vec<String> = of_severity("error").collect();
        let document = Document {
            title: self.title(),
            stack: self.stack.as_deref(),
            project: self.project_id.as_deref(),
            steps: &self.steps,
            outputs: &self.output_changes,
            errors: if errors.is_empty() { Vec::from_iter(self.error.clone()) } else { errors },
            data_loss: self.data_loss.iter().map(DataLoss::explained).collect(),
            conflicts,
            warnings: of_severity("warning").collect(),
            closing: &self.summary,
        };
        document.render()
    }

    /// Shrinks the result to its size limit, least important parts first. Outputs are never truncated, since a
    /// truncated value would look valid.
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
        let excess = |report: &Self| size(report).saturating_sub(RESULT_LIMIT);
        // Drop values to make room for diagnostics, but only while the steps take more than half of the space.
        let beyond_half = size(&self.steps).saturating_sub(RESULT_LIMIT.saturating_sub(size(&self.outputs)) / 2);
        let of_values = excess(self).min(beyond_half);
        drop_longest_values(self.steps.iter_mut(), of_values);

        self.diagnostics
            .sort_by_key(|found| ["error", "warning"].iter().position(|severe| found.severity == *severe).unwrap_or(2));
        let mut excess = excess(self);
        excess = self.items.as_mut().map_or(excess, |items| shorten(items, excess));
        excess = shorten(&mut self.diagnostics, excess);
        excess = drop_longest_values(self.steps.iter_mut().chain(&mut self.failed_steps), excess);
        excess = drop_longest_values(self.steps_left.iter_mut(), excess);
        excess = shorten(&mut self.steps_left, excess);
        excess = shorten(&mut self.unmanaged, excess);
        excess = shorten(&mut self.left_out, excess);
        excess = drop_steps(&mut self.steps, |step| !step.is_loss() && !step.is_grant(), excess);
        excess = shorten(&mut self.added, excess);
        excess = shorten(&mut self.drift, excess);
        excess = shorten(&mut self.failed_steps, excess);
        excess = shorten(&mut self.conflicts, excess);
        excess = shorten(&mut self.steps, excess);
        shorten(&mut self.data_loss, excess);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reading::schema::BINDING;
    use crate::reading::state::Resource;
    use crate::reading::steps::Action;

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

    fn step(action: Action, kind: &str, name_length: usize, value_length: usize) -> Step {
        let inputs = Map::from_iter([("text".into(), "x".repeat(value_length).into())]);
        let object = Resource { inputs, r#type: kind.into(), ..Resource::default() };
        Step { name: "n".repeat(name_length), ..Step::outside(action, &object, "role", "prj") }
    }

    #[test]
    fn a_huge_value_costs_only_its_own_step_its_values() {
        let diagnostics = vec![Diagnostic::new("warning", "", "kept")];
        let steps = vec![step(Action::Create, "Job", 1, 2_000_000), step(Action::Create, "Job", 1, 10)];
        let mut report = Report { steps, diagnostics, ..Report::default() };
        report.fit();
        let values: Vec<_> = report.steps.iter().map(|step| step.changes.len()).collect();
        assert_eq!((report.truncated, values, report.diagnostics.len()), (true, vec![0, 1], 1));
    }

    #[test]
    fn values_are_cut_before_any_step_and_losses_and_grants_last() {
        let mut report = Report { steps: vec![step(Action::Update, "Job", 600, 2_000); 1_000], ..Report::default() };
        report.fit();
        assert!(report.steps.len() == 1_000 && size(&report) < RESULT_LIMIT);

        report.steps = vec![step(Action::Create, "Job", 600, 10); 3_000];
        report.steps.insert(0, step(Action::Delete, "Job", 1, 10));
        report.steps.push(step(Action::Create, BINDING, 1, 10));
        report.fit();
        assert!(report.steps.len() < 3_000 && size(&report) <= RESULT_LIMIT);
        assert!(report.steps[0].is_loss() && report.steps.last().unwrap().is_grant());
    }
}
