//! What a command found, as it stands in the JSON result and as a person is told.

use agentcloud_protocol::split_urn;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::printing::console::shell_word;
use crate::reading::steps::Action;

#[derive(Clone, Serialize)]
pub struct PluginFacts {
    pub version: &'static str,
    pub sha256: String,
    pub mode: &'static str,
}

/// An object that a plan counts on not to exist, or that an interrupted update left behind.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Conflict {
    pub urn: String,
    pub r#type: String,
    pub id: String,
    /// The URN under which a stack holds the object. `None` if none is known to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_as: Option<String>,
    /// That stack, if it is another one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_by: Option<String>,
    /// An interrupted update of this stack made the object.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub left_behind: bool,
    /// The arguments of the Pulumi commands that resolve it, in order.
    #[serde(skip)]
    pub remedy: Vec<Vec<String>>,
}

/// A step that loses a database's data.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DataLoss {
    pub urn: String,
    pub id: String,
    /// Its name on the platform, or in the program if that one is secret.
    pub name: String,
    /// `delete`, `replace`, or `create` for one that has vanished.
    pub action: Action,
    pub cause: String,
    pub way_to_keep: String,
}

#[derive(Serialize)]
pub struct Drift {
    pub urn: String,
    pub deleted: bool,
    pub properties: Vec<String>,
}

/// A rule or a binding that was put on one of the stack's roles or subjects from outside.
#[derive(Serialize)]
pub struct Added {
    pub r#type: String,
    pub id: String,
    /// The role's URN, or its ID if the stack does not hold it.
    pub role: String,
    /// In that case, the URN of the stack's resource that got the role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The other stack that holds it, if the backend shows one.
    #[serde(rename = "heldBy", skip_serializing_if = "Option::is_none")]
    pub held_by: Option<String>,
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

/// A command line that runs Pulumi on the stack. `invocation` is how the user calls this command.
pub fn pulumi_command(invocation: &str, arguments: &[impl AsRef<str>]) -> String {
    let words: Vec<String> = arguments.iter().map(|word| shell_word(word.as_ref())).collect();
    format!("{invocation} pulumi -- {}", words.join(" "))
}

impl Conflict {
    pub fn explained(&self, invocation: &str) -> String {
        let (name, id) = (split_urn(&self.urn).1, &self.id);
        let command = self.remedy.iter().map(|arguments| pulumi_command(invocation, arguments));
        let command = command.collect::<Vec<_>>().join(" && ");
        let shared =
            "to use it without owning it, read it with `.get`; to have your own, give yours another name or key";
        let (finding, hints) = match (&self.held_by, &self.held_as) {
            (Some(stack), holder) => (
                format!(
                    "exists already, and the stack {stack} holds it as {}",
                    split_urn(holder.as_deref().unwrap_or(id)).1
                ),
                vec![shared.into(), format!("to take it away from that stack, run: {command}")],
            ),
            (None, Some(holder)) => (
                format!("would be created, but this stack holds it already as {}", split_urn(holder).1),
                vec![format!("if it was renamed or moved, give it the option `aliases` with {holder}")],
            ),
            (None, None) if self.left_behind => {
                let purpose = if self.remedy.len() > 1 { "to delete it" } else { "to take it into the stack" };
                (
                    format!("was left behind by an interrupted update, as {id}"),
                    vec![format!("{purpose}, run: {command}")],
                )
            }
            (None, None) => {
                let import = match self.remedy.is_empty() {
                    true => format!("give it the option `import` with {id}"),
                    false => format!("run: {command}"),
                };
                (
                    format!("exists already, outside this stack, as {id}"),
                    vec![shared.into(), format!("if you know that no other stack holds it, {import}")],
                )
            }
        };
        format!("conflict: {name} {finding}\n  hint: {}", hints.join("\n  hint: "))
    }
}

impl DataLoss {
    pub fn explained(&self) -> String {
        let Self { urn, name, cause, way_to_keep, .. } = self;
        format!("data loss: the database {name} ({} in the stack) {cause}\n  hint: {way_to_keep}", split_urn(urn).1)
    }
}
