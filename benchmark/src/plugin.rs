//! A provider's process with no engine: calls over gRPC, and what the process has used.

use std::time::{Duration, Instant};

use agentcloud_harness::grpc::proto::{CheckRequest, ConfigureRequest, CreateRequest, ReadRequest};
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

/// Makes the calls, several at a time.
pub async fn all_of<T>(calls: impl Iterator<Item = impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
    stream::iter(calls).buffer_unordered(CALLS_AT_ONCE).try_collect().await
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

    /// A Check and a Create. Returns the ID and the state.
    pub async fn create(&self, kind: &str, name: &str, inputs: Value) -> Result<(String, Value)> {
        let (mut client, urn) = (self.running.client(), urn(kind, name));
        let check = CheckRequest { urn: urn.clone(), news: to_struct(&inputs), ..CheckRequest::default() };
        let properties = client.check(check).await?.into_inner().inputs;
        let created = client.create(CreateRequest { urn, properties, ..CreateRequest::default() }).await?.into_inner();
        Ok((created.id, from_struct(created.properties)))
    }

    /// Says whether the object exists. With no `state`, it is an import.
    pub async fn read(&self, kind: &str, id: String, state: Value) -> Result<bool> {
        let (urn, state) = (urn(kind, &id), to_struct(&state));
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
