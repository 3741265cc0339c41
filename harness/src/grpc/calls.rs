//! The calls that several of the engine's commands make about a resource in state.

use std::cell::RefCell;

use tonic::Status;

use super::journal::Journal;
use super::messages::urn;
use super::plugin::Plugin;
use super::proto::{DeleteRequest, DiffRequest, ReadRequest, ReadResponse};
use super::values::{from_struct, to_struct};
use crate::Json;
use crate::outcome::Resource;
use crate::shown::{Action, ShownStep};

pub const PARALLEL: usize = 8;

pub fn diff_request(old: &Resource, inputs: &Json) -> DiffRequest {
    DiffRequest {
        id: old.id.clone(),
        urn: urn(old.kind.name, &old.name),
        olds: to_struct(&old.outputs),
        news: to_struct(inputs),
        ignore_changes: old.ignored.clone(),
        old_inputs: to_struct(&old.inputs),
    }
}

/// `None` if it is gone.
pub async fn read(plugin: &Plugin, resource: &Resource) -> Result<Option<Resource>, Status> {
    let request = ReadRequest {
        id: resource.id.clone(),
        urn: urn(resource.kind.name, &resource.name),
        properties: to_struct(&resource.outputs),
        inputs: to_struct(&resource.inputs),
        timeout: 0.0,
    };
    let ReadResponse { id, properties, inputs } = plugin.client().read(request).await?.into_inner();
    let inputs = from_struct(inputs);
    let outputs = from_struct(properties);
    let found = Resource { id, inputs, outputs, unfinished: false, ..resource.clone() };
    Ok(Some(found).filter(|found| !found.id.is_empty()))
}

pub fn shown(action: Action, resource: &Resource) -> ShownStep {
    ShownStep {
        action,
        kind: resource.kind,
        properties: vec![],
        inputs: resource.inputs.clone(),
        old_outputs: resource.outputs.clone(),
        ignored: resource.ignored.clone(),
    }
}

pub async fn delete(
    plugin: &Plugin,
    resource: &Resource,
    preview: bool,
    journal: &RefCell<Journal>,
) -> Result<(), Status> {
    if preview || resource.awaits_replacement || resource.is_retained {
        return Ok(());
    }
    journal.borrow_mut().shown.push(shown(Action::Delete, resource));
    let urn = urn(resource.kind.name, &resource.name);
    let request =
        DeleteRequest { id: resource.id.clone(), urn, properties: to_struct(&resource.outputs), timeout: 0.0 };
    let deleted = plugin.client().delete(request).await;
    deleted.map(drop).inspect_err(|status| journal.borrow_mut().errors.push(status.message().to_owned()))
}
