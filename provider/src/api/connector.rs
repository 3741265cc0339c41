//! Opens connections to the API: directly, or through the proxy that the environment names.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::future::{BoxFuture, TryFutureExt};
use http::uri::Scheme;
use http::{HeaderValue, Uri};
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::legacy::connect::{Connected, Connection, HttpConnector};
use hyper_util::client::proxy::matcher::Matcher;
use rustls::RootCertStore;
use tower::{BoxError, Service, ServiceExt};

use super::{Environment, Error, Result, tls};

/// So that an idle connection that a firewall has forgotten is not used again.
const KEEPALIVE: Duration = Duration::from_secs(15);
const KEEPALIVE_PROBES: u32 = 3;

type Connecting = BoxFuture<'static, std::result::Result<Link, BoxError>>;

#[derive(Clone)]
pub struct Connector {
    connect: Arc<dyn Fn() -> Connecting + Send + Sync>,
    /// For each request, where a proxy forwards requests. In a tunnel it would reach the API.
    pub proxy_authorization: Option<HeaderValue>,
}

impl Connector {
    pub fn new(api: Uri, environment: &Environment) -> Result<Self> {
        let proxy = Matcher::from_env().intercept(&api);
        let is_https = |uri: &Uri| uri.scheme() == Some(&Scheme::HTTPS);
        let uses_tls = is_https(&api) || proxy.as_ref().is_some_and(|proxy| is_https(proxy.uri()));
        let for_proxy = tls::config(if uses_tls { tls::roots(environment)? } else { RootCertStore::empty() })?;
        let mut for_api = for_proxy.clone();
        for_api.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];

        let Some(proxy) = proxy else { return Ok(Self::to(api, HttpsConnector::from((tcp(), for_api)), false)) };
        if let Some(scheme) = proxy.uri().scheme_str().filter(|scheme| !matches!(*scheme, "http" | "https")) {
            return Err(Error::invalid(format!("a {scheme} proxy is not supported"))
                .hint("name an http or https proxy, or put the API's host into NO_PROXY"));
        }
        let (to_proxy, authorization) = (HttpsConnector::from((tcp(), for_proxy)), proxy.basic_auth().cloned());
        if !is_https(&api) {
            return Ok(Self { proxy_authorization: authorization, ..Self::to(proxy.uri().clone(), to_proxy, true) });
        }
        let mut tunnel = Tunnel::new(proxy.uri().clone(), to_proxy);
        if let Some(authorization) = authorization {
            tunnel = tunnel.with_auth(authorization);
        }
        Ok(Self::to(api, HttpsConnector::from((tunnel, for_api)), false))
    }

    fn to<S>(peer: Uri, opener: S, peer_forwards: bool) -> Self
    where
        S: Service<Uri, Response: Stream + 'static, Error = BoxError, Future: Send> + Clone + Send + Sync + 'static,
    {
        let link = move |stream| Link { stream: Box::new(stream), peer_forwards };
        let connect = move || Box::pin(opener.clone().oneshot(peer.clone()).map_ok(link)) as Connecting;
        Self { connect: Arc::new(connect), proxy_authorization: None }
    }
}

fn tcp() -> HttpConnector {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEPALIVE));
    tcp.set_keepalive_interval(Some(KEEPALIVE));
    tcp.set_keepalive_retries(Some(KEEPALIVE_PROBES));
    tcp
}

impl Service<Uri> for Connector {
    type Response = Link;
    type Error = BoxError;
    type Future = Connecting;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<std::result::Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    /// Whatever a request names, there is only the one peer.
    fn call(&mut self, _: Uri) -> Connecting {
        (self.connect)()
    }
}

trait Stream: Read + Write + Connection + Send + Unpin {}

impl<T: Read + Write + Connection + Send + Unpin> Stream for T {}

/// A connection that tells hyper whether requests have to name the whole URL.
pub struct Link {
    stream: Box<dyn Stream>,
    peer_forwards: bool,
}

impl Connection for Link {
    fn connected(&self) -> Connected {
        self.stream.connected().proxy(self.peer_forwards)
    }
}

impl Read for Link {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context<'_>, buffer: ReadBufCursor<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(task, buffer)
    }
}

impl Write for Link {
    fn poll_write(mut self: Pin<&mut Self>, task: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(task)
    }
}
