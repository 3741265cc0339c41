//! A property of the infra command: `apply` does to the platform's objects what `plan` said, or it stops.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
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
            TYPES.iter().any(|kind| kind.collection == found.collection) && found.object["status"] != "deleted"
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
        let (stays, in_stack_only) = (text(&step["note"]).contains("stays"), step["note"] == "in the stack only");
        let words: &[&str] = match text(&step["action"]) {
            "delete" if !text(&step["note"]).starts_with("from the stack only") => &["gone"],
            "replace" if !stays => &["gone", "made"],
            "create" | "replace" => &["made"],
            "update" if !in_stack_only => &["changed"],
            _ => &[],
        };
        promises.extend(words.iter().map(|word| format!("{word} {}", name_in(step))));
    }
    promises.sort();
    promises
}

fn ensure_values(steps: &Json, world: &World, after: &Picture, names_are_bound: bool) -> Result<()> {
    for step in items(steps).iter().filter(|step| ["create", "replace", "update"].contains(&text(&step["action"]))) {
        let Some((_, object)) = after.objects.get(&world.resource(text(&step["name"]))?.live_id()) else { continue };
        for change in items(&step["changes"]) {
            let (property, new) = (text(&change["property"]), &change["new"]);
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
        let losses = items(&plan["dataLoss"]).iter().filter(|_| is_allowed);
        let flags: String = losses.map(|loss| format!(" --allow-data-loss {}", text(&loss["id"]))).collect();
        if self.random.u8(..4) == 0 {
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
            ensure!(
                effects == promises(&plan["steps"]),
                "the plan was {}\n but the effects are {effects:?}",
                plan["steps"]
            );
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
            ensure!(
                effects == promises(&result["steps"]),
                "it reports {}\n but the effects are {effects:?}",
                result["steps"]
            );
            for step in items(&result["steps"]) {
                self.count(&format!("{} steps", text(&step["action"])));
            }
        }
        self.count(outcome);
        Ok(["applied", "failed halfway"].contains(&outcome))
    }
}

fn setting(name: &str, default: u64) -> Result<u64> {
    std::env::var(name).map_or(Ok(default), |value| value.parse().with_context(|| format!("{name} is no number")))
}

/// `AC_REPORT_CASES` and `AC_REPORT_SEED` ask for a longer run, or another one.
#[then(regex = r"^in each of (\d+) random cases from the seed (\d+), apply does what plan said, or stops$")]
async fn random_cases(world: &mut World, cases: u64, seed: u64) -> Result<()> {
    let (cases, seed) = (setting("AC_REPORT_CASES", cases)?, setting("AC_REPORT_SEED", seed)?);
    let mut trial =
        Trial { random: Rng::with_seed(seed), editor: Editor::default(), needs_refresh: false, tally: BTreeMap::new() };
    (0..8).for_each(|_| trial.editor.add(world, &mut trial.random));
    ensure!(infra(world, "apply --yes").await?["exitStatus"] == 0, "the first apply failed");
    for case in 1..=cases {
        let before = world.program.clone();
        let began =
            trial.case(world).await.map_err(|error| anyhow::anyhow!("case {case} of the seed {seed}: {error:#}"))?;
        if !began {
            world.program = before;
        }
    }
    println!("{cases} cases from the seed {seed}: {:?}", trial.tally);
    ensure!(trial.tally.contains_key("applied"), "no case was applied");
    Ok(())
}
