//! Runs previews, refreshes and updates, and reads their events.

use std::fs;
use std::io::{PipeWriter, Write};
use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;
use tempfile::NamedTempFile;
use tokio::process::Child;

use super::interrupts::{self, Forwarding};
use super::pulumi::Pulumi;
use crate::printing::progress::Progress;
use crate::reading::event_log::{EngineStep, Tail};
use crate::reading::events::{Events, Operation};
use crate::reading::fates::Fates;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A Pulumi process, with the files that it writes to.
struct Process {
    child: Child,
    log: NamedTempFile,
    stderr: NamedTempFile,
}

/// A `pulumi up` that is blocked on reading its plan from a pipe, which it does before it locks the stack.
///
/// If this is dropped, or we are killed, the pipe closes. Pulumi then fails on the missing plan, and changes nothing.
pub struct WaitingUpdate {
    pub flags: Vec<String>,
    process: Process,
    plan_input: PipeWriter,
}

impl Pulumi<'_> {
    /// Runs an operation on the stack. Its events take the place of Pulumi's own display.
    pub async fn operate(&self, operation: Operation, doing: &'static str, arguments: &[&str]) -> Result<Events> {
        let process = self.launch(arguments, Stdio::null())?;
        self.follow(process, operation, doing, &Fates::default(), |_| {}).await
    }

    /// Runs a preview, and calls `on_step` with each step soon after Pulumi has announced it.
    pub async fn preview(&self, flags: &[String], on_step: impl FnMut(&EngineStep)) -> Result<Events> {
        let arguments: Vec<&str> = ["preview"].into_iter().chain(flags.iter().map(String::as_str)).collect();
        let process = self.launch(&arguments, Stdio::null())?;
        self.follow(process, Operation::Preview, "planning", &Fates::default(), on_step).await
    }

    pub fn start_update(&self, flags: Vec<String>) -> Result<WaitingUpdate> {
        let (input, plan_input) = std::io::pipe()?;
        let mut arguments = vec!["up", "--yes", "--plan=/dev/stdin"];
        arguments.extend(flags.iter().map(String::as_str));
        let process = self.launch(&arguments, input.into())?;
        Ok(WaitingUpdate { flags, process, plan_input })
    }

    /// Gives the update its plan, but only once `last_check` has passed, and follows it to its end.
    pub async fn finish_update(
        &self,
        update: WaitingUpdate,
        plan: Vec<u8>,
        fates: &Fates,
        last_check: impl Future<Output = Result<()>>,
    ) -> Result<Events> {
        let WaitingUpdate { process, mut plan_input, .. } = update;
        let handing_over = async move {
            last_check.await?;
            interrupts::ensure_none()?;
            // If Pulumi has ended already, its own error says why.
            _ = tokio::task::spawn_blocking(move || plan_input.write_all(&plan)).await;
            anyhow::Ok(())
        };
        let updating = self.follow(process, Operation::Update, "applying", fates, |_| {});
        let (handed_over, events) = tokio::join!(handing_over, updating);
        handed_over.and(events)
    }

    fn launch(&self, arguments: &[&str], input: Stdio) -> Result<Process> {
        interrupts::ensure_none()?;
        let log = NamedTempFile::new_in(self.scratch.path())?;
        let stderr = NamedTempFile::new_in(self.scratch.path())?;
        let mut command = self.unattended(arguments);
        // Pulumi has --event-log only with this variable, which its own Automation API sets too.
        command.env("PULUMI_DEBUG_COMMANDS", "true").args(["--stack", &self.stack, "--event-log"]).arg(log.path());
        // We read neither output through a pipe, so if we are killed Pulumi still saves its state and unlocks the stack.
        command.stdin(input).stdout(self.scratch.lease()?).stderr(stderr.reopen()?);
        Ok(Process { child: Self::spawn(command)?, log, stderr })
    }

    async fn follow(
        &self,
        process: Process,
        operation: Operation,
        doing: &'static str,
        fates: &Fates,
        mut on_step: impl FnMut(&EngineStep),
    ) -> Result<Events> {
        let Process { mut child, log, stderr } = process;
        let forwarding = Forwarding::to(child.id(), false);
        let mut tail = Tail::follow(log.reopen()?);
        let mut progress = Progress::start(doing, fates);
        let status = loop {
            let ended = tokio::time::timeout(PROGRESS_INTERVAL, child.wait()).await;
            let news = tail.news().unwrap_or_default();
            for begun in news.iter().filter_map(|event| event.resource_pre_event.as_ref()) {
                on_step(&begun.metadata);
            }
            progress.show(news);
            if let Ok(status) = ended {
                break status?;
            }
        };
        drop((progress, forwarding));

        let said = String::from_utf8_lossy(&fs::read(stderr.path())?).into_owned();
        let mut events = Events::read(operation, &fs::read(log.path())?, &said, status.success());
        fates.mark(events.all_steps());
        if !status.success() && events.begun.is_empty() {
            interrupts::ensure_none()?;
            self.ensure_new_enough(self.version().await?.as_ref())?;
            self.ensure_stack_was_found(&said).await?;
        }
        Ok(events)
    }
}
