//! What a command found, as it stands in the JSON result and as a person is told.

use agentcloud_protocol::split_urn;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::printing::console::shell_word;

#[derive(Clone, Serialize)]
pub struct PluginFacts {
    pub version: &'static str,
    pub sha256: String,
    pub mode: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Conflict {
    pub urn: String,
    pub r#type: String,
    pub id: String,
    /// The URN under which the stack holds the object. `None` for a stranger's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_as: Option<String>,
}

#[derive(Serialize)]
pub struct Drift {
    pub urn: String,
    pub deleted: bool,
    pub properties: Vec<String>,
}

/// A rule or a binding that was put on one of the stack's roles from outside.
#[derive(Serialize)]
pub struct Added {
    pub r#type: String,
    pub id: String,
    /// The role's URN.
    pub role: String,
    pub properties: Map<String, Value>,
}

#[derive(Serialize)]
pub struct Unmanaged {
    pub resource: String,
    pub property: String,
}

/// An object that `adopt` cannot write in the program's language.
#[derive(Serialize)]
pub struct LeftOut {
    pub r#type: String,
    pub id: String,
    pub name: String,
    pub reason: String,
}

impl Conflict {
    /// `command` is how the user calls this command for the stack.
    pub fn explained(&self, command: &str) -> String {
        let Self { urn, r#type, id, held_as } = self;
        let name = split_urn(urn).1;
        match held_as {
            Some(holder) => format!(
                "conflict: {name} would be created, but this stack holds it already as {}\n  hint: if it was renamed or moved, give it the option `aliases` with {holder}",
                split_urn(holder).1
            ),
            None => format!(
                "conflict: {name} exists already, outside this stack, as {id}\n  hint: {command} pulumi -- import {type} {} {}",
                shell_word(name),
                shell_word(id)
            ),
        }
    }
}
