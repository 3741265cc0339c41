use std::path::{Path, PathBuf};
use std::process::ExitCode;

use agentcloud_fake_api::{Dialect, FakeApi, Options, Profile, StateFile};
use anyhow::Context;
use clap::Parser;
use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use tempfile::TempDir;
use tokio::signal::unix::{SignalKind, signal};

/// A stand-in for the agentcloud API, to rehearse Pulumi programs against.
///
/// It listens on loopback, and prints its base URL as its first line. Its controls are under
/// /_fake/: see docs/fake-api.md in the project's source.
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
    /// The Pulumi backend to name for every stack [default: a folder that lasts as long as the objects]
    #[arg(long, value_name = "URL")]
    backend_url: Option<String>,
    /// Keep the objects in this file across restarts, and the default backend in FILE.backend
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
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

/// What a path cannot hold as it is, once it is part of a URL.
const SPECIAL_IN_URLS: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'?').add(b'#');

fn file_backend(folder: &Path) -> anyhow::Result<String> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let folder = std::path::absolute(folder)?;
    Ok(format!("file://{}", percent_encode(folder.as_os_str().as_encoded_bytes(), SPECIAL_IN_URLS)))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<ExitCode> {
    let Arguments {
        port,
        projects,
        token,
        bootstrap_token,
        session_cookie,
        backend_url,
        state,
        latency_ms,
        profile,
        dialect,
    } = Arguments::parse();
    let state = state.as_deref().map(StateFile::open).transpose()?;
    // Without a state file, Pulumi's state ends with the objects that it describes.
    let mut temporary = None;
    let backend_url = Some(match (backend_url, &state) {
        (Some(url), _) => url,
        (None, Some(state)) => file_backend(&state.backend_folder())?,
        (None, None) => {
            let folder = TempDir::with_prefix("agentcloud-fake-").context("cannot make a temporary backend")?;
            file_backend(temporary.insert(folder).path())?
        }
    });
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let options =
        Options { port, projects, token, bootstrap_token, session_cookie, backend_url, latency_ms, profile, dialect };
    let fake = match state {
        Some(state) => FakeApi::start_from(state, options).await?,
        None => FakeApi::start(options).await?,
    };
    println!("{}", fake.url());
    // Returning removes the temporary backend. The statuses are those that a shell gives for these signals.
    Ok(ExitCode::from(tokio::select! {
        _ = interrupt.recv() => 130,
        _ = terminate.recv() => 143,
    }))
}
