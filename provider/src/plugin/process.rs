//! The life of the process: arguments, the port line, and the ways it ends.

use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::os::unix::fs::FileTypeExt;
use std::process::ExitCode;
use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tower::util::MapResponseLayer;

use super::host::Host;
use super::release::Release;
use super::replies;
use agentcloud_protocol::proto::resource_provider_server::ResourceProviderServer;

/// The largest gRPC message, which matches the engine's own limit.
const MESSAGE_LIMIT: usize = 400 * 1024 * 1024;
/// How long writes in flight get to finish at shutdown. The engine kills the process 5 seconds after its signal.
const GRACE: Duration = Duration::from_secs(4);

const HELP: &str = "\
The Pulumi provider for agentcloud. Pulumi starts it: put it on PATH, or install @sl-testing/ac-pulumi.

Usage: pulumi-resource-agentcloud [--version | --help | ENGINE_ADDRESS]

With no address it prints a port and waits, for PULUMI_DEBUG_PROVIDERS=agentcloud:PORT.";

pub fn run(release: Release) -> ExitCode {
    let arguments: Vec<String> =
        std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    let result = match arguments.first().map(String::as_str) {
        Some("--version" | "-V") => writeln!(io::stdout(), "{}", release.version),
        Some("--help" | "-h") => writeln!(io::stdout(), "{HELP}"),
        // The work is all waiting, so one thread is the lightest and no slower.
        _ => tokio::runtime::Builder::new_current_thread().enable_all().build().and_then(|runtime| {
            let served = runtime.block_on(serve(release, engine_address(&arguments)));
            runtime.shutdown_background();
            served
        }),
    };
    result.map_or_else(
        |error| {
            eprintln!("pulumi-resource-agentcloud: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Engines pass flags of their own, which may change. The address comes last.
fn engine_address(arguments: &[String]) -> Option<&str> {
    match arguments {
        [.., flag, _] if flag == "--tracing" => None,
        [.., last] if !last.starts_with('-') => Some(last),
        _ => None,
    }
}

async fn serve(release: Release, engine: Option<&str>) -> io::Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let incoming = TcpIncoming::bind((Ipv4Addr::LOCALHOST, 0).into())?.with_nodelay(Some(true));
    writeln!(io::stdout(), "{}", incoming.local_addr()?.port())?;

    let host = Host::new(release);
    if let Some(address) = engine {
        host.set_engine(address);
    }
    let cancellation = host.shutdown.clone();
    let stopping = tokio_util::sync::CancellationToken::new();
    let service = ResourceProviderServer::new(host).max_decoding_message_size(MESSAGE_LIMIT);
    let serving = Server::builder()
        .layer(MapResponseLayer::new(replies::explain_nesting))
        .serve_with_incoming_shutdown(service, incoming, stopping.cancelled());
    let stopped = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            () = engine_died(), if engine.is_some() => {}
        }
        cancellation.cancel();
        stopping.cancel();
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        served = serving => served.map_err(io::Error::other),
        () = stopped => Ok(()),
    }
}

/// Resolves when stdin closes, which means that the engine has died: it holds our stdin open and never writes to it.
async fn engine_died() {
    let is_pipe = |kind: std::fs::FileType| kind.is_fifo() || kind.is_socket();
    if !std::fs::metadata("/dev/stdin").is_ok_and(|stdin| is_pipe(stdin.file_type())) {
        return std::future::pending().await;
    }
    let (died, death) = tokio::sync::oneshot::channel();
    std::thread::spawn(|| {
        let _ = died.send(io::copy(&mut io::stdin(), &mut io::sink()));
        // The main thread may be stuck, and no engine is left to kill it.
        std::thread::sleep(GRACE + Duration::from_secs(1));
        std::process::exit(0)
    });
    let _ = death.await;
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_address_among_any_flags() {
        for (line, address) in [
            ("127.0.0.1:1", Some("127.0.0.1:1")),
            ("--logtostderr -v=9 --tracing http://t --new 127.0.0.1:1", Some("127.0.0.1:1")),
            ("--tracing http://t", None),
            ("-v=9", None),
            ("", None),
        ] {
            let arguments: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
            assert_eq!(super::engine_address(&arguments), address, "{line}");
        }
    }
}
