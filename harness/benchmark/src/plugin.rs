//! A provider's process with no engine: calls over gRPC, and what the process has used.

use std::time::{Duration, Instant};

use agentcloud_harness::grpc::proto::diff_response::DiffChanges;
use agentcloud_harness::grpc::proto::{
    CheckRequest, ConfigureRequest, CreateRequest, DeleteRequest, DiffRequest, ReadRequest,
};
use agentcloud_harness::grpc::{self, from_struct, to_struct, urn};
use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};

use crate::api::{Api, PROJECT};
use crate::setup::Contender;

const CALLS_AT_ONCE: usize = 8;

pub struct Plugin {
    /// From the start of the process to its first answer.
    pub start: Duration,
    running: grpc::Plugin,
}

/// A resource as the engine keeps it in state.
pub struct Created {
    pub name: String,
    pub id: String,
    pub inputs: Value,
    pub outputs: Value,
}

/// Makes the calls, several at a time.
pub async fn all_of<T>(calls: impl Iterator<Item = impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
    so_many_at_once(CALLS_AT_ONCE, calls).await
}

pub async fn so_many_at_once<T>(
    at_once: usize,
    calls: impl Iterator<Item = impl Future<Output = Result<T>>>,
) -> Result<Vec<T>> {
    stream::iter(calls).buffer_unordered(at_once).try_collect().await
}

fn first_number(text: &str) -> Result<f64> {
    Ok(text.split_whitespace().next().context("no number")?.parse()?)
}

impl Plugin {
    pub async fn launch(contender: &Contender, api: &Api) -> Result<Self> {
        let variables = api.variables().into_iter().chain(contender.variables.clone());
        let environment = variables.map(|(name, value)| (name.to_owned(), value)).collect();
        let clock = Instant::now();
        let running = grpc::Plugin::start_with_flags(&contender.binary, &[], &environment).await?;
        running.client().get_plugin_info(()).await?;
        let start = clock.elapsed();

        running.client().configure(ConfigureRequest { args: to_struct(&json!({"projectId": PROJECT})) }).await?;
        Ok(Self { start, running })
    }

    async fn check(&self, urn: &str, olds: &Value, news: &Value) -> Result<Value> {
        let check =
            CheckRequest { urn: urn.into(), olds: to_struct(olds), news: to_struct(news), ..Default::default() };
        let checked = self.running.client().check(check).await?.into_inner();
        grpc::accept(&checked.failures)?;
        Ok(from_struct(checked.inputs))
    }

    /// A Check and a Create.
    pub async fn create(&self, kind: &str, name: &str, inputs: Value) -> Result<Created> {
        let urn = urn(kind, name);
        let inputs = self.check(&urn, &Value::Null, &inputs).await?;
        let request = CreateRequest { urn, properties: to_struct(&inputs), ..CreateRequest::default() };
        let created = self.running.client().create(request).await?.into_inner();
        Ok(Created { name: name.into(), id: created.id, inputs, outputs: from_struct(created.properties) })
    }

    /// A Check and a Diff. Says whether the `inputs` are a change.
    pub async fn differs(&self, kind: &str, old: &Created, inputs: Value) -> Result<bool> {
        let urn = urn(kind, &old.name);
        let request = DiffRequest {
            id: old.id.clone(),
            olds: to_struct(&old.outputs),
            old_inputs: to_struct(&old.inputs),
            news: to_struct(&self.check(&urn, &old.inputs, &inputs).await?),
            urn,
            ..DiffRequest::default()
        };
        Ok(self.running.client().diff(request).await?.into_inner().changes() == DiffChanges::DiffSome)
    }

    pub async fn delete(&self, kind: &str, old: &Created) -> Result<()> {
        let request = DeleteRequest {
            id: old.id.clone(),
            urn: urn(kind, &old.name),
            properties: to_struct(&old.outputs),
            ..DeleteRequest::default()
        };
        self.running.client().delete(request).await?;
        Ok(())
    }

    /// Says whether the object exists. With no `state`, it is an import.
    pub async fn read(&self, kind: &str, id: String, state: Value) -> Result<bool> {
        let urn = urn(kind, &id);
        let state = to_struct(&state);
        let request = ReadRequest { id, urn, properties: state.clone(), inputs: state, ..ReadRequest::default() };
        Ok(!self.running.client().read(request).await?.into_inner().id.is_empty())
    }

    fn folder(&self) -> Result<String> {
        Ok(format!("/proc/{}", self.running.process.id().context("the provider has ended")?))
    }

    pub fn cpu_ms(&self) -> Result<f64> {
        let threads = std::fs::read_dir(self.folder()? + "/task")?;
        threads.map(|thread| Ok(first_number(&std::fs::read_to_string(thread?.path().join("schedstat"))?)? / 1e6)).sum()
    }

    pub fn peak_memory_mib(&self) -> Result<f64> {
        let status = std::fs::read_to_string(self.folder()? + "/status")?;
        Ok(first_number(status.split("VmHWM:").nth(1).context("no VmHWM")?)? / 1024.0)
    }

    /// Waits for its end, which would otherwise disturb the next sample.
    pub async fn end(mut self) -> Result<()> {
        Ok(self.running.process.kill().await?)
    }
}
