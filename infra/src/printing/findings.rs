//! Conflicts, data losses and other findings, with their JSON form and their messages.

use agentcloud_protocol::split_urn;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::printing::invocation::Invocation;
use crate::reading::steps::Action;

#[derive(Clone, Serialize)]
pub struct PluginFacts {
    pub version: &'static str,
    pub sha256: String,
    pub mode: &'static str,
}

/// An existing object that the plan would create, or one that an interrupted update left behind.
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
    /// Why the resource collides with an object of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collision: Option<Collision>,
    /// The arguments of the Pulumi commands that resolve it, in order.
    #[serde(skip)]
    pub remedy: Vec<Vec<String>>,
}

/// Why a replacement's create is certain to fail on a name that is taken.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Collision {
    /// The new object is made before the old one is deleted.
    CreatesFirst,
    /// The old object has `retainOnDelete`, and is never deleted.
    Retained,
    /// An earlier update dropped the retained object from the state, and then failed to create the new one.
    RetainedEarlier,
    /// The name belongs to an object that the resource has replaced, and that cannot be taken back.
    Replaced,
}

impl Collision {
    /// The problem, and the hints for fixing it.
    fn explained(self, id: &str) -> (String, Vec<String>) {
        let rename = "give the new one another name".to_owned();
        let (cause, way_out) = match self {
            Self::CreatesFirst => (
                "is deleted only after the new one is made",
                "or give it the option `deleteBeforeReplace`, which deletes the old one first",
            ),
            Self::Retained => (
                "is kept by `retainOnDelete`",
                "or apply the removal of `retainOnDelete` on its own first; the replacement then deletes the old one",
            ),
            Self::RetainedEarlier => ("was kept by `retainOnDelete`", "or delete the old one on the platform"),
            Self::Replaced => (
                "was replaced earlier, and cannot be used again as it is",
                "or give it all the values that the old one has, which takes that one back",
            ),
        };
        (format!("needs a name that the old object {id} still has. That object {cause}"), vec![rename, way_out.into()])
    }
}

/// A step that loses a database's data.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DataLoss {
    pub urn: String,
    pub id: String,
    /// Its name on the platform, or its name in the program if the former contains a secret.
    pub name: String,
    /// `--allow-data-loss` accepts this name too. It may contain a secret, so it is never printed.
    #[serde(skip)]
    pub platform_name: Option<String>,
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

impl Conflict {
    pub fn explained(&self, invocation: &Invocation) -> String {
        let name = split_urn(&self.urn).1;
        let id = &self.id;
        let command = self.remedy.iter().map(|arguments| invocation.pulumi(arguments));
        let command = command.collect::<Vec<_>>().join(" && ");
        let shared =
            "to use it without owning it, read it with `.get`; to have your own, give yours another name or key";
        let (finding, hints) = match (&self.held_by, &self.held_as, self.collision) {
            (Some(stack), holder, _) => (
                format!(
                    "exists already, and the stack {stack} holds it as {}",
                    split_urn(holder.as_deref().unwrap_or(id)).1
                ),
                vec![shared.into(), format!("to take it away from that stack, run: {command}")],
            ),
            (None, _, Some(collision)) => collision.explained(id),
            (None, Some(holder), None) => {
                let place = match split_urn(holder).1 {
                    other if other == name => "under another parent".into(),
                    other => format!("as the resource {other}"),
                };
                (
                    format!("exists in this stack already, {place}"),
                    vec![format!("if you renamed or moved it, give it the option `aliases` with {holder}")],
                )
            }
            (None, None, None) if self.left_behind => {
                let purpose = if self.remedy.len() > 1 { "to delete it" } else { "to take it into the stack" };
                (
                    format!("was left behind by an interrupted update, as {id}"),
                    vec![format!("{purpose}, run: {command}")],
                )
            }
            (None, None, None) => {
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
