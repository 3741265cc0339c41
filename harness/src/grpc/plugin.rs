//! A running provider process, and the log that it writes to.

use std::net::Ipv4Addr;
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::task::JoinSet;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Channel, Endpoint, Server};
use tonic::{Code, Request, Response, Status};

use super::messages::accept;
use super::proto::engine_server::{Engine, EngineServer};
use super::proto::resource_provider_client::ResourceProviderClient;
use super::proto::{CheckRequest, ConfigureRequest, LogRequest, ProviderHandshakeRequest};
use super::values::to_struct;
use crate::{Json, Variables};

#[derive(Clone, Default)]
struct Log(Arc<Mutex<String>>);

#[tonic::async_trait]
impl Engine for Log {
    async fn log(&self, request: Request<LogRequest>) -> Result<Response<()>, Status> {
        let entry = request.into_inner();
        let severity = if entry.ephemeral { "progress".into() } else { entry.severity().as_str_name().to_lowercase() };
        self.0.lock().unwrap().push_str(&format!("{severity}: {}\n", entry.message));
        Ok(Response::new(()))
    }
}

pub struct Plugin {
    pub process: Child,
    pub port: String,
    channel: Channel,
    log: Log,
    /// The engine's log server of each run. They keep listening, so that no two runs get the same address.
    engines: Mutex<JoinSet<()>>,
}

/// Returns the address of a new engine, which writes to the log.
fn start_engine(log: &Log, engines: &mut JoinSet<()>) -> std::io::Result<String> {
    let incoming = TcpIncoming::bind((Ipv4Addr::LOCALHOST, 0).into())?.with_nodelay(Some(true));
    let address = incoming.local_addr()?.to_string();
    let serving = Server::builder().serve_with_incoming(EngineServer::new(log.clone()), incoming);
    engines.spawn(async { drop(serving.await) });
    Ok(address)
}

impl Plugin {
    /// Starts it with flags as an engine may pass them.
    pub async fn start(binary: &Path, environment: &Variables) -> Result<Self> {
        Self::start_with_flags(binary, &["--logtostderr", "-v=9"], environment).await
    }

    pub async fn start_with_flags(binary: &Path, flags: &[&str], environment: &Variables) -> Result<Self> {
        let log = Log::default();
        let mut engines = JoinSet::new();
        let address = start_engine(&log, &mut engines)?;
        let mut command = Command::new(binary);
        command.args(flags).arg(address).env_clear().envs(environment);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let port = BufReader::new(process.stdout.take().context("no stdout")?).lines().next_line().await?;
        let port = port.context("the provider printed no port")?;
        let channel = Endpoint::from_shared(format!("http://127.0.0.1:{port}"))?.connect().await?;
        Ok(Self { process, port, channel, log, engines: engines.into() })
    }

    /// Makes the calls with which the current engine starts a run.
    pub async fn begin_run(&self) -> Result<(), Status> {
        self.greet(true).await
    }

    pub async fn greet(&self, supports_views: bool) -> Result<(), Status> {
        let engine_address = start_engine(&self.log, &mut self.engines.lock().unwrap())?;
        let request = ProviderHandshakeRequest { engine_address, supports_views };
        match self.client().handshake(request).await {
            Err(status) if status.code() != Code::Unimplemented => Err(status),
            _ => Ok(()),
        }
    }

    pub fn client(&self) -> ResourceProviderClient<Channel> {
        ResourceProviderClient::new(self.channel.clone()).max_decoding_message_size(usize::MAX)
    }

    pub async fn configure(&self, config: &Json) -> Result<(), Status> {
        let checked = self
            .client()
            .check_config(CheckRequest { news: to_struct(config), ..Default::default() })
            .await?
            .into_inner();
        accept(&checked.failures)?;
        self.client().configure(ConfigureRequest { args: checked.inputs }).await.map(drop)
    }

    /// What the provider has told the engine since this was last called.
    pub fn take_log(&self) -> String {
        std::mem::take(&mut self.log.0.lock().unwrap())
    }
}
