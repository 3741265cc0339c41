//! What is on the platform without the stack's doing: other people's objects, and their edits of the stack's.

use std::collections::BTreeSet;

use agentcloud_harness::outcome::Resource;
use agentcloud_harness::pattern::revealed;
use agentcloud_harness::platform::{Located, PROJECT, Platform};
use agentcloud_harness::program::Program;
use agentcloud_harness::{Json, agreement};
use anyhow::Result;
use heck::ToLowerCamelCase;
use reqwest::Method;
use serde_json::json;

/// A collection, a field, and a value that no program has.
const HAND_EDITS: [(&str, &str, &str); 4] = [
    ("agent-configurations", "instructions", "by hand"),
    ("agent-configurations", "working_dir", "/by-hand"),
    ("machines", "working_dir", "/by-hand"),
    ("services", "healthcheck_path", "/by-hand"),
];

#[derive(Default)]
pub struct Outsiders {
    /// Objects that the provider must not touch: someone else's, and those of creates that state has not recorded.
    pub strangers: BTreeSet<String>,
    /// Objects that have left the stack under `retainOnDelete`. Their resource may take them back.
    pub retained: BTreeSet<String>,
    /// There are hand edits that no refresh has seen.
    pub has_hand_edits: bool,
}

impl Outsiders {
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.strangers.iter().chain(&self.retained)
    }

    /// Makes a database and a role under the program's names, where those are free. Says whether any was.
    pub async fn take_names(&mut self, platform: &Platform, program: &Program) -> Result<bool> {
        let count = self.strangers.len();
        let objects = platform.objects().await?;
        for declared in program.resources().filter(|declared| ["db", "role"].contains(&declared.name)) {
            let collection = declared.kind.collection;
            let name = &declared.properties["name"];
            if name.is_string() && !objects.iter().any(|it| it.collection == collection && it.object["name"] == *name) {
                // Make it visible to reads at once. An object that reads do not show yet is a documented limit.
                let id = format!("theirs_{:016x}", fastrand::u64(..));
                let object = json!({"id": id, "name": name, "status": "ready"});
                platform.control(Method::PUT, &format!("objects/{PROJECT}/{collection}"), object).await?;
                self.strangers.insert(id);
            }
        }
        Ok(self.strangers.len() > count)
    }

    pub async fn edit_by_hand(&mut self, platform: &Platform) -> Result<()> {
        for found in platform.objects().await? {
            for (_, field, value) in HAND_EDITS.iter().filter(|(collection, ..)| *collection == found.collection) {
                platform.control(Method::PATCH, &found.control_path(), json!({*field: value})).await?;
            }
        }
        self.has_hand_edits = true;
        Ok(())
    }

    /// The platform's objects that the stack is responsible for: without other people's, and without the hand
    /// edits that it has not seen. The harness's check of each write is what shows that those edits survive.
    pub async fn objects_of_the_stack(&self, platform: &Platform, state: &[Resource]) -> Result<Vec<Located>> {
        let mut objects = platform.objects().await?;
        objects.retain(|found| self.ids().all(|id| id != found.id()));
        for found in objects.iter_mut().filter(|found| self.has_hand_edits && agreement::is_managed(found)) {
            let Some(resource) = state.iter().find(|resource| resource.live_id() == found.id()) else { continue };
            for (_, field, value) in HAND_EDITS {
                if found.object[field] == value {
                    found.object[field] = revealed(&resource.outputs[field.to_lower_camel_case()]);
                }
            }
        }
        Ok(objects)
    }

    /// Deletes the object by hand, as an error that names it leaves a user to do.
    pub async fn remove(&mut self, platform: &Platform, id: &str) -> Result<()> {
        self.strangers.remove(id);
        self.retained.remove(id);
        if let Ok(found) = platform.find(id).await {
            platform.control(Method::DELETE, &found.control_path(), Json::Null).await?;
        }
        Ok(())
    }
}
