//! Random sequences of edits, outside changes, updates and refreshes, each with a fault at a random request, on a
//! platform with a random mix of traits. Retried until they succeed, they must leave all in agreement.

mod agreement;
mod sequences;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use agentcloud_fake_api::Exchange;
use agentcloud_harness::grpc::{Driver, Plugin};
use agentcloud_harness::outcome::Resource;
use agentcloud_harness::platform::{Located, PROJECT, Platform, TOKEN};
use agentcloud_harness::program::Program;
use agentcloud_harness::suite::build_binaries;
use agentcloud_harness::{Json, Variables, text};
use agentcloud_toolbox::cargo::PROVIDER;
use anyhow::{Context, Result, anyhow, ensure};
use clap::Parser;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use reqwest::Method;
use serde_json::json;

use self::sequences::{Action, sequence, yaml};

#[derive(Parser)]
#[command(name = "cargo model-test")]
struct Arguments {
    /// Go on with further seeds until this much time has passed
    #[arg(long, default_value_t = 0)]
    seconds: u64,
    /// The first seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

const SEQUENCES_PER_SEED: u32 = 10;
/// A sequence spends most of its time waiting for the platform.
const SEEDS_AT_ONCE: u64 = 4;
/// Enough machines that a refresh lists them, and that their creates share a look.
const MACHINES: usize = 8;

struct Model<'a> {
    binary: &'a Path,
    platform: Platform,
    program: Program,
    left_out: BTreeSet<&'static str>,
    state: Vec<Resource>,
    /// Something changed outside since the last refresh.
    stale: bool,
    tally: Tally,
}

/// Shows that the sequences met what they are meant to test.
#[derive(Default)]
struct Tally {
    faults_struck: usize,
    /// Updates in which a name was taken, a fault struck, and some create relied on a shared look.
    contested_looks: usize,
}

fn is_about_machines(request: &Exchange, method: &str) -> bool {
    request.method == method && request.path.ends_with("/machines")
}

/// Whether a machine was posted whose name no request had asked about before.
fn shared_a_look(requests: &[Exchange]) -> bool {
    requests.iter().enumerate().filter(|(_, request)| is_about_machines(request, "POST")).any(|(at, post)| {
        let filter = format!("name={}", post.body.as_ref().map_or("", |body| text(&body["name"])));
        !requests[..at].iter().any(|earlier| is_about_machines(earlier, "GET") && earlier.query.contains(&filter))
    })
}

impl<'a> Model<'a> {
    async fn new(binary: &'a Path, traits: &[&str]) -> Result<Self> {
        let (platform, mut program) = (Platform::fake().await?, Program::samples("s")?);
        platform.control(Method::PATCH, "settings", json!({"deploy_ms": 0, "page_size": 3})).await?;
        for settings in traits {
            platform.control(Method::PATCH, "settings", yaml(settings)).await?;
        }
        program.0.extend(
            (0..MACHINES).map(|n| (format!("m{n}"), json!({"Machine": {"name": format!("m{n}"), "size": "small"}}))),
        );
        // Only the engine orders a service's delete before its image's, so the one that runs is never replaced.
        program
            .0
            .insert("app".into(), json!({"Image": {"name": "app", "sourceType": "registry", "registryRef": "app:0"}}));
        program.set("deployment.imageVersionId", Some("${app.latestVersionId}".into()))?;
        Ok(Self {
            binary,
            platform,
            program,
            left_out: BTreeSet::new(),
            state: vec![],
            stale: false,
            tally: Tally::default(),
        })
    }

    async fn live_objects(&self) -> Result<Vec<Located>> {
        Ok(self.platform.objects().await?.into_iter().filter(agreement::is_managed).collect())
    }

    async fn act(&mut self, action: &Action) -> Result<()> {
        match action {
            Action::Edit(path, value) => self.program.set(path, Some(value.clone()))?,
            Action::Toggle(name) => _ = self.left_out.remove(name) || self.left_out.insert(name),
            Action::ChangeOutside(pick) | Action::DeleteOutside(pick) => {
                // What runs an image would keep pointing at its deleted version.
                let objects: Vec<_> =
                    self.live_objects().await?.into_iter().filter(|found| found.collection != "images").collect();
                let Some(found) = (!objects.is_empty()).then(|| pick.get(&objects)) else { return Ok(()) };
                let (method, change) = match (action, found.collection.as_str()) {
                    (Action::DeleteOutside(_), _) => (Method::DELETE, Json::Null),
                    (_, "machines" | "agent-configurations") => {
                        (Method::PATCH, json!({"size": "medium", "working_dir": "/outside"}))
                    }
                    (_, "roles") => (Method::PATCH, json!({"description": "outside"})),
                    (_, "services") => (Method::PATCH, json!({"port": 1, "healthcheck_path": null})),
                    (_, "jobs") => (Method::PATCH, json!({"command": ["outside"]})),
                    (_, "service-deployments") => (Method::PATCH, json!({"status": "superseded"})),
                    _ => return Ok(()),
                };
                self.platform.control(method, &found.control_path(), change).await?;
                self.stale = true;
            }
            Action::Run(commands, fault, at) => {
                let mut fault = yaml(fault);
                fault["skip"] = (*at).into();
                self.platform.add_fault(fault).await?;
                self.run(if self.stale && *commands == "up" { "refresh and up" } else { commands }).await?;
            }
            Action::RunWhileFailing(work, then) => {
                self.platform.control(Method::PATCH, "settings", json!({*work: "failed"})).await?;
                // With nothing to build or deploy it succeeds, and then all has to be as the program says.
                let first = if self.stale { "refresh and up" } else { "up" };
                match self.attempt(first).await? {
                    Ok(()) => self.check(first).await?,
                    Err(message) => {
                        ensure!(message.contains("is failed") || message.contains("is canceled"), "{message}")
                    }
                }
                let success = if *work == "build_outcome" { "ready" } else { "healthy" };
                self.platform.control(Method::PATCH, "settings", json!({*work: success})).await?;
                self.run(then).await?;
            }
            Action::RunWithNameTaken(machine, fault, method, at) => {
                let mut fault = yaml(fault);
                (fault["method"], fault["path"], fault["skip"]) = ((*method).into(), "/machines".into(), (*at).into());
                // The first four creates look for themselves.
                self.run_with_name_taken(&format!("m{}", 4 + machine.index(MACHINES - 4)), fault).await?;
            }
        }
        Ok(())
    }

    /// The update has to fail, and leave the stranger's machine alone. Once that is gone, all has to agree again.
    async fn run_with_name_taken(&mut self, name: &str, fault: Json) -> Result<()> {
        for machine in self.live_objects().await?.iter().filter(|found| found.collection == "machines") {
            self.platform.control(Method::DELETE, &machine.control_path(), Json::Null).await?;
        }
        self.run("refresh").await?;
        // Reads show it at once. One that they do not show yet is in the window that docs/limits.md states.
        let (machines, theirs) = (format!("objects/{PROJECT}/machines"), "mach_7e7e7e7e7e7e7e7e");
        self.platform.control(Method::PUT, &machines, json!({"id": theirs, "name": name})).await?;
        self.platform.add_fault(fault).await?;

        let message = self.attempt("up").await?.err().context("up succeeded, though a name was taken")?;
        let requests = self.platform.take_requests().await?;
        let struck = requests.iter().any(|request| request.injected);
        ensure!(struck || message.contains(&format!("it already exists, as {PROJECT}/machine/{theirs}")), "{message}");
        ensure!(self.state.iter().all(|resource| resource.live_id() != theirs), "{name} was taken over");
        self.tally.contested_looks += usize::from(struck && shared_a_look(&requests));

        self.platform.control(Method::DELETE, &format!("{machines}/{theirs}"), Json::Null).await?;
        self.run("up").await
    }

    fn current_program(&self) -> Program {
        let mut program = self.program.clone();
        program.0.retain(|name, _| !self.left_out.contains(name.as_str()));
        program
    }

    /// The inner error is the provider's message.
    async fn attempt(&mut self, commands: &str) -> Result<Result<(), String>> {
        let variables =
            [("AC_API_URL", self.platform.url()), ("AC_TOKEN", TOKEN.into()), ("AC_WAIT_SCALE", "0.02".into())];
        let environment: Variables = variables.map(|(name, value)| (name.to_owned(), value)).into();
        let plugin = Plugin::start(self.binary, &environment).await?;
        plugin.configure(&json!({"projectId": PROJECT})).await?;
        let mut driver = Driver::new(&plugin, std::mem::take(&mut self.state));
        let result = driver.run(commands, &self.current_program()).await;
        self.state = driver.state;
        Ok(result.map_err(|status| status.message().to_owned()))
    }

    /// One fault can fail one attempt, so the second has to succeed.
    async fn run(&mut self, commands: &str) -> Result<()> {
        for attempt in 1..=2 {
            let result = self.attempt(commands).await?;
            let struck = self.platform.take_requests().await?.iter().any(|request| request.injected);
            self.tally.faults_struck += usize::from(struck);
            match result {
                Ok(()) => break,
                Err(message) => ensure!(attempt == 1 && struck, "{commands} failed with no fault: {message}"),
            }
        }
        self.stale = false;
        self.check(commands).await
    }

    async fn check(&self, commands: &str) -> Result<()> {
        let objects = self.platform.objects().await?;
        let mut agreed = agreement::state_says_what_the_platform_has(&self.state, &objects);
        if commands.contains("up") {
            agreed =
                agreed.and(agreement::the_platform_runs_the_program(&self.current_program(), &self.state, &objects));
        }
        agreed.with_context(|| format!("after {commands}"))
    }
}

async fn play(binary: &Path, traits: &[&str], actions: &[Action]) -> Result<Tally> {
    let mut model = Model::new(binary, traits).await?;
    for action in actions {
        model.act(action).await?;
    }
    for commands in ["refresh and up", "destroy"] {
        model.run(commands).await?;
    }
    ensure!(model.state.is_empty() && model.live_objects().await?.is_empty(), "destroy left something");
    Ok(model.tally)
}

fn try_seed(binary: &Path, seed: u64, total: &Mutex<Tally>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let config = Config {
        cases: SEQUENCES_PER_SEED,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&sequence(), |(traits, actions)| {
        // Shrinking takes long, and may lose a failure that depends on timing.
        let played =
            runtime.block_on(play(binary, &traits, &actions)).inspect_err(|error| eprintln!("seed {seed}: {error:#}"));
        let (tally, mut total) = (played.map_err(|error| TestCaseError::fail(format!("{error:#}")))?, total.lock()?);
        total.faults_struck += tally.faults_struck;
        total.contested_looks += tally.contested_looks;
        Ok(())
    });
    outcome.map_err(|failure| anyhow!("seed {seed}: {failure}"))
}

fn main() -> Result<()> {
    let (arguments, scratch) = (Arguments::parse(), tempfile::tempdir()?);
    let binary = build_binaries(scratch.path(), &[PROVIDER])?.join(PROVIDER);
    let (next_seed, total, started) = (AtomicU64::new(arguments.seed), Mutex::default(), Instant::now());
    let has_failed = AtomicBool::new(false);
    let work = || loop {
        try_seed(&binary, next_seed.fetch_add(1, Ordering::Relaxed), &total)
            .inspect_err(|_| has_failed.store(true, Ordering::Relaxed))?;
        if has_failed.load(Ordering::Relaxed) || started.elapsed() >= Duration::from_secs(arguments.seconds) {
            return anyhow::Ok(());
        }
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..SEEDS_AT_ONCE).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().map_err(|_| anyhow!("a sequence panicked"))?)
    })?;
    let sequences = (next_seed.into_inner() - arguments.seed) * u64::from(SEQUENCES_PER_SEED);
    let Tally { faults_struck, contested_looks } = total.into_inner()?;
    ensure!(faults_struck > 0, "no fault ever struck");
    ensure!(contested_looks > 0, "no shared look ever met both a fault and a name that was taken");
    println!(
        "{sequences} sequences with {faults_struck} faults struck and {contested_looks} shared looks contested, in {} s.",
        started.elapsed().as_secs()
    );
    println!("model: {sequences} passed, 0 failed");
    Ok(())
}
