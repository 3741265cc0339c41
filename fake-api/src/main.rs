use agentcloud_fake_api::{Dialect, FakeApi, Options, Profile};
use anyhow::Context;
use clap::Parser;

/// A stand-in for the agentcloud API, to rehearse Pulumi programs against.
///
/// It listens on loopback, keeps its objects in memory, and prints its base URL as its first
/// line. Its controls are under /_fake/: see docs/fake-api.md in the project's source.
#[derive(Parser)]
#[command(name = "agentcloud-fake-api", version = agentcloud_release::version!())]
struct Arguments {
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// A project that exists (repeat for more)
    #[arg(long = "project", value_name = "ID", default_value = "prj_demo")]
    projects: Vec<String>,
    /// The bearer token to accept
    #[arg(long, default_value = "fake-token")]
    token: String,
    /// A bootstrap token to accept at /v1/runtime-auth/exchange
    #[arg(long, value_name = "TOKEN")]
    bootstrap_token: Option<String>,
    /// A session cookie to accept
    #[arg(long, value_name = "NAME=VALUE")]
    session_cookie: Option<String>,
    /// The Pulumi backend to name for every stack
    #[arg(long, value_name = "URL")]
    backend_url: Option<String>,
    /// Milliseconds to hold back each reply
    #[arg(long, value_name = "MS", default_value_t = 0)]
    latency_ms: u64,
    /// How the platform behaves
    #[arg(long, value_enum, default_value_t)]
    profile: Profile,
    /// How the API is spelled
    #[arg(long, value_enum, default_value_t)]
    dialect: Dialect,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let Arguments { port, projects, token, bootstrap_token, session_cookie, backend_url, latency_ms, profile, dialect } =
        Arguments::parse();
    let options =
        Options { port, projects, token, bootstrap_token, session_cookie, backend_url, latency_ms, profile, dialect };
    let fake = FakeApi::start(options).await.with_context(|| format!("cannot listen on 127.0.0.1:{port}"))?;
    println!("{}", fake.url());
    std::future::pending().await
}
