//! Listens on loopback. It drives hyper itself, as axum cannot drop a connection on purpose.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};
use tower::ServiceExt;

use crate::faults::DropConnection;
use crate::platform::{Options, SharedPlatform};
use crate::refusal::Refusal;
use crate::state_file::StateFile;
use crate::{controls, exchange};

const LARGEST_BODY: usize = 32 * 1024 * 1024;

/// A running fake. Dropping it stops it.
pub struct FakeApi {
    address: SocketAddr,
    accepting: JoinHandle<()>,
}

impl FakeApi {
    pub async fn start(options: Options) -> std::io::Result<Self> {
        let listener = listen(options.port).await?;
        Self::serve(listener, router(SharedPlatform::new(options)))
    }

    /// Starts with the objects of the file, and saves them there before it answers a write.
    pub async fn start_from(file: StateFile, options: Options) -> anyhow::Result<Self> {
        let listener = listen(options.port).await?;
        let platform = SharedPlatform::new(options);
        file.load(&platform)?;
        file.save(&platform)?;
        let saving = middleware::from_fn_with_state((Arc::new(file), platform.clone()), save_after_writes);
        Ok(Self::serve(listener, router(platform).layer(saving))?)
    }

    fn serve(listener: TcpListener, router: Router) -> std::io::Result<Self> {
        let address = listener.local_addr()?;
        let accepting = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                if let Ok((stream, _)) = listener.accept().await {
                    connections.spawn(serve_connection(stream, router.clone()));
                }
                while connections.try_join_next().is_some() {}
            }
        });
        Ok(Self { address, accepting })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for FakeApi {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

async fn listen(port: u16) -> std::io::Result<TcpListener> {
    let with_port = |error| std::io::Error::other(format!("cannot listen on 127.0.0.1:{port}: {error}"));
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(with_port)
}

fn router(platform: SharedPlatform) -> Router {
    let router = Router::new().nest("/_fake", controls::router()).fallback(exchange::serve);
    router.layer(DefaultBodyLimit::max(LARGEST_BODY)).with_state(platform)
}

async fn save_after_writes(
    State((file, platform)): State<(Arc<StateFile>, SharedPlatform)>,
    request: Request,
    next: Next,
) -> Response {
    if request.method().is_safe() {
        return next.run(request).await;
    }
    // In a task of its own, so that a write is saved even if its caller hangs up.
    let writing = tokio::spawn(async move {
        let response = next.run(request).await;
        file.save(&platform).map(|()| response)
    });
    writing.await.unwrap_or_else(|panic| Err(panic.into())).unwrap_or_else(|error| {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "state_not_saved", format!("{error:#}")).into_response()
    })
}

async fn serve_connection(stream: TcpStream, router: Router) {
    let service = service_fn(|request| {
        let answering = router.clone().oneshot(request);
        async {
            let Ok(response) = answering.await;
            match response.extensions().get::<DropConnection>() {
                Some(_) => Err(std::io::Error::other("dropped on purpose")),
                None => Ok(response),
            }
        }
    });
    let _ = stream.set_nodelay(true);
    // A connection that ends badly concerns only its caller.
    let _ = auto::Builder::new(TokioExecutor::new()).serve_connection(TokioIo::new(stream), service).await;
}
