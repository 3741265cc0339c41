//! Listens on loopback. It drives hyper itself, as axum cannot drop a connection on purpose.

use std::net::{Ipv4Addr, SocketAddr};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};
use tower::ServiceExt;

use crate::faults::DropConnection;
use crate::platform::{Options, SharedPlatform};
use crate::{controls, exchange};

const LARGEST_BODY: usize = 32 * 1024 * 1024;

/// A running fake. Dropping it stops it.
pub struct FakeApi {
    address: SocketAddr,
    accepting: JoinHandle<()>,
}

impl FakeApi {
    pub async fn start(options: Options) -> std::io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).await?;
        let address = listener.local_addr()?;
        let router = Router::new().nest("/_fake", controls::router()).fallback(exchange::serve);
        let router = router.layer(DefaultBodyLimit::max(LARGEST_BODY)).with_state(SharedPlatform::new(options));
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
