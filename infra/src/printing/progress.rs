//! Shows on stderr what Pulumi is doing: with a spinner at a terminal, and in plain lines in a log.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use agentcloud_protocol::split_urn;
use indicatif::{ProgressBar, ProgressStyle};

use crate::printing::console::{self, GREEN, RED, counted, visible};
use crate::reading::event_log::{EngineStep, Event, Op, StepEvent};
use crate::reading::fates::Fates;
use crate::reading::schema::short_type;

/// Without a terminal, a progress line is printed at least this often.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const STEPS_BESIDE_THE_SPINNER: usize = 3;

struct Running {
    /// Such as `creating Database db`.
    doing: String,
    done: String,
    status: String,
    since: Instant,
}

pub struct Progress<'a> {
    fates: &'a Fates,
    spinner: ProgressBar,
    doing: &'static str,
    resources_seen: usize,
    /// By URN.
    running: BTreeMap<String, Running>,
    last_line: Instant,
}

impl Running {
    fn of(step: &EngineStep) -> Option<Self> {
        let (doing, done) = match step.op {
            _ if step.creates() && step.reuses_object => ("reusing the object of", "reused the object of"),
            Op::Create => ("creating", "created"),
            Op::CreateReplacement => ("creating the new", "created the new"),
            Op::Update => ("updating", "updated"),
            // These send no request.
            _ if step.deletes() && step.deleted_object().is_none() => return None,
            Op::Delete => ("deleting", "deleted"),
            Op::DeleteReplaced => ("deleting the old", "deleted the old"),
            Op::Import | Op::ImportReplacement => ("importing", "imported"),
            _ => return None,
        };
        let resource = step.resource().filter(|resource| resource.is_declared())?;
        let what = visible(&format!("{} {}", short_type(&step.r#type), resource.name()));
        let doing = format!("{doing} {what}");
        let done = format!("{done} {what}");
        Some(Self { doing, done, status: String::new(), since: Instant::now() })
    }

    fn line(&self) -> String {
        format!("{} ({} s){}", self.doing, self.since.elapsed().as_secs(), self.status)
    }
}

impl<'a> Progress<'a> {
    pub fn start(doing: &'static str, fates: &'a Fates) -> Self {
        let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is valid");
        let spinner = ProgressBar::new_spinner().with_style(style);
        Self { fates, spinner, doing, resources_seen: 0, running: BTreeMap::new(), last_line: Instant::now() }
    }

    fn say(&mut self, line: &str) {
        self.spinner.suspend(|| console::err(line));
        self.last_line = Instant::now();
    }

    pub fn show(&mut self, news: Vec<Event>) {
        news.into_iter().for_each(|event| self.take_in(event));
        let mut running: Vec<&Running> = self.running.values().collect();
        running.sort_by_key(|step| step.since);
        let steps: Vec<String> = running.iter().take(STEPS_BESIDE_THE_SPINNER).map(|step| step.line()).collect();
        let line = match steps.is_empty() {
            true => format!("{}: {} so far", self.doing, counted(self.resources_seen, "resource")),
            false => steps.join("; "),
        };
        if self.spinner.is_hidden() && self.last_line.elapsed() > LONGEST_SILENCE {
            self.say(&format!("still {line}"));
        }
        self.spinner.set_message(line);
        self.spinner.tick();
    }

    fn take_in(&mut self, event: Event) {
        if let Some(StepEvent { metadata: mut step, planning }) = event.resource_pre_event {
            self.fates.mark([&mut step]);
            self.resources_seen += 1;
            self.running.extend(Running::of(&step).filter(|_| !planning).map(|running| (step.urn, running)));
        }
        if let Some(step) = event.res_outputs_event.and_then(|event| self.running.remove(&event.metadata.urn)) {
            self.say(&format!("{GREEN}{}{GREEN:#} ({} s)", step.done, step.since.elapsed().as_secs()));
        }
        if let Some(step) = event.res_op_failed_event.and_then(|event| self.running.remove(&event.metadata.urn)) {
            self.say(&format!("{RED}failed {}{RED:#} ({} s)", step.doing, step.since.elapsed().as_secs()));
        }
        if let Some(notice) = event.stdout_event {
            self.say(&console::visible_lines(notice.message.trim()));
        }
        if let Some(found) = event.diagnostic_event.filter(|found| found.ephemeral)
            && let Some(step) = self.running.get_mut(&found.urn)
        {
            let status = format!(": {}", visible(found.message.trim()));
            if std::mem::replace(&mut step.status, status.clone()) != status && self.spinner.is_hidden() {
                self.say(&format!("{}{status}", visible(split_urn(&found.urn).1)));
            }
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}
