//! A provider's process with no engine: calls over gRPC, and what the process has used.

use std::net::Ipv4Addr;
use std::process::Stdio;
use std::time::{Duration, Instant};

use agentcloud_protocol::proto::engine_server::{Engine, EngineServer};
use agentcloud_protocol::proto::resource_provider_client::ResourceProviderClient;
use agentcloud_protocol::proto::{CheckRequest, ConfigureRequest, CreateRequest, LogRequest, ReadRequest};
use agentcloud_protocol::{Properties, codec};
use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::task::JoinSet;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Channel, Endpoint, Server};
use tonic::{Request, Response, Status};

use crate::api::{Api, PROJECT};
use crate::setup::Contender;

const CALLS_AT_ONCE: usize = 8;

/// Takes the request log, so that our provider pays for it as it does under the engine.
struct DiscardingEngine;

#[tonic::async_trait]
impl Engine for DiscardingEngine {
    async fn log(&self, _: Request<LogRequest>) -> Result<Response<()>, Status> {
        Ok(Response::new(()))
    }
}

pub struct Plugin {
    /// From the start of the process to its first answer.
    pub start: Duration,
    process: Child,
    client: ResourceProviderClient<Channel>,
    _engine: JoinSet<Result<(), tonic::transport::Error>>,
}

pub fn properties(object: Value) -> Properties {
    let Value::Object(object) = object else { return Properties::new() };
    object.into_iter().map(|(name, value)| (name, value.into())).collect()
}

/// Makes the calls, several at a time.
pub async fn all_of<T>(calls: impl Iterator<Item = impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
    stream::iter(calls).buffer_unordered(CALLS_AT_ONCE).try_collect().await
}

fn urn(kind: &str, name: &str) -> String {
    format!("urn:pulumi:s::p::agentcloud:index:{kind}::{name}")
}

fn first_number(text: &str) -> Result<f64> {
    Ok(text.split_whitespace().next().context("no number")?.parse()?)
}

impl Plugin {
    pub async fn launch(contender: &Contender, api: &Api) -> Result<Self> {
        let incoming = TcpIncoming::bind((Ipv4Addr::LOCALHOST, 0).into())?.with_nodelay(Some(true));
        let mut command = Command::new(&contender.binary);
        command.arg(incoming.local_addr()?.to_string()).env_clear();
        command.envs(api.variables()).envs(contender.variables.clone());
        let mut engine = JoinSet::new();
        engine.spawn(Server::builder().serve_with_incoming(EngineServer::new(DiscardingEngine), incoming));

        let clock = Instant::now();
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let mut lines = BufReader::new(process.stdout.take().context("no stdout")?).lines();
        let port = lines.next_line().await?.context("the provider printed no port")?;
        let channel = Endpoint::from_shared(format!("http://127.0.0.1:{port}"))?.connect().await?;
        let mut client = ResourceProviderClient::new(channel).max_decoding_message_size(usize::MAX);
        client.get_plugin_info(()).await?;
        let start = clock.elapsed();

        let args = Some(codec::encode(properties(json!({"projectId": PROJECT}))));
        client.configure(ConfigureRequest { args }).await?;
        Ok(Self { start, process, client, _engine: engine })
    }

    /// A Check and a Create. Returns the ID and the state.
    pub async fn create(&self, kind: &str, name: &str, inputs: Properties) -> Result<(String, Properties)> {
        let (mut client, urn) = (self.client.clone(), urn(kind, name));
        let check = CheckRequest { urn: urn.clone(), news: Some(codec::encode(inputs)), ..CheckRequest::default() };
        let properties = client.check(check).await?.into_inner().inputs;
        let created = client.create(CreateRequest { urn, properties, ..CreateRequest::default() }).await?.into_inner();
        Ok((created.id, codec::decode(created.properties)?))
    }

    /// Says whether the object exists. With no `state`, it is an import.
    pub async fn read(&self, kind: &str, id: String, state: Properties) -> Result<bool> {
        let (urn, state) = (urn(kind, &id), Some(codec::encode(state)));
        let request = ReadRequest { id, urn, properties: state.clone(), inputs: state, ..ReadRequest::default() };
        Ok(!self.client.clone().read(request).await?.into_inner().id.is_empty())
    }

    fn folder(&self) -> Result<String> {
        Ok(format!("/proc/{}", self.process.id().context("the provider has ended")?))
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
        Ok(self.process.kill().await?)
    }
}
