//! One scenario's own folder, platform, program and stack.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use agentcloud_toolbox::{cargo, pulumi::isolation};
use anyhow::{Context, Result, bail};
use serde_json::json;

use crate::grpc::{Driver, Plugin, literal};
use crate::outcome::{Outcome, Resource, request_line};
use crate::platform::remote::Recorder;
use crate::platform::{PROJECT, Platform, TOKEN};
use crate::postgres::Postgres;
use crate::program::{Program, SECRET_MARK, parse_yaml};
use crate::shell::{self, Running};
use crate::suite::Suite;
use crate::{Json, Object, Variables, cli, members};

#[derive(cucumber::World)]
#[world(init = Self::start)]
pub struct World {
    pub folder: PathBuf,
    /// Where commands run.
    pub project: PathBuf,
    pub platform: Arc<Platform>,
    /// A second server, which no request should reach.
    pub bystander: Option<Platform>,
    /// Bound but not listening, so `{{closed}}` refuses connections and is nobody else's.
    _closed_port: tokio::net::TcpSocket,
    pub postgres: Option<Postgres>,
    pub tags: Vec<String>,
    pub environment: Variables,
    pub config: Object,
    /// What `{{name}}` stands for in a step.
    pub variables: Variables,
    pub program: Program,
    /// The project is an example or was set up by a command, so the harness writes no stack for it.
    pub has_own_stack: bool,
    pub state: Vec<Resource>,
    pub last: Outcome,
    pub running: Option<Running>,
    /// Text that must never show.
    pub secrets: BTreeSet<String>,
    /// IDs of the objects that the stack made or held.
    pub made: BTreeSet<String>,
    pub transcript: String,
}

/// Cucumber prints this when a step fails.
impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.transcript)
    }
}

impl World {
    async fn start() -> Result<Self> {
        let suite = Suite::get();
        let folder = tempfile::tempdir_in(suite.folder())?.keep();
        let (project, home) = (folder.join("project"), folder.join("home"));
        std::fs::create_dir(&project)?;
        std::fs::create_dir(&home)?;
        let mut environment: Variables = isolation(&folder)?.into_iter().collect();
        let mut secrets = BTreeSet::from([SECRET_MARK.to_owned()]);
        let (platform, project_id) = match &suite.remote {
            Some(remote) => {
                environment.extend(remote.credentials.clone());
                secrets.extend(
                    remote
                        .credentials
                        .iter()
                        .filter(|(name, _)| !name.ends_with("_FILE"))
                        .map(|(_, value)| value.clone()),
                );
                (Platform::Remote(Recorder::start(remote).await?), remote.project.as_str())
            }
            None => {
                environment.extend([("AC_TOKEN".into(), TOKEN.into()), ("AC_WAIT_SCALE".into(), "0.05".into())]);
                (Platform::fake().await?, PROJECT)
            }
        };
        environment.extend([
            ("HOME".into(), home.display().to_string()),
            ("AC_API_URL".into(), platform.url()),
            // Pulumi's processes are short-lived, so collecting their garbage is mostly wasted time.
            ("GOGC".into(), "800".into()),
            // Allows --event-log.
            ("PULUMI_DEBUG_COMMANDS".into(), "true".into()),
        ]);
        let closed_port = tokio::net::TcpSocket::new_v4()?;
        closed_port.bind((std::net::Ipv4Addr::LOCALHOST, 0).into())?;
        let variables = Variables::from([
            ("project".into(), project_id.into()),
            ("api".into(), platform.url()),
            ("folder".into(), folder.display().to_string()),
            ("unique".into(), format!("t{:08x}", fastrand::u32(..))),
            ("closed".into(), format!("http://{}", closed_port.local_addr()?)),
            ("closed_address".into(), closed_port.local_addr()?.to_string()),
            ("closed_port".into(), closed_port.local_addr()?.port().to_string()),
            ("zeros".into(), "0".repeat(16)),
        ]);
        Ok(Self {
            config: Object::from_iter([("agentcloud:projectId".into(), project_id.into())]),
            folder,
            project,
            platform: Arc::new(platform),
            environment,
            variables,
            secrets,
            bystander: None,
            postgres: None,
            _closed_port: closed_port,
            tags: vec![],
            program: Program::default(),
            has_own_stack: false,
            state: vec![],
            last: Outcome::default(),
            running: None,
            made: BTreeSet::new(),
            transcript: String::new(),
        })
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    pub fn expand(&self, template: &str) -> Result<String> {
        let mut parts = template.split("{{");
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once("}}").with_context(|| format!("{{{{ is not closed in {template}"))?;
            expanded.extend([self.variable(name)?, rest]);
        }
        Ok(expanded)
    }

    pub fn variable(&self, name: &str) -> Result<&str> {
        self.variables.get(name).map(String::as_str).with_context(|| format!("nothing is known as {name}"))
    }

    pub fn yaml(&self, template: &str) -> Result<Json> {
        parse_yaml(&self.expand(template)?)
    }

    pub fn resource(&self, name: &str) -> Result<&Resource> {
        let found = self.state.iter().find(|resource| resource.name == name && !resource.doomed);
        found.with_context(|| format!("the stack holds no {name}"))
    }

    pub fn event_log(&self) -> PathBuf {
        self.folder.join("events.jsonl")
    }

    pub fn start_command(&mut self, line: &str) -> Result<Running> {
        Suite::get().count_command();
        std::fs::write(self.event_log(), "")?;
        shell::start(&self.project, &self.environment, line)
    }

    pub async fn finish_command(&mut self, running: Running) -> Result<Outcome> {
        let line = running.line.trim_start_matches("exec ").to_owned();
        let finished = running.finish().await?;
        let events = std::fs::read_to_string(self.event_log())?;
        let outcome = Outcome {
            failure: Some(finished.status).filter(|status| status != "0"),
            result: serde_json::from_str(&finished.stdout).unwrap_or_default(),
            text: finished.stdout + &finished.stderr,
            steps: cli::steps(&events),
            requests: vec![],
        };
        self.state = cli::resources(&cli::deployment(&self.folder.join("backend"))?);
        let outcome = self.conclude(&line, outcome).await?;
        self.check_no_secret_in("Pulumi's events", &events)?;
        Ok(outcome)
    }

    pub async fn command(&mut self, line: &str) -> Result<Outcome> {
        let running = self.start_command(line)?;
        self.finish_command(running).await
    }

    /// Writes the program and the config, and returns the whole command line.
    pub async fn prepare_pulumi(&mut self, arguments: &str) -> Result<String> {
        if !self.has_own_stack {
            if !self.project.join("Pulumi.dev.yaml").exists() {
                cli::copy_new_stack(&self.folder, &self.environment, self.has_tag("oldest-engine")).await?;
            }
            self.program.write(&self.project)?;
        }
        cli::write_config(&self.project, &self.config)?;
        Ok(cli::command_line(arguments, &self.event_log()))
    }

    pub async fn pulumi(&mut self, arguments: &str) -> Result<Outcome> {
        let line = self.prepare_pulumi(arguments).await?;
        self.command(&line).await
    }

    pub async fn start_plugin(&self) -> Result<Plugin> {
        Plugin::start(&Suite::get().binary(cargo::PROVIDER), &self.environment).await
    }

    /// Configures the plugin, does the work on it, and records the outcome like a command's.
    pub async fn with_plugin(
        &mut self,
        plugin: &Plugin,
        title: &str,
        work: impl AsyncFnOnce(&mut Driver, &Program) -> Result<Json, tonic::Status>,
    ) -> Result<Outcome> {
        let settings =
            self.config.iter().filter_map(|(key, value)| Some((key.strip_prefix("agentcloud:")?, literal(value))));
        let mut driver = Driver::new(plugin, self.state.clone());
        let result = match plugin.configure(&settings.collect()).await {
            Ok(()) => work(&mut driver, &self.program).await,
            Err(status) => Err(status),
        };
        self.state = driver.state;
        let outcome = Outcome { steps: driver.steps, text: plugin.log(), ..Outcome::default() };
        let outcome = match result {
            Ok(result) => Outcome { result, ..outcome },
            Err(status) => Outcome {
                failure: Some(format!("{:?}", status.code())),
                text: outcome.text + status.message(),
                ..outcome
            },
        };
        self.conclude(&format!("{title} over gRPC"), outcome).await
    }

    /// Each command gets a new provider process, as it does under the engine.
    pub async fn grpc(&mut self, commands: &str) -> Result<Outcome> {
        let plugin = self.start_plugin().await?;
        self.with_plugin(&plugin, commands, async |driver, program| {
            driver.run(commands, program).await.map(|()| json!({}))
        })
        .await
    }

    pub async fn conclude(&mut self, title: &str, mut outcome: Outcome) -> Result<Outcome> {
        outcome.requests = self.platform.take_requests().await?;
        let status = outcome.failure.as_deref().unwrap_or("success");
        // Enough to explain a failure, where a sweep would print thousands of commands.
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
        self.check_every_command(&outcome)?;
        Ok(outcome)
    }
}

/// `expected` is the end of a step: nothing, `, which fails`, or `, which fails with STATUS`.
pub fn ensure_ending(outcome: &Outcome, expected: &str) -> Result<()> {
    match (
        expected.strip_prefix(", which fails").map(|rest| rest.trim_start_matches(" with ")),
        outcome.failure.as_deref(),
    ) {
        (None, None) | (Some(""), Some(_)) => Ok(()),
        (Some(wanted), Some(failure)) if wanted == failure => Ok(()),
        (_, Some(failure)) => bail!("it failed with {failure}"),
        (_, None) => bail!("it succeeded"),
    }
}
