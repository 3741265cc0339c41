//! What the harness checks by itself, in every scenario.

use agentcloud_toolbox::read_tree;
use anyhow::{Result, ensure};

use crate::outcome::Outcome;
use crate::pattern::concealed;
use crate::platform::created_id;
use crate::suite::Suite;
use crate::world::{World, ensure_ending};
use crate::{openapi, text};

/// A waiver is one of these followed by its reason, as in `@waive-leftovers:it-was-retained`.
const WAIVERS: [&str; 2] = ["waive-empty-preview:", "waive-leftovers:"];

pub fn is_malformed_waiver(tag: &str) -> bool {
    tag.starts_with("waive")
        && !WAIVERS.iter().any(|waiver| tag.strip_prefix(waiver).is_some_and(|reason| !reason.is_empty()))
}

impl World {
    fn waives(&self, waiver: &str) -> bool {
        self.tags.iter().any(|tag| tag.starts_with(waiver))
    }

    pub fn waives_empty_preview(&self) -> bool {
        self.waives(WAIVERS[0])
    }

    pub fn check_no_secret_in(&self, place: &str, content: &str) -> Result<()> {
        let leak = self.secrets.iter().find_map(|secret| content.lines().find(|line| line.contains(secret)));
        ensure!(leak.is_none(), "a secret is in {place}: {}", leak.unwrap_or_default());
        Ok(())
    }

    /// No secret shows, and all traffic fits `openapi.yaml`. Neither can be waived.
    pub fn check_every_command(&mut self, outcome: &Outcome) -> Result<()> {
        for exchange in &outcome.requests {
            self.made.extend(created_id(exchange).map(str::to_owned));
            for body in exchange.body.iter().chain(&exchange.reply) {
                let values =
                    ["value", "bot_token", "signing_secret", "access_token"].map(|field| text(&body[field]).to_owned());
                self.secrets.extend(values.into_iter().filter(|value| !value.is_empty()));
            }
            let differences = openapi::differences(exchange);
            match &Suite::get().remote {
                Some(remote) => remote.differences.lock().unwrap().extend(differences),
                None => ensure!(differences.is_empty(), "the traffic does not fit openapi.yaml: {differences:#?}"),
            }
        }
        self.check_no_secret_in("the output", &outcome.text)?;
        self.check_no_secret_in("the result", &concealed(&outcome.result).to_string())?;
        for resource in &self.state {
            let plain = format!("{} {} {}", resource.id, concealed(&resource.inputs), concealed(&resource.outputs));
            self.check_no_secret_in("plain state", &plain)?;
        }
        for (path, content) in read_tree(&self.folder.join("backend"))? {
            self.check_no_secret_in(&format!("the backend's {}", path.display()), &String::from_utf8_lossy(&content))?;
        }
        Ok(())
    }

    /// After a successful `up`, a refreshed preview is empty. After `destroy`, nothing is left.
    pub async fn check_after(&mut self, command: &str, over_grpc: bool) -> Result<()> {
        if command == "up" && !self.waives_empty_preview() {
            let preview = if over_grpc {
                self.grpc("refresh and preview").await
            } else {
                self.pulumi("preview --refresh").await
            }?;
            ensure_ending(&preview, "").map_err(|error| anyhow::anyhow!("a refreshed preview after `up`: {error}"))?;
            ensure!(
                preview.changes() == serde_json::json!({}),
                "a refreshed preview after `up` is not empty: {}",
                preview.changes()
            );
        }
        if command == "destroy" && !self.waives(WAIVERS[1]) {
            let objects = self.platform.objects().await?;
            let left =
                objects.iter().filter(|found| self.made.contains(found.id()) && found.object["status"] != "deleted");
            let left: Vec<_> = left.map(|found| found.id()).collect();
            ensure!(left.is_empty(), "`destroy` left {left:?} on the platform");
        }
        Ok(())
    }

    /// What the stack holds counts as made by it, imported or not.
    pub fn note_held_objects(&mut self) {
        self.made.extend(
            self.state.iter().filter(|resource| !resource.kind.is_history()).map(|resource| resource.live_id()),
        );
    }
}
