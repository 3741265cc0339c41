//! A gRPC client for the provider plugin. This command asks it about resource types instead of hard-coding them.

use std::process::Stdio;
use std::time::Duration;

use agentcloud_protocol::Value as PulumiValue;
use agentcloud_protocol::codec;
use agentcloud_protocol::proto::resource_provider_client::ResourceProviderClient;
use agentcloud_protocol::proto::{ConfigureRequest, GetSchemaRequest, ListRequest, ReadRequest, list_response};
use anyhow::{Context, Result, anyhow, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::{Map, Value};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::OnceCell;
use tonic::Code;
use tonic::transport::{Channel, Endpoint};

use crate::reading::schema::Schema;
use crate::reading::state::Resource;
use crate::running::scratch::Scratch;
use crate::running::verification::Checked;

const START_TIMEOUT: Duration = Duration::from_secs(30);
/// Enough to list every type of resource in one round trip.
const CALLS_AT_ONCE: usize = 16;

/// The ID and the name of an object.
pub type Listed = list_response::Result;

pub struct Plugin {
    client: ResourceProviderClient<Channel>,
    schema: OnceCell<Schema>,
    _process: Child,
}

fn said(status: tonic::Status) -> anyhow::Error {
    anyhow!("{}", status.message())
}

fn properties(object: Map<String, Value>) -> agentcloud_protocol::Properties {
    object.into_iter().map(|(name, value)| (name, value.into())).collect()
}

/// Makes several calls at a time.
pub async fn all_of<T>(calls: impl IntoIterator<Item = impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
    stream::iter(calls).buffered(CALLS_AT_ONCE).try_collect().await
}

impl Plugin {
    /// Fails unless the plugin reports the version that it was checked for.
    pub async fn start(checked: &Checked, scratch: &Scratch) -> Result<Self> {
        let mut command = Command::new(checked.binary());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).process_group(scratch.process_group).kill_on_drop(true);
        let mut process =
            command.spawn().context("cannot start the plugin\nhint: TMPDIR has to allow running programs")?;
        let mut lines = BufReader::new(process.stdout.take().context("the plugin has no output")?).lines();
        let greeting = async {
            let port = lines
                .next_line()
                .await?
                .and_then(|line| line.parse::<u16>().ok())
                .context("the plugin printed no port")?;
            let mut client = ResourceProviderClient::new(
                Endpoint::from_shared(format!("http://127.0.0.1:{port}"))?.connect().await?,
            );
            let version = client.get_plugin_info(()).await.map_err(said)?.into_inner().version;
            anyhow::Ok((client, version))
        };
        let (client, version) =
            tokio::time::timeout(START_TIMEOUT, greeting).await.context("the plugin does not answer")??;
        ensure!(
            version == checked.facts.version,
            "the plugin reports the version {version}, and {} is expected",
            checked.facts.version
        );
        Ok(Self { client, schema: OnceCell::new(), _process: process })
    }

    pub async fn configure(&self, project: &str, api_url: Option<&str>) -> Result<()> {
        let settings = Map::from_iter([("projectId".into(), project.into()), ("apiUrl".into(), api_url.into())]);
        self.client
            .clone()
            .configure(ConfigureRequest { args: Some(codec::encode(properties(settings))) })
            .await
            .map(drop)
            .map_err(said)
    }

    pub async fn schema(&self) -> Result<&Schema> {
        let ask = async || {
            let reply = self.client.clone().get_schema(GetSchemaRequest {}).await.map_err(said)?.into_inner();
            serde_json::from_str(&reply.schema).context("cannot read the plugin's schema")
        };
        self.schema.get_or_try_init(ask).await
    }

    /// Returns an empty list if the query has unknown values.
    pub fn list(&self, token: &str, query: Map<String, Value>) -> impl Future<Output = Result<Vec<Listed>>> + use<> {
        let request = ListRequest {
            token: token.into(),
            query: Some(codec::encode(properties(query))),
            ..ListRequest::default()
        };
        let mut client = self.client.clone();
        async move {
            let mut stream = client.list(request).await.map_err(said)?.into_inner();
            let mut found = Vec::new();
            while let Some(message) = stream.message().await.map_err(said)? {
                if let Some(list_response::Response::Result(result)) = message.response {
                    found.push(result);
                }
            }
            Ok(found)
        }
    }

    /// Reads each object as an import would, in order. One that was deleted since it was listed has an empty ID.
    pub async fn read_all(&self, token: &str, ids: impl IntoIterator<Item = &String>) -> Result<Vec<Resource>> {
        all_of(ids.into_iter().map(|id| self.read(token, id))).await
    }

    /// The inner error says why Pulumi's protocol cannot carry the object.
    pub async fn try_read(&self, token: &str, id: &str) -> Result<Result<Resource, String>> {
        let urn = format!("urn:pulumi:s::p::{token}::{id}");
        let request = ReadRequest { id: id.into(), urn: urn.clone(), ..ReadRequest::default() };
        let depth = format!("deeper than {} levels", PulumiValue::MAX_DEPTH);
        let reply = match self.client.clone().read(request).await {
            Ok(reply) => reply.into_inner(),
            Err(status) if status.code() == Code::OutOfRange => return Ok(Err("it is too large".into())),
            Err(status) if status.message().contains(&depth) => return Ok(Err(format!("it is nested {depth}"))),
            Err(status) => return Err(said(status)),
        };
        let inputs = codec::decode(reply.inputs)?;
        let known = |(name, value): (String, PulumiValue)| Some((name, value.to_json()?));
        let inputs = inputs.into_iter().filter_map(known).collect();
        Ok(Ok(Resource { urn, r#type: token.into(), id: reply.id, inputs, ..Resource::default() }))
    }

    async fn read(&self, token: &str, id: &str) -> Result<Resource> {
        self.try_read(token, id).await?.map_err(|reason| anyhow!("cannot read {id}, as {reason}"))
    }
}
