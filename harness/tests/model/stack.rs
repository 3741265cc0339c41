//! Plays one sequence on a stack and a platform of its own.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use agentcloud_fake_api::Exchange;
use agentcloud_harness::grpc::{Driver, IMPORT_AND_REPLACE, Plugin};
use agentcloud_harness::outcome::{Resource, request_line};
use agentcloud_harness::platform::{Located, PROJECT, Platform, TOKEN};
use agentcloud_harness::{Json, Variables, agreement, shown, text};
use anyhow::{Context, Result, bail, ensure};
use reqwest::Method;
use serde_json::json;

use crate::draft::{Draft, MACHINES, STORE};
use crate::outsiders::Outsiders;
use crate::sequences::{Action, Cause, Edit, Refresh, Setback, Then, yaml};
use crate::tally::{Met, Tally};

/// A failed delete leaves state as it was, so only a refresh can show its outcome. The error has to say so.
const ASKS_FOR_REFRESH: &str = "it may have been deleted";
/// Work that is slow takes longer than this, in seconds.
const SHORT_TIMEOUT: f64 = 0.15;
/// Longer than the platform takes to finish a delete.
const DELETES_END: Duration = Duration::from_millis(40);

struct Stack<'a> {
    binary: &'a Path,
    platform: Platform,
    /// The platform's settings when nothing is wrong.
    settings: Json,
    draft: Draft,
    state: Vec<Resource>,
    /// Something changed outside since the last refresh.
    stale: bool,
    /// The ID that the database `STORE` has to keep.
    store_id: Option<String>,
    outsiders: Outsiders,
    tally: Tally,
    /// What happened since the program, the state and the platform last agreed.
    story: String,
}

struct Attempt {
    /// The provider's message.
    error: Option<String>,
    requests: Vec<Exchange>,
}

impl Attempt {
    fn was_struck(&self) -> bool {
        self.requests.iter().any(|request| request.injected)
    }

    /// Whether a machine was posted whose name no request had asked about before.
    fn shared_a_look(&self) -> bool {
        let is = |request: &Exchange, method: &str| request.method == method && request.path.ends_with("/machines");
        self.requests.iter().enumerate().filter(|(_, request)| is(request, "POST")).any(|(at, post)| {
            let filter = format!("name={}", post.body.as_ref().map_or("", |body| text(&body["name"])));
            !self.requests[..at].iter().any(|earlier| is(earlier, "GET") && earlier.query.contains(&filter))
        })
    }
}

pub async fn play(binary: &Path, traits: &[&str], actions: &[Action]) -> Result<Tally> {
    let mut stack = Stack::new(binary, traits).await?;
    let played = async {
        for action in actions {
            stack.act(action).await?;
        }
        stack.succeed("refresh and up").await?;
        stack.succeed("destroy").await?;
        ensure!(stack.state.is_empty() && stack.live_objects().await?.is_empty(), "destroy left something");
        Ok(())
    };
    played.await.with_context(|| format!("{traits:?}\n{}", stack.story)).map(|()| stack.tally)
}

impl<'a> Stack<'a> {
    async fn new(binary: &'a Path, traits: &[&str]) -> Result<Self> {
        let platform = Platform::fake().await?;
        let mut settings = platform.control(Method::PATCH, "settings", json!({"deploy_ms": 0, "page_size": 3})).await?;
        for change in traits {
            settings = platform.control(Method::PATCH, "settings", yaml(change)).await?;
        }
        Ok(Self {
            binary,
            platform,
            settings,
            draft: Draft::new()?,
            state: vec![],
            stale: false,
            store_id: None,
            outsiders: Outsiders::default(),
            tally: Tally::default(),
            story: String::new(),
        })
    }

    async fn live_objects(&self) -> Result<Vec<Located>> {
        let objects = self.outsiders.objects_of_the_stack(&self.platform, &self.state).await?;
        Ok(objects.into_iter().filter(agreement::is_managed).collect())
    }

    async fn act(&mut self, action: &Action) -> Result<()> {
        self.story += &format!("{action:?}\n");
        match action {
            Action::Change(edits, setbacks) => self.change(edits, setbacks).await,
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
                self.store_id.take_if(|id| id == found.id());
                self.stale = true;
                self.platform.control(method, &found.control_path(), change).await.map(drop)
            }
            Action::EditByHand => self.outsiders.edit_by_hand(&self.platform).await,
            Action::Run(commands, cause) => {
                if commands.contains("destroy") {
                    self.store_id = None;
                }
                if self.attempt_despite(commands, cause).await?.error.is_some() {
                    return self.succeed(commands).await;
                }
                self.check(commands).await
            }
            Action::RunWithNameTaken(machine, fault, method, at) => {
                let mut fault = yaml(fault);
                (fault["method"], fault["path"], fault["skip"]) = ((*method).into(), "/machines".into(), (*at).into());
                // The first four creates each look up their own name.
                self.run_with_name_taken(&format!("m{}", 4 + machine.index(MACHINES - 4)), fault).await
            }
        }
    }

    async fn change(&mut self, edits: &[Edit], setbacks: &[Setback]) -> Result<()> {
        if self.stale || self.state.is_empty() {
            self.succeed("up").await?;
        }
        let before = self.draft.clone();
        let mut commands = "up";
        edits.iter().try_for_each(|edit| self.draft.edit(edit, &self.state))?;
        for Setback { cause, then, refresh } in setbacks {
            if self.attempt_despite(commands, cause).await?.error.is_none() {
                return self.check(commands).await;
            }
            let is_half_replaced = self.state.iter().any(|resource| resource.doomed || resource.awaits_replacement);
            self.tally.count(Met::FailedInMidReplacement, is_half_replaced);
            self.tally.count(Met::FailedThenRefreshed, *refresh != Refresh::None);
            let met = match then {
                Then::Keep => Met::FailedThenKept,
                Then::GoBack => {
                    self.draft.go_back_to(&before, &self.state);
                    Met::FailedThenWentBack
                }
                Then::StrangerThenGoBack => {
                    let took_a_name = self.outsiders.take_names(&self.platform, &self.draft.program(None)).await?;
                    self.tally.count(Met::StrangerTookAName, took_a_name);
                    self.draft.go_back_to(&before, &self.state);
                    Met::FailedThenWentBack
                }
                Then::Edit(edits) => {
                    edits.iter().try_for_each(|edit| self.draft.edit(edit, &self.state))?;
                    Met::FailedThenEdited
                }
            };
            self.tally.count(met, true);
            commands = if *refresh == Refresh::WithTheUpdate { "refresh and up" } else { "up" };
            if *refresh == Refresh::BeforeTheUpdate
                && let Some(error) = self.attempt("refresh", None).await?.error
            {
                bail!("refresh failed with no fault: {error}");
            }
        }
        self.succeed(commands).await
    }

    /// The update has to fail, and leave the stranger's machine alone. Once that is gone, all has to agree again.
    async fn run_with_name_taken(&mut self, name: &str, fault: Json) -> Result<()> {
        for machine in self.live_objects().await?.iter().filter(|found| found.collection == "machines") {
            self.platform.control(Method::DELETE, &machine.control_path(), Json::Null).await?;
        }
        self.succeed("refresh").await?;
        // Make it visible to reads at once. An object that reads do not show yet is a documented limit.
        let machines = format!("objects/{PROJECT}/machines");
        let theirs = "mach_7e7e7e7e7e7e7e7e";
        self.platform.control(Method::PUT, &machines, json!({"id": theirs, "name": name})).await?;
        self.platform.add_fault(fault).await?;

        let attempt = self.attempt("up", None).await?;
        let message = attempt.error.as_ref().context("up succeeded, though a name was taken")?;
        let names_theirs = message.contains(&format!("it already exists, as {PROJECT}/machine/{theirs}"));
        ensure!(attempt.was_struck() || names_theirs, "{message}");
        ensure!(self.state.iter().all(|resource| resource.live_id() != theirs), "{name} was taken over");
        self.tally.count(Met::ContestedLook, attempt.was_struck() && attempt.shared_a_look());

        self.platform.control(Method::DELETE, &format!("{machines}/{theirs}"), Json::Null).await?;
        self.succeed("up").await
    }

    async fn attempt(&mut self, commands: &str, timeout: Option<f64>) -> Result<Attempt> {
        let commands = if self.stale && commands == "up" { "refresh and up" } else { commands };
        let variables =
            [("AC_API_URL", self.platform.url()), ("AC_TOKEN", TOKEN.into()), ("AC_WAIT_SCALE", "0.02".into())];
        let environment: Variables = variables.map(|(name, value)| (name.to_owned(), value)).into();
        let plugin = Plugin::start(self.binary, &environment).await?;
        plugin.configure(&json!({"projectId": PROJECT})).await?;
        let before = self.state.clone();
        let mut driver = Driver::new(&plugin, std::mem::take(&mut self.state));
        let result = driver.run(commands, &self.draft.program(timeout)).await;
        self.state = driver.state;
        let journal = driver.journal.take();
        let output = plugin.take_log();
        let error = result.err().map(|status| status.message().to_owned());
        let attempt = Attempt { error, requests: self.platform.take_requests().await? };

        self.story += &format!("{commands}: {}\n", attempt.error.as_deref().unwrap_or("success"));
        for request in attempt.requests.iter().filter(|request| request.injected || request.method != "GET") {
            self.story += &format!("  {} {}: {:?}\n", request_line(request), json!(request.body), request.status);
        }
        let command = shown::Command {
            steps: &journal.shown,
            requests: &attempt.requests,
            output: &output,
            strangers: &self.outsiders.strangers,
            updates_whole: false,
        };
        command.ensure_it_wrote_only_what_it_showed()?;
        self.tally.count(Met::KeptHandEdit, output.contains("was changed outside Pulumi"));
        let has_returned = |old: &Resource| old.doomed && self.state.iter().any(|new| !new.doomed && new.id == old.id);
        self.tally.count(Met::TookBack, before.iter().any(has_returned));

        let has_refreshed = attempt.error.is_none() && commands.contains("refresh");
        self.stale &= !has_refreshed;
        self.outsiders.has_hand_edits &= !has_refreshed;
        if journal.errors.iter().any(|error| error.contains(ASKS_FOR_REFRESH)) {
            self.stale = true;
            tokio::time::sleep(DELETES_END).await;
        }
        // Where two resources have held one object, the warning of the skipped delete asks for a refresh.
        let has_left = |old: &Resource| self.state.iter().all(|new| new.name != old.name);
        self.stale |=
            before.iter().any(|old| has_left(old) && output.contains(&format!("{} is not deleted", old.live_id())));
        self.note_objects_outside_the_state(&before, &journal.errors).await?;
        let imported = self.draft.tidy_imports(&self.state, &self.live_objects().await?);
        self.tally.count(Met::Imported, imported > 0);
        Ok(attempt)
    }

    /// Only `retainOnDelete`, and a create whose error says so, may leave an object that no resource holds.
    async fn note_objects_outside_the_state(&mut self, before: &[Resource], errors: &[String]) -> Result<()> {
        let objects = self.platform.objects().await?;
        let is_held = |id: &str| self.state.iter().any(|it| it.live_id() == id && !it.awaits_replacement);
        for id in before.iter().filter(|old| old.is_retained).map(Resource::live_id).filter(|id| !is_held(id)) {
            self.tally.count(Met::Retained, true);
            self.outsiders.retained.insert(id);
        }
        if errors.iter().any(|error| error.contains("may have been created")) {
            self.tally.count(Met::LostCreate, true);
            let made = objects.iter().filter(|it| agreement::is_managed(it) && it.collection != "service-deployments");
            let made = made.map(Located::id).filter(|id| !is_held(id) && !self.outsiders.retained.contains(*id));
            self.outsiders.strangers.extend(made.map(str::to_owned));
        }
        self.outsiders.strangers.retain(|id| objects.iter().any(|found| found.id() == id));
        self.outsiders.retained.retain(|id| !is_held(id));
        // Equal rules or bindings are interchangeable, so a later create adopts it.
        let is_grant = |it: &&Resource| matches!(it.kind.collection, "rules" | "role-bindings");
        self.state.iter().filter(is_grant).for_each(|it| _ = self.outsiders.strangers.remove(&it.live_id()));
        Ok(())
    }

    /// The object outside the stack that an error names, or the replaced one that cannot be taken back.
    fn obstacle_in(&self, error: &str) -> Option<String> {
        let replaced = self.state.iter().filter(|it| it.doomed && error.contains("cannot take it back"));
        let mut candidates = self.outsiders.ids().cloned().chain(replaced.map(Resource::live_id));
        candidates.find(|id| error.contains(&format!("/{id}")) || error.contains(&format!("{id} uses")))
    }

    async fn attempt_despite(&mut self, commands: &str, cause: &Cause) -> Result<Attempt> {
        for fault in cause.faults() {
            self.platform.add_fault(fault).await?;
        }
        self.platform.control(Method::PATCH, "settings", cause.settings()).await?;
        let attempt = self.attempt(commands, (*cause == Cause::WorkIsSlow).then_some(SHORT_TIMEOUT)).await?;
        self.platform.control(Method::PATCH, "settings", self.settings.clone()).await?;

        let says = |words: &[&str]| attempt.error.iter().any(|error| words.iter().any(|word| error.contains(word)));
        let work_failed = says(&["has failed", "is canceled", "timed out"]);
        let is_blocked = attempt.error.as_ref().is_some_and(|error| self.obstacle_in(error).is_some());
        let is_explained = attempt.was_struck() || work_failed || is_blocked || says(&[IMPORT_AND_REPLACE]);
        ensure!(attempt.error.is_none() || is_explained, "{commands} failed, though no fault struck");
        self.tally.count(Met::FaultStruck, attempt.was_struck());
        self.tally.count(Met::WorkFailed, work_failed);
        let hid_a_write = |request: &Exchange| request.injected && request.method != "GET" && request.reply.is_some();
        self.tally.count(Met::FaultStruckAfterWrite, attempt.requests.iter().any(hid_a_write));
        Ok(attempt)
    }

    /// No cause of failure is left, so only an object that the error names, the engine's refusal of an import, or a
    /// failed status can be in the way.
    async fn succeed(&mut self, commands: &str) -> Result<()> {
        let mut removed = BTreeSet::new();
        while let Some(error) = self.attempt(commands, None).await?.error {
            if let Some(id) = self.obstacle_in(&error) {
                ensure!(removed.insert(id.clone()), "{commands} keeps failing");
                self.outsiders.remove(&self.platform, &id).await?;
                continue;
            }
            ensure!(error.contains(IMPORT_AND_REPLACE) || self.mend_status(&error).await?, "{commands} keeps failing");
        }
        self.check(commands).await
    }

    /// A database or a machine that needs no write keeps failing, until the platform itself has mended it.
    async fn mend_status(&mut self, error: &str) -> Result<bool> {
        let objects = self.outsiders.objects_of_the_stack(&self.platform, &self.state).await?;
        let is_meant = |resource: &&Resource| {
            matches!(resource.kind.name, "Database" | "Machine")
                && ["has failed", "is canceled"]
                    .iter()
                    .any(|word| error.contains(&format!("{} {word}", resource.live_id())))
        };
        let program = self.draft.program(None);
        let is_declared = |resource: &&Resource| !resource.doomed && program.0.contains_key(&resource.name);
        let Some(resource) = self.state.iter().filter(is_declared).find(is_meant) else { return Ok(false) };
        agreement::has_its_inputs(resource, &program, &self.state, &objects)?;
        let path = self.platform.find(&resource.live_id()).await?.control_path();
        self.platform.control(Method::PATCH, &path, json!({"status": "ready", "failure_reason": null})).await?;
        Ok(true)
    }

    async fn check(&mut self, commands: &str) -> Result<()> {
        if self.stale && commands.contains("up") {
            return Box::pin(self.succeed("refresh and up")).await;
        }
        let objects = self.outsiders.objects_of_the_stack(&self.platform, &self.state).await?;
        agreement::state_says_what_the_platform_has(&self.state, &objects)?;
        if commands.contains("up") {
            agreement::the_platform_runs_the_program(&self.draft.program(None), &self.state, &objects)?;
            let store = self.state.iter().find(|resource| resource.name == self.draft.name_of(STORE));
            let id = store.context("there is no store")?.live_id();
            ensure!(*self.store_id.get_or_insert(id.clone()) == id, "a database lost its data");
        }
        self.story.clear();
        Ok(())
    }
}
