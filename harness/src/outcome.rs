//! What a command did, in the same terms for the CLI and for gRPC.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::str::FromStr;
use std::time::Duration;

use agentcloud_fake_api::Exchange;
use anyhow::{Result, bail};

use crate::catalog::ResourceType;
use crate::pattern::revealed;
use crate::{Json, text};

/// A resource in a stack's state.
#[derive(Clone)]
pub struct Resource {
    pub name: String,
    pub kind: &'static ResourceType,
    pub id: String,
    pub inputs: Json,
    pub outputs: Json,
    /// It was replaced, and is yet to be deleted.
    pub doomed: bool,
    /// Its last write failed halfway.
    pub unfinished: bool,
    /// Its object was deleted, and the one that replaces it is yet to be made.
    pub awaits_replacement: bool,
    /// The resources that each input was computed from. Only the model of the engine keeps these four.
    pub sources: BTreeMap<String, Vec<String>>,
    pub ignored: Vec<String>,
    pub import_id: String,
    pub is_retained: bool,
}

impl Resource {
    pub fn new(name: &str, kind: &'static ResourceType) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            id: String::new(),
            inputs: Json::Null,
            outputs: Json::Null,
            doomed: false,
            unfinished: false,
            awaits_replacement: false,
            sources: BTreeMap::new(),
            ignored: vec![],
            import_id: String::new(),
            is_retained: false,
        }
    }

    /// Whether both are the same entry of a state.
    pub fn is(&self, other: &Self) -> bool {
        (&self.name, &self.id, self.doomed) == (&other.name, &other.id, other.doomed)
    }

    /// The platform's ID for it.
    pub fn live_id(&self) -> String {
        text(&revealed(&self.outputs[self.kind.id_output])).to_owned()
    }
}

/// What Pulumi did, or would do, to one resource.
#[derive(Clone, Default)]
pub struct Step {
    pub name: String,
    /// `same`, `create`, `update`, `replace`, `delete-first replace`, `delete`, `import` or `read`.
    pub operation: String,
    pub properties: Vec<String>,
    /// It began with an import, whatever followed.
    pub has_imported: bool,
    /// With the ID under `id`.
    pub outputs: Json,
}

#[derive(Default)]
pub struct Outcome {
    /// An exit status or a gRPC code. None for success.
    pub failure: Option<String>,
    /// All that a user would see.
    pub text: String,
    /// A direct call's reply, or stdout if that was JSON.
    pub result: Json,
    pub steps: Vec<Step>,
    pub requests: Vec<Exchange>,
    pub duration: Duration,
}

/// How a step says that its command ends: nothing, `, which fails`, or `, which fails with STATUS`.
#[derive(Clone, PartialEq)]
pub enum Ending {
    Success,
    Failure,
    FailureWith(String),
}

impl FromStr for Ending {
    type Err = Infallible;

    fn from_str(words: &str) -> Result<Self, Infallible> {
        Ok(match words.split_once(" with ") {
            Some((_, status)) => Self::FailureWith(status.into()),
            None if words.is_empty() => Self::Success,
            None => Self::Failure,
        })
    }
}

impl Outcome {
    pub fn ended_in(&self, expected: &Ending) -> Result<()> {
        match (expected, &self.failure) {
            (Ending::Success, None) | (Ending::Failure, Some(_)) => Ok(()),
            (Ending::FailureWith(wanted), Some(failure)) if wanted == failure => Ok(()),
            (_, Some(failure)) => bail!("it failed with {failure}"),
            (_, None) => bail!("it succeeded"),
        }
    }

    pub fn succeeded(&self) -> Result<()> {
        self.ended_in(&Ending::Success)
    }

    /// Such as `{"db": "replace name"}`.
    pub fn changes(&self) -> Json {
        let changing = self.steps.iter().filter(|step| !matches!(step.operation.as_str(), "same" | "read"));
        changing
            .map(|step| (&step.name, format!("{} {}", step.operation, step.properties.join(" ")).trim().to_owned()))
            .collect()
    }
}

/// A request as features write it, such as `PATCH roles/role_1`.
pub fn request_line(exchange: &Exchange) -> String {
    let below_project = exchange.path.strip_prefix("/v1/projects/").and_then(|rest| rest.split_once('/'));
    format!("{} {}", exchange.method, below_project.map_or(exchange.path.as_str(), |(_, route)| route))
}

/// The ID of the object that a request made or overwrote.
pub fn created_id(exchange: &Exchange) -> Option<&str> {
    let creates = matches!(exchange.method.as_str(), "POST" | "PUT") && !exchange.path.ends_with("/deploy");
    exchange.reply.as_ref().filter(|_| creates)?["id"].as_str()
}
