//! A property of the infra command: `apply` does to the platform's objects what `plan` said, or it stops.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use cucumber::then;
use fastrand::Rng;
use heck::ToSnakeCase;
use serde_json::json;

use super::infra::prepare_infra;
use super::infra_edits::{Editor, lineage};
use crate::catalog::TYPES;
use crate::world::World;
use crate::{Json, items, text};

/// The platform's objects by ID, and the resource of the stack that holds each.
struct Picture {
    objects: BTreeMap<String, (String, Json)>,
    holders: BTreeMap<String, String>,
}

impl Picture {
    async fn take(world: &World) -> Result<Self> {
        let live = world.platform.objects().await?.into_iter().filter(|found| {
            let is_lasting = TYPES.iter().any(|kind| kind.collection == found.collection && !kind.is_history());
            is_lasting && found.object["status"] != "deleted"
        });
        // A deployment changes these, with no step for its service.
        let live = live.map(|mut found| {
            for field in
                ["status", "service_url", "running_version_id"].iter().filter(|_| found.collection == "services")
            {
                found.object[field] = Json::Null;
            }
            found
        });
        Ok(Self {
            objects: live.map(|found| (found.id().to_owned(), (found.collection, found.object))).collect(),
            holders: world.state.iter().map(|held| (held.live_id(), lineage(&held.name).to_owned())).collect(),
        })
    }

    /// The name that a step has for the object: the resource's, or else the object's own ID.
    fn name_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.holders.get(id).map_or(id, String::as_str)
    }
}

fn name_in(step: &Json) -> &str {
    let name = text(&step["name"]);
    if step["urn"].is_null() { name.rsplit('/').next().unwrap_or(name) } else { lineage(name) }
}

/// What happened to objects, such as `gone db1`, in order.
fn effects(before: &Picture, after: &Picture) -> Vec<String> {
    let mut effects = Vec::new();
    for (id, old) in &before.objects {
        match after.objects.get(id) {
            None => effects.push(format!("gone {}", before.name_of(id))),
            Some(new) if new != old => effects.push(format!("changed {}", before.name_of(id))),
            Some(_) => {}
        }
    }
    let made = after.objects.keys().filter(|id| !before.objects.contains_key(*id));
    effects.extend(made.map(|id| format!("made {}", after.name_of(id))));
    effects.sort();
    effects
}

/// What the steps say happens to objects, in the same terms.
fn promises(steps: &Json) -> Vec<String> {
    let mut promises = Vec::new();
    for step in items(steps) {
        let note = text(&step["note"]);
        let is_deployment = text(&step["type"]).ends_with(":ServiceDeploymentResource");
        let words: &[&str] = match text(&step["action"]) {
            "delete" => &["gone"],
            _ if note.starts_with("in the stack only") || note.ends_with("nothing is deleted") => &[],
            "replace" if !note.contains("stays") => &["gone", "made"],
            _ if is_deployment => &[],
            "create" | "replace" => &["made"],
            "update" => &["changed"],
            _ => &[],
        };
        promises.extend(words.iter().map(|word| format!("{word} {}", name_in(step))));
    }
    promises.sort();
    promises
}

/// The effects have to be just those that the steps promise. An object that is taken back may also be updated.
fn ensure_kept(steps: &Json, effects: &[String]) -> Result<()> {
    let taken_back = items(steps).iter().filter(|step| step["action"] == "takeBack");
    let allowed: Vec<String> = taken_back.map(|step| format!("changed {}", name_in(step))).collect();
    let unforeseen = effects.iter().filter(|effect| !allowed.contains(effect));
    ensure!(unforeseen.eq(&promises(steps)), "the steps are {steps}\n but the effects are {effects:?}");
    Ok(())
}

fn allowing_losses(plan: &Json) -> String {
    items(&plan["dataLoss"]).iter().map(|loss| format!(" --allow-data-loss {}", text(&loss["id"]))).collect()
}

fn ensure_values(steps: &Json, world: &World, after: &Picture, names_are_bound: bool) -> Result<()> {
    for step in items(steps).iter().filter(|step| ["create", "replace", "update"].contains(&text(&step["action"]))) {
        let Some((_, object)) = after.objects.get(&world.resource(text(&step["name"]))?.live_id()) else { continue };
        for change in items(&step["changes"]) {
            let property = text(&change["property"]);
            let new = &change["new"];
            let is_generated = property == "name" && text(new).contains('-') && !names_are_bound;
            let is_comparable =
                !["protect", "retainOnDelete", "roleId"].contains(&property) && !text(new).starts_with('[');
            let actual = &object[property.to_snake_case()];
            ensure!(is_generated || !is_comparable || actual == new, "{step} was shown, and the platform has {actual}");
        }
    }
    Ok(())
}

async fn infra(world: &mut World, arguments: &str) -> Result<Json> {
    let line = prepare_infra(world, &format!("{arguments} --json"))?;
    world.last = world.command(&format!("exec {line}")).await?;
    let is_locked = world.backend_files()?.keys().any(|file| file.starts_with(".pulumi/locks"));
    ensure!(!is_locked, "`{arguments}` left the stack locked: {}", world.last.result["error"]);
    Ok(world.last.result.clone())
}

struct Trial {
    random: Rng,
    editor: Editor,
    /// Objects were changed outside since the last update that succeeded.
    needs_refresh: bool,
    tally: BTreeMap<String, usize>,
}

impl Trial {
    fn count(&mut self, what: &str) {
        *self.tally.entry(what.to_owned()).or_default() += 1;
    }

    async fn meddle(&mut self, world: &mut World, refresh: &str) -> Result<()> {
        match self.random.u8(..3) {
            0 => self.editor.edit(world, &mut self.random).await,
            1 if !refresh.is_empty() => self.editor.change_outside(world, &mut self.random).await,
            _ => {
                // A teammate applies another program, and ours then is as it was.
                let ours = world.program.clone();
                self.editor.add(world, &mut self.random);
                infra(world, &format!("apply --yes {refresh}")).await?;
                world.program = ours;
                Ok(())
            }
        }
    }

    /// Returns whether the program got as far as an update.
    async fn case(&mut self, world: &mut World) -> Result<bool> {
        for _ in 0..self.random.u8(2..7) {
            self.editor.edit(world, &mut self.random).await?;
        }
        // Independent edits and faults would hardly ever add up to a take-back, so its two halves are drawn on purpose.
        let has_replaced_objects = world.state.iter().any(|held| held.doomed);
        let mut undeletable = None;
        match (has_replaced_objects, self.random.u8(..4)) {
            (false, 0 | 1) => undeletable = self.editor.rename_object(world, &mut self.random),
            (true, 1..) => self.editor.undo_failed_renames(world),
            _ => {}
        }
        if self.random.u8(..4) == 0 {
            self.editor.change_outside(world, &mut self.random).await?;
            self.needs_refresh = true;
        }
        let refresh = if self.needs_refresh { "--refresh" } else { "" };
        let file = if self.random.bool() { "--plan-file plan.json" } else { "" };
        let plan = infra(world, &format!("plan {refresh} {file}")).await?;
        if plan["exitStatus"] == 1 {
            ensure!(text(&plan["error"]).contains("protect"), "the plan failed");
            self.count("refused by protect");
            // A teammate's program may have protected what ours lacks.
            let unprotect = prepare_infra(world, "pulumi -- state unprotect --all --yes")?;
            world.command(&unprotect).await?.succeeded()?;
            return Ok(false);
        }

        let is_meddled = !file.is_empty() && self.random.u8(..3) == 0;
        if is_meddled {
            self.meddle(world, refresh).await?;
        }
        let is_allowed = self.random.u8(..5) > 0;
        let flags = if is_allowed { allowing_losses(&plan) } else { String::new() };
        if let Some(id) = undeletable {
            world.platform.add_fault(json!({"method": "DELETE", "path": id, "status": 403})).await?;
        } else if self.random.u8(..4) == 0 {
            let method = ["POST", "DELETE", "PATCH"][self.random.usize(..3)];
            world.platform.add_fault(json!({"method": method, "skip": self.random.u8(..2), "status": 403})).await?;
        }

        let before = Picture::take(world).await?;
        let result = infra(world, &format!("apply --yes {refresh} {file}{flags}")).await?;
        let after = Picture::take(world).await?;
        let effects = effects(&before, &after);
        let lost =
            before.objects.iter().filter(|(id, (kind, _))| kind == "databases" && !after.objects.contains_key(*id));
        for (id, _) in lost {
            ensure!(flags.contains(id.as_str()), "the database {id} is gone, and nobody named it");
        }

        let was_struck = world.last.requests.iter().any(|request| request.injected);
        let outcome = if result["exitStatus"] == 0 {
            ensure_kept(&plan["steps"], &effects).map_err(|error| anyhow!("in the plan, {error}"))?;
            ensure_values(&plan["steps"], world, &after, !file.is_empty())?;
            self.needs_refresh = false;
            self.editor.settle(world);
            "applied"
        } else if was_struck {
            "failed halfway"
        } else {
            ensure!(effects.is_empty(), "it stopped, but the effects are {effects:?}");
            match () {
                _ if is_meddled => "stopped as outdated",
                _ if plan["exitStatus"] == 3 && result["exitStatus"] == 3 => "stopped by a conflict",
                _ if !is_allowed && text(&result["error"]).contains("lose the data") => "stopped by data loss",
                _ => anyhow::bail!("nothing stood in its way, and it stopped"),
            }
        };
        if result["applied"] == true {
            ensure_kept(&result["steps"], &effects).map_err(|error| anyhow!("in the result, {error}"))?;
            for step in items(&result["steps"]) {
                self.count(&format!("{} steps", text(&step["action"])));
            }
        }
        self.count(outcome);
        Ok(["applied", "failed halfway"].contains(&outcome))
    }
}

/// The same property for one history that is too rare for chance. Later steps see the plan's output.
#[then("apply does to the platform what plan says")]
async fn one_case(world: &mut World) -> Result<()> {
    let plan = infra(world, "plan").await?;
    let shown = std::mem::take(&mut world.last);
    shown.succeeded()?;
    let before = Picture::take(world).await?;
    let result = infra(world, &format!("apply --yes{}", allowing_losses(&plan))).await?;
    world.last.succeeded()?;
    let after = Picture::take(world).await?;
    let effects = effects(&before, &after);
    ensure_kept(&plan["steps"], &effects)?;
    ensure_kept(&result["steps"], &effects)?;
    ensure_values(&plan["steps"], world, &after, false)?;
    world.last = shown;
    Ok(())
}

fn setting(name: &str, default: u64) -> Result<u64> {
    std::env::var(name).map_or(Ok(default), |value| value.parse().with_context(|| format!("{name} is no number")))
}

/// `AC_REPORT_CASES` and `AC_REPORT_SEED` ask for a longer run, or another one.
#[then(regex = r"^in each of (\d+) random cases from the seed (\d+), apply does what plan said, or stops$")]
async fn random_cases(world: &mut World, cases: u64, seed: u64) -> Result<()> {
    let cases = setting("AC_REPORT_CASES", cases)?;
    let seed = setting("AC_REPORT_SEED", seed)?;
    let mut trial =
        Trial { random: Rng::with_seed(seed), editor: Editor::default(), needs_refresh: false, tally: BTreeMap::new() };
    (0..8).for_each(|_| trial.editor.add(world, &mut trial.random));
    ensure!(infra(world, "apply --yes").await?["exitStatus"] == 0, "the first apply failed");
    for case in 1..=cases {
        let before = world.program.clone();
        let began = trial.case(world).await.map_err(|error| anyhow!("case {case} of the seed {seed}: {error:#}"))?;
        if !began {
            world.program = before;
        }
    }
    println!("{cases} cases from the seed {seed}: {:?}", trial.tally);
    ensure!(trial.tally.contains_key("applied"), "no case was applied");
    ensure!(trial.tally.contains_key("takeBack steps"), "no case took an object back");
    Ok(())
}
