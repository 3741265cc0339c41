//! One scenario's own folder, platform, program and stack.

mod commands;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentcloud_fake_api::Profile;
use agentcloud_toolbox::{cargo, pulumi::isolation, read_tree};
use anyhow::{Context, Result};
use reqwest::Method;

use crate::backends::Backend;
use crate::checks::Secrets;
use crate::grpc::{PARALLEL, Plugin};
use crate::outcome::{Outcome, Resource};
use crate::platform::remote::Recorder;
use crate::platform::{PROJECT, Platform, TOKEN};
use crate::program::{Program, parse_yaml};
use crate::shell::Running;
use crate::suite::key_service::{PASSPHRASE, SECRETS_PROVIDER};
use crate::suite::{REALISTIC_PLATFORM, Suite};
use crate::{Json, Object, Variables};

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
    /// Removes `folder`. It comes last, so that the servers that write there have stopped by then.
    _temporary: tempfile::TempDir,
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
        let temporary = tempfile::tempdir_in(&suite.folder)?;
        let folder = temporary.path().to_owned();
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
            // Scenarios run side by side, so more threads in each process would only compete.
            ("GOMAXPROCS".into(), "1".into()),
            ("PULUMI_PARALLEL".into(), PARALLEL.to_string()),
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
            _temporary: temporary,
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
}
