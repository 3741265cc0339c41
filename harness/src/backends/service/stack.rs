//! One stack: its state, its secrets, its updates and its lock.

use std::collections::HashMap;

use axum::http::StatusCode;
use serde_json::json;

use super::accounts::UPDATE_TOKEN;
use super::http::{Reply, Request};
use crate::{Json, items, text};

/// A listing gives the time 0 for a stack whose update is under way, and this for any other.
const SOME_TIME: u64 = 1_700_000_000;

pub struct Stack {
    /// Its owner, project and name.
    key: [String; 3],
    /// As `pulumi stack export` prints it.
    pub state: Json,
    /// By their ciphertext, which is random, so a secret gets a new one each time that it is encrypted.
    secrets: HashMap<String, Json>,
    /// An update's ID is its position.
    updates: Vec<Update>,
    /// The update that has the lock, or had it last.
    active: Option<usize>,
}

struct Update {
    is_preview: bool,
    status: String,
}

impl Stack {
    pub fn new(key: [String; 3], state: &Json) -> Self {
        let state = if state.is_null() { json!({"version": 3, "deployment": {}}) } else { state.clone() };
        Self { key, state, secrets: HashMap::new(), updates: Vec::new(), active: None }
    }

    pub fn is_empty(&self) -> bool {
        items(&self.state["deployment"]["resources"]).is_empty()
    }

    pub fn is_locked(&self) -> bool {
        self.active.is_some_and(|id| self.updates[id].status == "running")
    }

    pub fn summary(&self) -> Json {
        let [owner, project, name] = &self.key;
        json!({
            "orgName": owner,
            "projectName": project,
            "stackName": name,
            "activeUpdate": self.active.map(|id| id.to_string()),
            "lastUpdate": self.active.map(|_| if self.is_locked() { 0 } else { SOME_TIME }),
        })
    }

    pub fn answer(&mut self, path: &[&str], request: &Request) -> Reply {
        let body = &request.body;
        match (request.method, path) {
            ("GET", []) => Reply::ok(self.summary()),
            ("DELETE", []) => Reply::error(StatusCode::BAD_REQUEST, "Bad Request: Stack still contains resources."),
            ("GET", ["export"]) => Reply::ok(self.state.clone()),
            ("POST", ["import"]) if self.is_locked() => locked(),
            ("POST", ["import"]) => {
                self.state = body.clone();
                Reply::ok(json!({"updateId": self.add_update(false, "succeeded")}))
            }
            ("POST", ["encrypt"]) => {
                // Pulumi takes it for Base64, which 32 hexadecimal digits are too.
                let ciphertext = format!("{:032x}", fastrand::u128(..));
                self.secrets.insert(ciphertext.clone(), body["plaintext"].clone());
                Reply::ok(json!({"ciphertext": ciphertext}))
            }
            ("POST", ["decrypt"]) => decrypted("plaintext", self.secrets.get(text(&body["ciphertext"])).cloned()),
            ("POST", ["batch-decrypt" | "bulk-decrypt"]) => {
                let pair = |ciphertext| Some((text(ciphertext), self.secrets.get(text(ciphertext))?.clone()));
                decrypted("plaintexts", items(&body["ciphertexts"]).iter().map(pair).collect())
            }
            // These only add to the audit log, or set tags.
            ("POST", ["decrypt", _]) | ("PATCH", ["tags"]) => Reply::done(),
            ("POST", [kind @ ("preview" | "update" | "refresh" | "destroy")]) => {
                let is_preview = *kind == "preview" || body["options"]["dryRun"] == true;
                Reply::ok(json!({"updateID": self.add_update(is_preview, "not started")}))
            }
            (_, ["preview" | "update" | "refresh" | "destroy", id, rest @ ..]) => match id.parse() {
                Ok(id) if id < self.updates.len() => self.answer_for_update(id, rest, request),
                _ => Reply::refusal(StatusCode::NOT_FOUND),
            },
            _ => Reply::refusal(StatusCode::NOT_FOUND),
        }
    }

    fn add_update(&mut self, is_preview: bool, status: &str) -> String {
        self.updates.push(Update { is_preview, status: status.into() });
        (self.updates.len() - 1).to_string()
    }

    fn answer_for_update(&mut self, id: usize, path: &[&str], request: &Request) -> Reply {
        let is_locked = self.is_locked();
        let update = &mut self.updates[id];
        match (request.method, path) {
            ("GET", []) => return Reply::ok(json!({"status": update.status, "events": []})),
            ("POST", []) if is_locked && !update.is_preview => return locked(),
            ("POST", []) => {
                update.status = "running".into();
                if !update.is_preview {
                    self.active = Some(id);
                }
                return Reply::ok(json!({"version": id + 1, "token": UPDATE_TOKEN}));
            }
            _ if update.status != "running" => return Reply::error(StatusCode::CONFLICT, "The update has ended."),
            ("POST", ["renew_lease"]) => return Reply::ok(json!({"token": UPDATE_TOKEN})),
            ("PATCH", ["checkpoint"]) => self.state = request.body.clone(),
            ("POST", ["complete"]) => update.status = text(&request.body["status"]).into(),
            ("POST", ["cancel"]) => update.status = "cancelled".into(),
            ("POST", ["events", ..]) => {}
            _ => return Reply::refusal(StatusCode::NOT_FOUND),
        }
        Reply::done()
    }
}

fn locked() -> Reply {
    Reply::error(StatusCode::CONFLICT, "Conflict: Another update is currently in progress.")
}

fn decrypted(member: &str, plain: Option<Json>) -> Reply {
    plain.map_or_else(|| Reply::refusal(StatusCode::BAD_REQUEST), |plain| Reply::ok(json!({member: plain})))
}
