//! Random edits of a program, and random changes from outside, for the property in `infra_truth.rs`.

use std::collections::BTreeMap;

use anyhow::Result;
use fastrand::Rng;
use reqwest::Method;
use serde_json::json;

use crate::catalog::token;
use crate::outcome::Resource;
use crate::program::PROJECT_NAME;
use crate::world::World;
use crate::{Json, text};

/// A rename with an alias adds this to the name.
const RENAMED: char = 'x';
const MOST_RESOURCES: usize = 14;
/// Every project of the fake has this one.
const BASE_VERSION: &str = "imgv_ba5eba5eba5eba5e";

/// The name that a resource had before any rename with an alias.
pub fn lineage(name: &str) -> &str {
    name.trim_end_matches(RENAMED)
}

/// The input that names an object on the platform. Bindings and deployments have none.
fn name_input(kind: &str) -> Option<&'static str> {
    match kind {
        "Database" | "Service" | "ProjectRole" => Some("name"),
        "Secret" => Some("key"),
        _ => None,
    }
}

/// No two resources use one name, so every object can be told from all others.
#[derive(Default)]
pub struct Editor {
    names_used: usize,
    /// By lineage: the name or key that a resource had before its last replacement.
    former_names: BTreeMap<String, Json>,
}

impl Editor {
    fn fresh(&mut self, stem: &str) -> String {
        self.names_used += 1;
        format!("{stem}{}", self.names_used)
    }

    pub fn add(&mut self, world: &mut World, random: &mut Rng) {
        let name = self.fresh("r");
        let entry = match random.u8(..5) {
            0 => json!({"Database": {}}),
            1 => json!({"Database": {"name": name}}),
            2 => json!({"Secret": {"key": self.fresh("K"), "value": "hush-first"}}),
            3 => {
                let release = json!({"serviceId": format!("${{{name}.id}}"), "imageVersionId": BASE_VERSION});
                world.program.0.insert(self.fresh("r"), json!({"ServiceDeploymentResource": release}));
                json!({"Service": {"name": name, "type": "web", "healthcheckPath": "/"}})
            }
            _ => {
                let member =
                    json!({"roleId": format!("${{{name}.id}}"), "subjectType": "user", "subjectId": self.fresh("u")});
                world.program.0.insert(self.fresh("r"), json!({"ProjectRoleBinding": member}));
                json!({"ProjectRole": {"name": name, "description": "First"}})
            }
        };
        world.program.0.insert(name, entry);
    }

    async fn add_import(&mut self, world: &mut World) -> Result<()> {
        let name = self.fresh("r");
        let project = world.variable("project")?;
        let made = world
            .platform
            .control(Method::POST, &format!("objects/{project}/databases"), json!({"name": name}))
            .await?;
        let options = json!({"import": format!("{project}/database/{}", text(&made["id"]))});
        world.program.0.insert(name.clone(), json!({"Database": {"name": name}, "options": options}));
        Ok(())
    }

    /// The docs say to remove the option `import` once it has done its work.
    pub fn settle(&self, world: &mut World) {
        for options in world.program.0.values_mut().filter_map(|entry| entry.get_mut("options")?.as_object_mut()) {
            options.remove("import");
        }
    }

    pub async fn edit(&mut self, world: &mut World, random: &mut Rng) -> Result<()> {
        let editable = world.program.resources().filter(|found| found.options["import"].is_null());
        let editable: Vec<(String, &str)> = editable.map(|found| (found.name.to_owned(), found.kind.name)).collect();
        let choice = random.u8(..17);
        if editable.len() < 4 || (choice < 3 && editable.len() < MOST_RESOURCES) {
            self.add(world, random);
            return Ok(());
        }
        let (name, kind) = editable[random.usize(..editable.len())].clone();
        let replacing = name_input(kind).unwrap_or("subjectId");
        let updating = match kind {
            "Secret" => "value",
            "Service" => "healthcheckPath",
            "ProjectRole" => "description",
            _ => replacing,
        };
        // A retained grant would go with its role.
        let may_be_retained = ["Database", "Secret", "Service"].contains(&kind);
        let entry = &mut world.program.0[&name];
        match choice {
            _ if kind == "ServiceDeploymentResource" => _ = world.program.0.remove(&name),
            // With no alias, the provider passes the binding on, and skips its delete.
            14 if kind == "ProjectRoleBinding" => {
                entry.as_object_mut().and_then(|entry| entry.remove("options"));
                rename(world, &name, &self.fresh("r"))?;
            }
            // If the old object is retained, or its delete has failed, it is taken back.
            14..=16 if self.former_names.contains_key(lineage(&name)) => {
                entry[kind][replacing] = self.former_names[lineage(&name)].clone();
            }
            3..=5 => {
                entry[kind][updating] = self
                    .fresh(match kind {
                        "Secret" => "hush-",
                        "Service" => "/",
                        _ => "v",
                    })
                    .into()
            }
            6 | 7 | 14..=16 => {
                let former = std::mem::replace(&mut entry[kind][replacing], self.fresh("n").into());
                self.former_names.extend((!former.is_null()).then(|| (lineage(&name).to_owned(), former)));
            }
            8 if kind == "Service" => {
                entry[kind]["type"] = if entry[kind]["type"] == "web" { "function" } else { "web" }.into();
            }
            8 | 9 => {
                let options = ["deleteBeforeReplace", "protect", "retainOnDelete"];
                let option = options[random.usize(..if may_be_retained { 3 } else { 2 })];
                entry["options"][option] = (entry["options"][option] != true).into();
            }
            10 | 11 => {
                let urn = format!("urn:pulumi:prod::{PROJECT_NAME}::{}::{name}", token(kind));
                let aliases = crate::items(&entry["options"]["aliases"]).iter().cloned().chain([urn.into()]);
                entry["options"]["aliases"] = aliases.collect();
                rename(world, &name, &format!("{name}{RENAMED}"))?;
            }
            12 if kind == "Database" && random.bool() => {
                entry.as_object_mut().and_then(|entry| entry.remove("options"));
                rename(world, &name, &self.fresh("r"))?;
            }
            12 => self.add_import(world).await?,
            _ => {
                world.program.0.retain(|own, entry| *own != name && !entry.to_string().contains(&format!("{{{name}.")))
            }
        }
        Ok(())
    }

    /// Gives one of the stack's objects a new name, and returns its ID.
    pub fn rename_object(&mut self, world: &mut World, random: &mut Rng) -> Option<String> {
        let can_be_renamed = |held: &&Resource| {
            let is_declared = world.program.0.get(&held.name).is_some_and(|entry| entry["options"]["import"].is_null());
            is_declared && !held.doomed && name_input(held.kind.name).is_some()
        };
        let mut held: Vec<Resource> = world.state.iter().filter(can_be_renamed).cloned().collect();
        held.sort_by(|a, b| a.name.cmp(&b.name));
        let chosen = random.choice(held)?;
        world.program.0[&chosen.name][chosen.kind.name][name_input(chosen.kind.name)?] = self.fresh("n").into();
        Some(chosen.live_id())
    }

    /// Returns to the name of each object that a failed update has replaced, but not deleted.
    pub fn undo_failed_renames(&self, world: &mut World) {
        for old in world.state.iter().filter(|held| held.doomed) {
            let entry = world.program.0.iter_mut().find(|(name, _)| lineage(name) == lineage(&old.name));
            if let Some(((_, entry), input)) = entry.zip(name_input(old.kind.name)) {
                entry[old.kind.name][input] = old.inputs[input].clone();
            }
        }
    }

    pub async fn change_outside(&mut self, world: &mut World, random: &mut Rng) -> Result<()> {
        // The fake's IDs are random, so the choice goes by names.
        let mut held: Vec<_> = world.state.iter().filter(|held| !held.doomed).cloned().collect();
        held.sort_by(|a, b| a.name.cmp(&b.name));
        let Some(chosen) = random.choice(held) else { return Ok(()) };
        let Ok(found) = world.platform.find(&chosen.live_id()).await else { return Ok(()) };
        let (method, path, body) = match (chosen.kind.name, random.bool()) {
            ("Database", true) => (Method::PATCH, found.control_path(), json!({"name": self.fresh("outside")})),
            ("ProjectRole", true) => {
                (Method::PATCH, found.control_path(), json!({"description": self.fresh("outside")}))
            }
            ("ProjectRole", false) => {
                let binding =
                    json!({"role_id": found.id(), "subject_type": "user", "subject_id": self.fresh("outside")});
                (Method::POST, format!("objects/{}/role-bindings", found.project), binding)
            }
            _ => (Method::DELETE, found.control_path(), Json::Null),
        };
        world.platform.control(method, &path, body).await.map(drop)
    }
}

/// Its references follow.
fn rename(world: &mut World, old: &str, new: &str) -> Result<()> {
    let entry = world.program.0.remove(old);
    world.program.0.extend(entry.map(|entry| (new.to_owned(), entry)));
    let source = json!(world.program.0).to_string().replace(&format!("{{{old}."), &format!("{{{new}."));
    world.program.0 = serde_json::from_str(&source)?;
    Ok(())
}
