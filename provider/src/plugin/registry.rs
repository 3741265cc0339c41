//! Everything that the provider offers.

use std::sync::LazyLock;

use tonic::Status;

use crate::functions::{self, Function};
use crate::model::Managed;
use crate::resources::RESOURCES;

pub static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(functions::all);

pub fn resource(token: &str) -> Result<&'static dyn Managed, Status> {
    let name = token.strip_prefix("agentcloud:index:");
    let found = RESOURCES.iter().copied().find(|resource| Some(resource.spec().name) == name);
    found.ok_or_else(|| Status::invalid_argument(format!("agentcloud has no resource \"{token}\"")))
}

pub fn function(token: &str) -> Result<&'static Function, Status> {
    let found = FUNCTIONS.iter().find(|function| function.token() == token);
    found.ok_or_else(|| Status::invalid_argument(format!("agentcloud has no function \"{token}\"")))
}
