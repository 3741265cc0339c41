//! A running provider process, and the log that it writes to.

use std::net::Ipv4Addr;
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::task::JoinHandle;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Channel, Endpoint, Server};
use tonic::{Request, Response, Status};

use super::messages::accept;
use super::proto::engine_server::{Engine, EngineServer};
use super::proto::resource_provider_client::ResourceProviderClient;
use super::proto::{CheckRequest, ConfigureRequest, LogRequest};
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
    logging: JoinHandle<()>,
}

impl Plugin {
    pub async fn start(binary: &Path, environment: &Variables) -> Result<Self> {
        let incoming = TcpIncoming::bind((Ipv4Addr::LOCALHOST, 0).into())?.with_nodelay(Some(true));
        let (address, log) = (incoming.local_addr()?, Log::default());
        let serving = Server::builder().serve_with_incoming(EngineServer::new(log.clone()), incoming);
        let logging = tokio::spawn(async { drop(serving.await) });

        let mut command = Command::new(binary);
        command.args(["--logtostderr", "-v=9", &address.to_string()]).env_clear().envs(environment);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let port = BufReader::new(process.stdout.take().context("no stdout")?).lines().next_line().await?;
        let port = port.context("the provider printed no port")?;
        let channel = Endpoint::from_shared(format!("http://127.0.0.1:{port}"))?.connect().await?;
        Ok(Self { process, port, channel, log, logging })
    }

    pub fn client(&self) -> ResourceProviderClient<Channel> {
        ResourceProviderClient::new(self.channel.clone())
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

impl Drop for Plugin {
    fn drop(&mut self) {
        self.logging.abort();
    }
}
