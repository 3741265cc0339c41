//! One scenario's own folder, platform, program and stack.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use agentcloud_fake_api::Profile;
use agentcloud_toolbox::{cargo, pulumi::isolation, read_tree};
use anyhow::{Context, Result};
use reqwest::Method;
use serde_json::json;

use crate::backends::Backend;
use crate::checks::{Secrets, ensure_described};
use crate::grpc::{Driver, Plugin, literal};
use crate::outcome::{Outcome, Resource, created_id, request_line};
use crate::pattern::concealed;
use crate::platform::remote::Recorder;
use crate::platform::{PROJECT, Platform, TOKEN};
use crate::program::{Program, parse_yaml};
use crate::shell::Running;
use crate::shown::{self, ShownStep};
use crate::suite::key_service::{PASSPHRASE, SECRETS_PROVIDER};
use crate::suite::{OLDEST_ENGINE, REALISTIC_PLATFORM, Suite};
use crate::{Json, Object, Variables, cli, members};

/// `AC_WAIT_SCALE`, unless the platform needs longer waits.
const WAIT_SCALE: f64 = 0.05;

tokio::task_local! {
    /// Cucumber makes a world with no arguments, so this hands it the suite.
    static FOR_NEW_WORLDS: Arc<Suite>;
}

#[derive(cucumber::World)]
#[world(init = Self::start)]
pub struct World {
    pub suite: Arc<Suite>,
    pub folder: PathBuf,
    /// Where commands run.
    pub project: PathBuf,
    pub platform: Arc<Platform>,
    /// A second server, which no request should reach.
    pub bystander: Option<Platform>,
    /// Bound but not listening, so `{{closed}}` refuses connections and is nobody else's.
    _closed_port: tokio::net::TcpSocket,
    /// With none, stacks are in the folder `backend`.
    pub backend: Option<Backend>,
    pub tags: Vec<String>,
    pub environment: Variables,
    pub config: Object,
    /// What `{{name}}` stands for in a step.
    pub variables: Variables,
    pub program: Program,
    /// The program of the last update that succeeded.
    pub last_good: Program,
    /// The program as it was last written. Until it changes, the project's files are left alone.
    written: Program,
    pub state: Vec<Resource>,
    pub last: Outcome,
    pub running: Option<Running>,
    /// A provider process that stays up between commands, in scenarios that ask for one.
    pub resident: Option<Arc<Plugin>>,
    pub secrets: Secrets,
    /// IDs of the objects that the stack made or held.
    pub made: BTreeSet<String>,
    /// IDs of the objects that the scenario made outside Pulumi, and that the stack has not imported.
    pub strangers: BTreeSet<String>,
    pub transcript: String,
    /// A step has injected a fault, and the next command has to trigger it.
    pub expects_faults: bool,
}

/// Cucumber prints this when a step fails.
impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.transcript)
    }
}

impl World {
    /// Runs cucumber, whose worlds then belong to this suite.
    pub async fn within<T>(suite: Arc<Suite>, cucumber: impl Future<Output = T>) -> T {
        FOR_NEW_WORLDS.scope(suite, cucumber).await
    }

    async fn start() -> Result<Self> {
        let suite = FOR_NEW_WORLDS.with(Arc::clone);
        let folder = tempfile::tempdir_in(&suite.folder)?.keep();
        let project = folder.join("project");
        let home = folder.join("home");
        std::fs::create_dir(&project)?;
        std::fs::create_dir(&home)?;
        let mut environment: Variables = isolation(&folder)?.into_iter().collect();
        let (platform, project_id) = match &suite.remote {
            Some(remote) => {
                environment.extend(remote.variables(&folder)?);
                (Platform::Remote(Recorder::start(remote.clone()).await?), remote.project.as_str())
            }
            None => {
                environment
                    .extend([("AC_TOKEN".into(), TOKEN.into()), ("AC_WAIT_SCALE".into(), WAIT_SCALE.to_string())]);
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
        environment.extend(suite.key_service.clone());
        let closed_port = tokio::net::TcpSocket::new_v4()?;
        closed_port.bind((std::net::Ipv4Addr::LOCALHOST, 0).into())?;
        let variables = Variables::from([
            ("project".into(), project_id.into()),
            ("api".into(), platform.url()),
            ("api_address".into(), platform.address().to_string()),
            ("folder".into(), folder.display().to_string()),
            ("unique".into(), format!("t{:08x}", fastrand::u32(..))),
            ("closed".into(), format!("http://{}", closed_port.local_addr()?)),
            ("closed_address".into(), closed_port.local_addr()?.to_string()),
            ("closed_port".into(), closed_port.local_addr()?.port().to_string()),
            ("plugin".into(), suite.binary(cargo::PROVIDER).display().to_string()),
            ("infra".into(), cargo::INFRA.into()),
            ("zeros".into(), "0".repeat(16)),
        ]);
        Ok(Self {
            config: Object::from_iter([("agentcloud:projectId".into(), project_id.into())]),
            folder,
            project,
            platform: Arc::new(platform),
            environment,
            variables,
            secrets: Secrets::new(suite.remote.as_deref()),
            bystander: None,
            backend: None,
            _closed_port: closed_port,
            tags: vec![],
            program: Program::default(),
            last_good: Program::default(),
            written: Program::default(),
            resident: None,
            state: vec![],
            last: Outcome::default(),
            running: None,
            made: BTreeSet::new(),
            strangers: BTreeSet::new(),
            transcript: String::new(),
            expects_faults: false,
            suite,
        })
    }

    /// Picks the tools and the platform that the scenario's tags ask for.
    pub async fn follow_tags(&mut self, tags: Vec<String>) -> Result<()> {
        self.environment.insert("PATH".into(), self.suite.tools.search_path(&tags, &self.suite.binaries));
        self.tags = tags;
        if self.has_tag(REALISTIC_PLATFORM) {
            self.platform = Arc::new(Platform::fake_with(Profile::Realistic).await?);
            self.environment.insert("AC_API_URL".into(), self.platform.url());
            self.variables.insert("api".into(), self.platform.url());
            // The provider allows reads a lag of 5 s. Scaled, that is then five times the platform's.
            let settings = self.platform.control(Method::GET, "settings", Json::Null).await?;
            let lag_seconds = settings["read_lag_ms"].as_f64().context("the fake has no read_lag_ms")? / 1000.0;
            self.environment.insert("AC_WAIT_SCALE".into(), lag_seconds.max(WAIT_SCALE).to_string());
        }
        Ok(())
    }

    pub fn put_first_on_path(&mut self, folder: &Path) {
        let path = format!("{}:{}", folder.display(), self.environment["PATH"]);
        self.environment.insert("PATH".into(), path);
    }

    pub async fn expect_fault(&mut self, fault: Json) -> Result<()> {
        self.expects_faults = true;
        self.platform.add_fault(fault).await
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    pub fn secrets_provider(&self) -> &'static str {
        if self.has_tag(PASSPHRASE) { PASSPHRASE } else { SECRETS_PROVIDER }
    }

    pub fn expand(&self, template: &str) -> Result<String> {
        let mut parts = template.split("{{");
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once("}}").with_context(|| format!("{{{{ is not closed in {template}"))?;
            match name.strip_suffix(" letters") {
                Some(count) => expanded += &"x".repeat(count.parse()?),
                None => expanded += self.variable(name)?,
            }
            expanded += rest;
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

    /// All that the stack's backend holds, by path.
    pub fn backend_files(&self) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        self.backend.as_ref().map_or_else(|| read_tree(&self.folder.join("backend")), Backend::files)
    }

    pub fn write_program_if_changed(&mut self) -> Result<()> {
        if self.program != self.written {
            self.program.write(&self.project)?;
            self.written = self.program.clone();
        }
        Ok(())
    }

    /// Counts every object in state as made by the stack, even an imported one.
    pub fn note_held_objects(&mut self) {
        self.made.extend(self.state.iter().filter(|resource| !resource.kind.is_history()).map(Resource::live_id));
    }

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
