//! The program as someone edits it.

use std::collections::{BTreeMap, BTreeSet};

use agentcloud_harness::outcome::Resource;
use agentcloud_harness::platform::Located;
use agentcloud_harness::program::Program;
use agentcloud_harness::text;
use anyhow::Result;
use serde_json::json;

use crate::sequences::{Edit, Spelling};

/// Enough machines that a refresh lists them, and that their creates share one name lookup.
pub const MACHINES: usize = 8;
/// A database whose inputs never change, though the service that it is named after is replaced.
pub const STORE: &str = "store";
/// A grant that is renamed in the program is adopted. Anything else has to be imported under its new name.
const ADOPTED: [&str; 2] = ["rule", "binding"];

#[derive(Clone)]
pub struct Draft {
    program: Program,
    left_out: BTreeSet<&'static str>,
    /// Those that have their other name in the program.
    renamed: BTreeSet<&'static str>,
    /// The object that each is to import, and how the option spells its ID.
    imports: BTreeMap<&'static str, (String, String)>,
}

impl Draft {
    pub fn new() -> Result<Self> {
        let mut program = Program::samples("s")?;
        let machine = |n| (format!("m{n}"), json!({"Machine": {"name": format!("m{n}"), "size": "small"}}));
        program.0.extend((0..MACHINES).map(machine));
        program.0.extend([
            // Only the engine orders a service's delete before its image's, so the one that runs is never replaced.
            ("app".into(), json!({"Image": {"name": "app", "sourceType": "registry", "registryRef": "app:0"}})),
            ("token".into(), json!({"Secret": {"key": "TOKEN", "value": "hush-0"}})),
            (STORE.into(), json!({"Database": {"name": "${service.name}"}})),
        ]);
        program.set("deployment.imageVersionId", Some("${app.latestVersionId}".into()))?;
        program.set("deployment.triggers", Some(json!({"token": "${token.value}"})))?;
        Ok(Self { program, left_out: BTreeSet::new(), renamed: BTreeSet::new(), imports: BTreeMap::new() })
    }

    pub fn name_of(&self, resource: &str) -> String {
        if self.renamed.contains(resource) { format!("{resource}Again") } else { resource.to_owned() }
    }

    pub fn edit(&mut self, edit: &Edit, state: &[Resource]) -> Result<()> {
        match edit {
            Edit::Set(path, value) => self.program.set(path, Some(value.clone()))?,
            Edit::Toggle(name) => _ = self.left_out.remove(name) || self.left_out.insert(name),
            Edit::Import(name, spelling) => self.import(name, *spelling, state),
            Edit::Rename(name, spelling) => {
                if !ADOPTED.contains(name) {
                    self.import(name, *spelling, state);
                }
                _ = self.renamed.remove(name) || self.renamed.insert(name);
            }
        }
        Ok(())
    }

    /// Undoing a rename that the engine has finished is a rename too, and so needs an import.
    pub fn go_back_to(&mut self, before: &Self, state: &[Resource]) {
        let has_left_state = |name: &str| state.iter().all(|resource| resource.name != before.name_of(name));
        // Going back a second time keeps an import that the first time still needs.
        self.imports.retain(|name, _| has_left_state(name));
        self.imports.extend(before.imports.clone());
        for name in &self.renamed ^ &before.renamed {
            if !ADOPTED.contains(&name) && has_left_state(name) {
                self.import(name, Spelling::Canonical, state);
            }
        }
        *self = Self { imports: std::mem::take(&mut self.imports), ..before.clone() };
    }

    fn import(&mut self, name: &'static str, spelling: Spelling, state: &[Resource]) {
        let Some(held) = state.iter().find(|resource| resource.name == self.name_of(name)) else { return };
        let id = match (spelling, text(&held.outputs["name"])) {
            (Spelling::Canonical, _) => {
                format!("{}/{}/{}", text(&held.outputs["projectId"]), held.kind.id_type, held.live_id())
            }
            (Spelling::Bare, _) | (_, "") => held.live_id(),
            (Spelling::ByName, name) => format!("name={name}"),
        };
        self.imports.insert(name, (held.live_id(), id));
    }

    /// Takes out the import options that have done their work, or whose objects are gone. Returns how many worked.
    pub fn tidy_imports(&mut self, state: &[Resource], objects: &[Located]) -> usize {
        let mut imports = std::mem::take(&mut self.imports);
        let mut done = 0;
        imports.retain(|name, (live_id, id)| {
            let is_done =
                |held: &Resource| held.name == self.name_of(name) && (held.import_id == *id || held.id == *id);
            done += usize::from(state.iter().any(is_done));
            !state.iter().any(is_done) && objects.iter().any(|found| found.id() == live_id)
        });
        self.imports = imports;
        done
    }

    pub fn program(&self, timeout: Option<f64>) -> Program {
        let kept = self.program.0.iter().filter(|(name, _)| !self.left_out.contains(name.as_str()));
        let entry = |(name, entry): (&String, &serde_json::Value)| {
            let mut entry = entry.clone();
            entry["options"]["timeout"] = timeout.into();
            entry["options"]["import"] = self.imports.get(name.as_str()).map(|(_, id)| id.as_str()).into();
            (self.name_of(name), entry)
        };
        Program(kept.map(entry).collect())
    }
}
