//! What a command did, in the same terms for the CLI and for gRPC.

use agentcloud_fake_api::Exchange;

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
}

impl Resource {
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
}

impl Outcome {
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
