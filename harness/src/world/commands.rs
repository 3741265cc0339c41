//! Runs a scenario's commands, through the CLI or over gRPC, and makes the checks that every command has to pass.

use std::sync::Arc;
use std::time::Instant;

use agentcloud_toolbox::cargo;
use anyhow::Result;
use serde_json::json;

use super::World;
use crate::checks::ensure_described;
use crate::grpc::{Driver, Plugin, literal};
use crate::outcome::{Outcome, created_id, request_line};
use crate::pattern::concealed;
use crate::program::Program;
use crate::shell::Running;
use crate::shown::{self, ShownStep};
use crate::suite::OLDEST_ENGINE;
use crate::{Json, cli, members};

impl World {
    pub fn start_command(&mut self, line: &str) -> Result<Running> {
        self.suite.count_command();
        std::fs::write(self.event_log(), "")?;
        self.suite.shell.start(&self.project, &self.environment, line)
    }

    pub async fn finish_command(&mut self, running: Running) -> Result<Outcome> {
        let line = running.line.trim_start_matches("exec ").to_owned();
        let started = running.started;
        let finished = running.finish().await?;
        let events = std::fs::read_to_string(self.event_log())?;
        let outcome = Outcome {
            failure: Some(finished.status).filter(|status| status != "0"),
            result: serde_json::from_str(&finished.stdout).unwrap_or_default(),
            text: finished.stdout + &finished.stderr,
            steps: cli::steps(&events),
            requests: vec![],
            duration: started.elapsed(),
        };
        let backend = self.backend_files()?;
        self.state = cli::resources(&cli::deployment(&backend)?);
        let outcome = self.conclude(&line, outcome).await?;
        // The infra command keeps Pulumi's events to itself. `infra_truth.rs` compares its plans with its writes.
        let shown = line.contains("--event-log").then(|| cli::shown_steps(&events, &self.program));
        self.check_writes(&outcome, shown.as_deref())?;
        self.secrets.ensure_none_in("Pulumi's events", &events)?;
        for (path, content) in backend {
            let place = format!("the backend's {}", path.display());
            self.secrets.ensure_none_in(&place, &String::from_utf8_lossy(&content))?;
        }
        Ok(outcome)
    }

    pub async fn command(&mut self, line: &str) -> Result<Outcome> {
        let running = self.start_command(line)?;
        self.finish_command(running).await
    }

    /// Writes the program and the config, and returns the whole command line.
    pub async fn prepare_pulumi(&mut self, arguments: &str) -> Result<String> {
        if cli::needs_stack(arguments) {
            if !self.project.join(cli::STACK_FILE).exists() {
                let suite = &self.suite;
                let kind = (self.has_tag(OLDEST_ENGINE), self.secrets_provider());
                suite.new_stacks.copy_to(&self.folder, &suite.shell, &self.environment, kind).await?;
                self.program.write(&self.project)?;
            }
            self.write_program_if_changed()?;
            cli::write_config(&self.project, &self.config)?;
        }
        Ok(cli::command_line(arguments, &self.event_log()))
    }

    pub async fn pulumi(&mut self, arguments: &str) -> Result<Outcome> {
        let line = self.prepare_pulumi(arguments).await?;
        self.command(&line).await
    }

    pub async fn start_plugin(&self) -> Result<Plugin> {
        Plugin::start(&self.suite.binary(cargo::PROVIDER), &self.environment).await
    }

    /// The provider's own part of the config.
    pub fn provider_config(&self) -> Json {
        self.config.iter().filter_map(|(key, value)| Some((key.strip_prefix("agentcloud:")?, literal(value)))).collect()
    }

    /// Each command gets a new provider process, as it does under the engine, unless there is a resident one.
    pub async fn plugin(&self) -> Result<Arc<Plugin>> {
        match &self.resident {
            Some(resident) => Ok(resident.clone()),
            None => self.start_plugin().await.map(Arc::new),
        }
    }

    /// Configures the plugin, does the work on it, and records the outcome like a command's.
    pub async fn with_plugin(
        &mut self,
        plugin: &Plugin,
        title: &str,
        work: impl AsyncFnOnce(&mut Driver, &Program) -> Result<Json, tonic::Status>,
    ) -> Result<Outcome> {
        // Configuring again would start a new session, with no credential or snapshot.
        let configured = if self.resident.is_some() { Ok(()) } else { plugin.configure(&self.provider_config()).await };
        let started = Instant::now();
        let mut driver = Driver::new(plugin, self.state.clone());
        let result = match configured {
            Ok(()) => work(&mut driver, &self.program).await,
            Err(status) => Err(status),
        };
        self.state = driver.state;
        let shown = driver.journal.take().shown;
        let outcome =
            Outcome { steps: driver.steps, text: plugin.take_log(), duration: started.elapsed(), ..Outcome::default() };
        let outcome = match result {
            Ok(result) => Outcome { result, ..outcome },
            Err(status) => Outcome {
                failure: Some(format!("{:?}", status.code())),
                text: outcome.text + status.message(),
                ..outcome
            },
        };
        let outcome = self.conclude(&format!("{title} over gRPC"), outcome).await?;
        // A single Delete call, which a step may make, has no Diff before it.
        self.check_writes(&outcome, (title != "Delete").then_some(&shown))?;
        Ok(outcome)
    }

    /// `steps` is `None` for a command whose steps the harness cannot see. It may have imported any object in state.
    fn check_writes(&mut self, outcome: &Outcome, steps: Option<&[ShownStep]>) -> Result<()> {
        let has_imported = |name: &str| outcome.steps.iter().any(|step| step.name == name && step.has_imported);
        for resource in self.state.iter().filter(|resource| steps.is_none() || has_imported(&resource.name)) {
            self.strangers.remove(&resource.live_id());
        }
        let Some(steps) = steps else { return Ok(()) };
        let map = self.environment.get("AC_API_MAP").map(|path| std::fs::read(self.project.join(path)));
        let command = shown::Command {
            steps,
            requests: &outcome.requests,
            output: &outcome.text,
            strangers: &self.strangers,
            updates_whole: map
                .and_then(Result::ok)
                .is_some_and(|map| String::from_utf8_lossy(&map).contains("whole = true")),
        };
        command.ensure_it_wrote_only_what_it_showed()
    }

    pub async fn grpc(&mut self, commands: &str) -> Result<Outcome> {
        let plugin = self.plugin().await?;
        self.with_plugin(&plugin, commands, async |driver, program| {
            driver.run(commands, program).await.map(|()| json!({}))
        })
        .await
    }

    /// Takes the requests that the command sent, records all of it, and makes the checks of every command.
    async fn conclude(&mut self, title: &str, mut outcome: Outcome) -> Result<Outcome> {
        let struck = match std::mem::take(&mut self.expects_faults) {
            true => self.platform.ensure_faults_struck().await,
            false => Ok(()),
        };
        outcome.requests = self.platform.take_requests().await?;
        let status = outcome.failure.as_deref().unwrap_or("success");
        // Keep only the end: it explains a failure, and some scenarios run thousands of commands.
        self.transcript.drain(..self.transcript.floor_char_boundary(self.transcript.len().saturating_sub(6000)));
        self.transcript += &format!("\n$ {title}  [{status}]\n{}\n", outcome.text.trim_end());
        for request in &outcome.requests {
            let status = request.status.map_or("dropped".into(), |status| status.to_string());
            let note = if request.injected { " (injected)" } else { "" };
            self.transcript += &format!("  > {}?{}: {status}{note}\n", request_line(request), request.query);
        }
        for resource in self.state.iter().filter(|resource| !resource.doomed) {
            let outputs = members(&resource.outputs).filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)));
            let outputs = outputs.chain([("id", resource.id.as_str())]);
            self.variables.extend(outputs.map(|(key, value)| (format!("{}.{key}", resource.name), value.to_owned())));
            self.variables.insert(resource.name.clone(), resource.live_id());
        }
        for exchange in &outcome.requests {
            self.made.extend(created_id(exchange).map(str::to_owned));
            self.secrets.learn_from(exchange);
            // Trying spellings that the API refuses is how check-api finds the right one.
            if !(title.contains(" check-api ") && matches!(exchange.status, Some(400 | 401 | 404 | 405))) {
                ensure_described(exchange, self.suite.remote.as_deref())?;
            }
        }
        if !title.contains("--show-secrets") {
            self.secrets.ensure_none_in("the output", &outcome.text)?;
            self.secrets.ensure_none_in("the result", &concealed(&outcome.result).to_string())?;
        }
        self.secrets.ensure_none_in_state(&self.state)?;
        struck.map(|()| outcome)
    }
}
