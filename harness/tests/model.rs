//! Random sequences of edits, outside changes, updates and refreshes, each with a fault at a random request.
//! Retried until they succeed, they must leave state and platform in agreement.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use agentcloud_harness::catalog::TYPES;
use agentcloud_harness::grpc::{Driver, Plugin};
use agentcloud_harness::outcome::Resource;
use agentcloud_harness::pattern::revealed;
use agentcloud_harness::platform::{Located, PROJECT, Platform, TOKEN};
use agentcloud_harness::program::Program;
use agentcloud_harness::suite::build_binaries;
use agentcloud_harness::{Json, Variables, members, text};
use agentcloud_toolbox::cargo::PROVIDER;
use anyhow::{Context, Result, anyhow, ensure};
use clap::Parser;
use heck::ToSnakeCase;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use reqwest::Method;
use serde_json::json;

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

const SEQUENCES_PER_SEED: u32 = 40;
/// Enough machines that a refresh lists them.
const MACHINES: usize = 8;
const WRITE_ONLY: [&str; 3] = ["value", "botToken", "signingSecret"];

/// A property, and two values for it. Null removes it.
const EDITS: [(&str, &str); 22] = [
    ("secret.key", "[K1, K2]"),
    ("secret.value", "[hush-1, hush-2]"),
    ("role.name", "[r1, null]"),
    ("role.description", "[d1, null]"),
    ("rule.permission", "[job.read, job.write]"),
    ("rule.scope", "[project, resource]"),
    ("rule.resourceId", "[db_1, null]"),
    ("binding.subjectType", "[user, job]"),
    ("db.name", "[d1, d2]"),
    ("image.name", "[i1, i2]"),
    ("image.contextPath", "[c1, null]"),
    ("machine.size", "[small, null]"),
    ("agent.provider", "[claude, codex]"),
    ("agent.instructions", "[hush-3, null]"),
    ("job.name", "[j1, j2]"),
    ("job.command", "[[a], [b, hush-4]]"),
    ("service.type", "[function, web]"),
    ("service.port", "[81, 82]"),
    ("slack.botToken", "[hush-5, hush-6]"),
    ("slack.signingSecret", "[hush-7, null]"),
    ("m0.size", "[large, medium]"),
    ("m7.size", "[large, medium]"),
];

const FAULTS: [&str; 10] = [
    "{status: 429}",
    "{status: 503}",
    "{status: 403}",
    "{status: 500}",
    "{drop: true}",
    "{status: 404, body: Not Found}",
    "{status: 504, after_write: true}",
    "{status: 500, after_write: true}",
    "{drop: true, after_write: true}",
    "{cut: true}",
];

#[derive(Clone, Debug)]
enum Action {
    Edit(&'static str, Json),
    /// Takes a resource that nothing depends on out of the program, or puts it back.
    Toggle(&'static str),
    ChangeOutside(Index),
    DeleteOutside(Index),
    Run(&'static str, &'static str, u8),
}

fn yaml(text: &str) -> Json {
    serde_norway::from_str(text).unwrap()
}

fn action() -> impl Strategy<Value = Action> {
    use prop::sample::select;
    let commands = select(&["up", "up", "refresh", "refresh and up", "refresh and up and refresh", "destroy"][..]);
    prop_oneof![
        4 => (select(&EDITS[..]), 0..2usize).prop_map(|((path, values), which)| Action::Edit(path, yaml(values)[which].take())),
        1 => select(&["secret", "rule", "binding", "deployment", "slack", "m3"][..]).prop_map(Action::Toggle),
        1 => any::<Index>().prop_map(Action::ChangeOutside),
        1 => any::<Index>().prop_map(Action::DeleteOutside),
        4 => (commands, select(&FAULTS[..]), prop_oneof![0..4u8, 0..45u8]).prop_map(|(commands, fault, at)| Action::Run(commands, fault, at)),
    ]
}

struct Model<'a> {
    binary: &'a Path,
    platform: Platform,
    program: Program,
    left_out: BTreeSet<&'static str>,
    state: Vec<Resource>,
    /// Something changed outside since the last refresh.
    stale: bool,
    faults_struck: usize,
}

impl<'a> Model<'a> {
    async fn new(binary: &'a Path) -> Result<Self> {
        let (platform, mut program) = (Platform::fake().await?, Program::samples("s")?);
        platform.control(Method::PATCH, "settings", json!({"deploy_ms": 0, "page_size": 3})).await?;
        program.0.extend(
            (0..MACHINES).map(|n| (format!("m{n}"), json!({"Machine": {"name": format!("m{n}"), "size": "small"}}))),
        );
        // Only the engine orders a service's delete before its image's, so the deployment runs the platform's image.
        program.set("deployment.imageVersionId", Some("imgv_ba5eba5eba5eba5e".into()))?;
        Ok(Self { binary, platform, program, left_out: BTreeSet::new(), state: vec![], stale: false, faults_struck: 0 })
    }

    async fn live_objects(&self) -> Result<Vec<Located>> {
        let is_managed = |found: &Located| TYPES.iter().any(|kind| kind.collection == found.collection);
        Ok(self.platform.objects().await?.into_iter().filter(is_managed).collect())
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
        }
        Ok(())
    }

    /// One fault can fail one attempt, so the second has to succeed.
    async fn run(&mut self, commands: &str) -> Result<()> {
        let mut program = self.program.clone();
        program.0.retain(|name, _| !self.left_out.contains(name.as_str()));
        let variables =
            [("AC_API_URL", self.platform.url()), ("AC_TOKEN", TOKEN.into()), ("AC_WAIT_SCALE", "0.02".into())];
        let environment: Variables = variables.map(|(name, value)| (name.to_owned(), value)).into();
        for attempt in 1..=2 {
            let plugin = Plugin::start(self.binary, &environment).await?;
            plugin.configure(&json!({"projectId": PROJECT})).await?;
            let mut driver = Driver::new(&plugin, std::mem::take(&mut self.state));
            let result = driver.run(commands, &program).await;
            self.state = driver.state;
            let struck = self.platform.take_requests().await?.iter().any(|request| request.injected);
            self.faults_struck += usize::from(struck);
            match result {
                Ok(()) => break,
                Err(status) => ensure!(attempt == 1 && struck, "{commands} failed with no fault: {}", status.message()),
            }
        }
        self.stale = false;
        self.check(commands.contains("up").then_some(&program)).await.with_context(|| format!("after {commands}"))
    }

    /// State says what the platform has. After an `up`, both are also what the program says.
    async fn check(&self, applied: Option<&Program>) -> Result<()> {
        let objects = self.live_objects().await?;
        for found in objects.iter().filter(|found| found.collection != "service-deployments") {
            let holders = self.state.iter().filter(|resource| resource.live_id() == found.id()).count();
            ensure!(holders == 1, "{} is held {holders} times", found.id());
        }
        let plain = |value: &Json| match revealed(value) {
            Json::String(id) if id.starts_with(PROJECT) => id.rsplit('/').next().into(),
            other => other,
        };
        for resource in &self.state {
            let found = objects
                .iter()
                .find(|found| found.id() == resource.live_id())
                .with_context(|| format!("{} is only in state", resource.name))?;
            for (property, _) in
                members(&resource.kind.schema()["inputProperties"]).filter(|(property, _)| *property != "projectId")
            {
                let (live, held) = (&found.object[property.to_snake_case()], plain(&resource.outputs[property]));
                ensure!(*live == held, "{}.{property} is {live} on the platform and {held} in state", resource.name);
                ensure!(
                    !WRITE_ONLY.contains(&property.as_str()) || held != resource.outputs[property] || held.is_null(),
                    "{property} is plain"
                );
                let wanted = applied
                    .map_or(Json::Null, |program| program.0[&resource.name][resource.kind.name][property].clone());
                ensure!(
                    wanted.is_null() || text(&wanted).starts_with("${") || wanted == held,
                    "{}.{property} is {held}, not {wanted}",
                    resource.name
                );
            }
            ensure!(
                applied.is_none() || !resource.kind.is_history() || found.object["status"] == "healthy",
                "the deployment is not healthy"
            );
        }
        ensure!(
            applied.is_none_or(|program| program.0.len() == self.state.len()),
            "state and program hold different resources"
        );
        Ok(())
    }
}

async fn play(binary: &Path, actions: &[Action]) -> Result<usize> {
    let mut model = Model::new(binary).await?;
    for action in actions {
        model.act(action).await?;
    }
    for commands in ["refresh and up", "destroy"] {
        model.run(commands).await?;
    }
    ensure!(model.state.is_empty() && model.live_objects().await?.is_empty(), "destroy left something");
    Ok(model.faults_struck)
}

fn main() -> Result<()> {
    let (arguments, scratch) = (Arguments::parse(), tempfile::tempdir()?);
    let binary = build_binaries(scratch.path(), &[PROVIDER])?.join(PROVIDER);
    let (runtime, started) = (tokio::runtime::Builder::new_current_thread().enable_all().build()?, Instant::now());
    let (mut sequences, faults) = (0, std::cell::Cell::new(0));
    for seed in arguments.seed.. {
        let config = Config {
            cases: SEQUENCES_PER_SEED,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_iters: 100,
            ..Config::default()
        };
        let outcome = TestRunner::new(config).run(&prop::collection::vec(action(), 1..24), |actions| {
            let struck =
                runtime.block_on(play(&binary, &actions)).map_err(|error| TestCaseError::fail(format!("{error:#}")))?;
            faults.set(faults.get() + struck);
            Ok(())
        });
        outcome.map_err(|failure| anyhow!("seed {seed}: {failure}"))?;
        sequences += SEQUENCES_PER_SEED;
        if started.elapsed() >= Duration::from_secs(arguments.seconds) {
            break;
        }
    }
    ensure!(faults.get() > 0, "no fault ever struck");
    println!("{sequences} sequences with {} faults struck, in {} s.", faults.get(), started.elapsed().as_secs());
    println!("model: {sequences} passed, 0 failed");
    Ok(())
}
