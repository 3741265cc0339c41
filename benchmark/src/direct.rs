//! Measures of a provider process alone, over gRPC.

use std::net::Ipv4Addr;
use std::process::Stdio;
use std::time::Instant;

use agentcloud_protocol::codec::encode;
use agentcloud_protocol::proto::engine_server::{Engine, EngineServer};
use agentcloud_protocol::proto::resource_provider_client::ResourceProviderClient;
use agentcloud_protocol::proto::{CheckRequest, ConfigureRequest, CreateRequest, LogRequest};
use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Channel, Endpoint, Server};
use tonic::{Request, Response, Status};

use crate::{Contender, PROJECT, Samples};

const CALLS_AT_ONCE: usize = 8;

/// Takes the request log, so that our provider pays for it as it does under the engine.
struct DiscardingEngine;

#[tonic::async_trait]
impl Engine for DiscardingEngine {
    async fn log(&self, _: Request<LogRequest>) -> Result<Response<()>, Status> {
        Ok(Response::new(()))
    }
}

async fn launch(
    contender: &Contender,
    engine: &str,
    variables: Vec<(&str, String)>,
) -> Result<(Child, ResourceProviderClient<Channel>)> {
    let mut command = Command::new(&contender.binary);
    let mut process = command
        .arg(engine)
        .env_clear()
        .envs(variables)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    let port =
        BufReader::new(process.stdout.take().context("no stdout")?).lines().next_line().await?.context("no port")?;
    let mut client =
        ResourceProviderClient::new(Endpoint::from_shared(format!("http://127.0.0.1:{port}"))?.connect().await?);
    client.get_plugin_info(()).await?;
    Ok((process, client))
}

fn listen() -> Result<(TcpIncoming, String)> {
    let incoming = TcpIncoming::bind((Ipv4Addr::LOCALHOST, 0).into())?.with_nodelay(Some(true));
    let address = incoming.local_addr()?.to_string();
    Ok((incoming, address))
}

/// Milliseconds from the start of the process to its first answer.
pub async fn start(contender: &Contender) -> Result<f64> {
    let (_incoming, engine) = listen()?;
    let clock = Instant::now();
    let (mut process, _) = launch(contender, &engine, vec![]).await?;
    let elapsed = clock.elapsed();
    process.kill().await?;
    Ok(elapsed.as_secs_f64() * 1e3)
}

/// Checks and creates databases, and samples the process's CPU time and peak memory.
pub async fn creates(contender: &Contender, count: usize, samples: &mut Samples) -> Result<()> {
    let ((_api, variables), (incoming, engine)) = (contender.arena().await?, listen()?);
    let logging = tokio::spawn(Server::builder().serve_with_incoming(EngineServer::new(DiscardingEngine), incoming));
    let (mut process, client) = launch(contender, &engine, variables).await?;
    let one = |name: &str, value: &str| Some(encode([(name.to_owned(), value.into())].into()));
    client.clone().configure(ConfigureRequest { args: one("projectId", PROJECT) }).await?;
    let create = async |number: usize| {
        let (mut client, urn) = (client.clone(), format!("urn:pulumi:s::p::agentcloud:index:Database::db{number}"));
        let check =
            CheckRequest { urn: urn.clone(), news: one("name", &format!("db{number}")), ..CheckRequest::default() };
        let properties = client.check(check).await?.into_inner().inputs;
        let created = client.create(CreateRequest { urn, properties, ..CreateRequest::default() }).await?.into_inner();
        ensure!(created.id.contains("/db_"), "{} is not from the API", created.id);
        Ok(())
    };
    stream::iter(0..count).map(create).buffer_unordered(CALLS_AT_ONCE).try_collect::<()>().await?;

    let folder = format!("/proc/{}", process.id().context("the provider has ended")?);
    let first_number =
        |text: &str| text.split_whitespace().next().and_then(|number| number.parse::<f64>().ok()).context("no number");
    let mut nanoseconds = 0.0;
    for thread in std::fs::read_dir(format!("{folder}/task"))? {
        nanoseconds += first_number(&std::fs::read_to_string(thread?.path().join("schedstat"))?)?;
    }
    let status = std::fs::read_to_string(format!("{folder}/status"))?;
    samples.memory_mib.push(first_number(status.split("VmHWM:").nth(1).context("no VmHWM")?)? / 1024.0);
    samples.cpu_ms.push(nanoseconds / 1e6);
    logging.abort();
    Ok(process.kill().await?)
}
