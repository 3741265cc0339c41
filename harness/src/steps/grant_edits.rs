//! Random edits of a list of rules and a list of bindings.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use cucumber::when;
use fastrand::Rng;
use serde_json::json;

use super::programs::deploy;
use super::trials::Trials;
use crate::world::World;
use crate::{Json, Object, text};

/// So few that a list often has the same entry twice.
const VALUES: u8 = 8;
const ROLES: [&str; 2] = ["readers", "writers"];

/// Rules or bindings whose logical names are their positions, as a loop in a program would name them.
struct List {
    prefix: String,
    values: Vec<u8>,
    /// Under the real engine, whether they belong to a second provider, which is another process.
    elsewhere: bool,
}

impl List {
    fn new(prefix: &str, random: &mut Rng) -> Self {
        Self { prefix: prefix.into(), values: (0..6).map(|_| random.u8(..VALUES)).collect(), elsewhere: false }
    }

    fn edit(&mut self, random: &mut Rng) {
        let length = self.values.len();
        let values = &mut self.values;
        match random.u8(..7) {
            _ if length < 2 => values.push(random.u8(..VALUES)),
            0 => values.insert(0, random.u8(..VALUES)),
            1 => values.rotate_left(1),
            2 => values.swap(random.usize(..length), random.usize(..length)),
            3 => drop(values.remove(random.usize(..length))),
            4 => random.shuffle(values),
            5 => values[random.usize(..length)] = random.u8(..VALUES),
            _ => (self.prefix, self.elsewhere) = (format!("{}x", self.prefix), !self.elsewhere),
        }
    }
}

fn role(value: u8) -> &'static str {
    ROLES[usize::from(value % 2)]
}

fn binding(value: u8) -> Json {
    json!({"subjectType": "user", "subjectId": format!("User{}@example.test", value / 2)})
}

/// A change of the permission replaces, and one of the resource updates.
fn rule(value: u8) -> Json {
    let permission = if value < 6 { "secret.read" } else { "secret.write" };
    json!({"permission": permission, "scope": "resource", "resourceType": "secret", "resourceId": format!("K{}", value / 2)})
}

type Kind = (&'static str, &'static str, fn(u8) -> Json);
const KINDS: [Kind; 2] = [("ProjectRoleBinding", "role-bindings", binding), ("ProjectRoleRule", "rules", rule)];

fn program(lists: &[List; 2], project: &str, has_engine: bool) -> Object {
    let mut program: Object =
        ROLES.iter().map(|role| (role.to_string(), json!({"ProjectRole": {"name": role}}))).collect();
    if has_engine {
        program.insert("second".into(), json!({"Provider": {"projectId": project}}));
    }
    for (list, (type_name, _, inputs)) in lists.iter().zip(KINDS) {
        for (position, value) in list.values.iter().enumerate() {
            let mut entry = json!({type_name: inputs(*value)});
            entry[type_name]["roleId"] = format!("${{{}.id}}", role(*value)).into();
            if list.elsewhere && has_engine {
                entry["options"] = json!({"provider": "${second}"});
            }
            program.insert(format!("{}{position}", list.prefix), entry);
        }
    }
    program
}

async fn ensure_platform_has(world: &World, lists: &[List; 2]) -> Result<()> {
    let objects = world.platform.objects().await?;
    for (list, (_, collection, inputs)) in lists.iter().zip(KINDS) {
        let declare = |value: &u8| {
            let inputs = inputs(*value);
            let [subject, permission, resource] =
                ["subjectId", "permission", "resourceId"].map(|name| text(&inputs[name]));
            Ok([world.variable(role(*value))?, subject, permission, resource].join(" ").to_lowercase())
        };
        let declared: BTreeSet<String> = list.values.iter().map(declare).collect::<Result<_>>()?;
        let describe = |object: &Json| {
            ["role_id", "subject_id", "permission", "resource_id"]
                .map(|name| text(&object[name]))
                .join(" ")
                .to_lowercase()
        };
        let mut live: Vec<String> = objects
            .iter()
            .filter(|found| found.collection == collection)
            .map(|found| describe(&found.object))
            .collect();
        live.sort();
        ensure!(live.iter().eq(&declared), "the platform has {live:#?}\n but the program declares {declared:#?}");
    }
    Ok(())
}

#[when(regex = r"^I edit lists of rules and bindings at random (\d+) times from the seed (\d+), with one update each$")]
async fn random_edits(world: &mut World, count: usize, seed: u64) -> Result<()> {
    let mut random = Rng::with_seed(seed);
    let mut lists = [List::new("b", &mut random), List::new("r", &mut random)];
    let mut trials = Trials::default();
    for edit in 0..=count {
        world.program.0 = program(&lists, world.variable("project")?, !world.has_tag("grpc"));
        // Uneven latency makes the calls overtake each other.
        world.platform.add_fault(json!({"forever": true, "chance": 0.4, "delay_ms": 15})).await?;
        let applied = async {
            deploy(world).await?;
            ensure_platform_has(world, &lists).await
        };
        let ending = applied.await.map(|()| "the platform has exactly the declared rules and bindings");
        if !trials.record(format!("edit {edit}, to {:?} and {:?}", lists[0].values, lists[1].values), ending) {
            break;
        }
        for list in &mut lists {
            (0..random.u8(1..3)).for_each(|_| list.edit(&mut random));
        }
    }
    trials.finish(world);
    Ok(())
}
