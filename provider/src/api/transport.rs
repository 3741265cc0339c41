//! One round trip over HTTP: its headers, where it follows, and how its failures read.
//!
//! This is hyper's client, not reqwest, which parses each URL three times and cost a sixth of the CPU time.

use std::time::Duration;

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, LOCATION, PROXY_AUTHORIZATION, USER_AGENT};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri};
use http_body_util::Full;
use hyper::body::Incoming;
use hyper_util::client::legacy::Client;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use url::Url;

use super::connector::Connector;
use super::error::Cause;
use super::{Environment, Error, Kind, Request, Result, tls};

const MOST_REDIRECTS: usize = 5;
const JSON: HeaderValue = HeaderValue::from_static("application/json");

pub type Response = http::Response<Incoming>;

pub struct Transport {
    http: Client<Connector, Full<Bytes>>,
    base: Url,
    headers: HeaderMap,
    timeout: Duration,
}

fn uri(url: String) -> Result<Uri> {
    Uri::try_from(url).map_err(|error| Error::invalid(format!("the request's URL cannot be sent: {error}")))
}

impl Transport {
    pub fn new(base: Url, environment: &Environment, user_agent: &str, timeout: Duration) -> Result<Self> {
        let connector = Connector::new(uri(base.to_string())?, environment)?;
        // With room for those of a request.
        let mut headers = HeaderMap::with_capacity(6);
        headers.insert(ACCEPT, JSON);
        headers.extend(HeaderValue::from_str(user_agent).map(|value| (USER_AGENT, value)));
        headers.extend(connector.proxy_authorization.clone().map(|value| (PROXY_AUTHORIZATION, value)));
        let http = Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()).build(connector);
        Ok(Self { http, base, headers, timeout })
    }

    pub fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }

    /// Whether requests leave this machine unencrypted.
    pub fn is_exposed(&self) -> bool {
        let host = self.base.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let loopback =
            host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback());
        self.base.scheme() == "http" && !loopback
    }

    pub async fn send(&self, request: &Request, credential: (HeaderName, HeaderValue)) -> Result<Response> {
        let mut target =
            uri([self.base.as_str().trim_end_matches('/'), request.route.as_str(), &request.query].concat())?;
        let mut redirects = 0;
        loop {
            let sending = self.http.request(self.message(request, target.clone(), credential.clone()));
            let response = sending.await.map_err(|error| match error.is_connect() {
                true => self.not_connected(&error),
                false => self.broken("the connection broke", &error),
            })?;
            match self.redirection(&response, &target) {
                Some(next) if redirects < MOST_REDIRECTS => (target, redirects) = (next, redirects + 1),
                _ => return Ok(response),
            }
        }
    }

    fn message(
        &self,
        request: &Request,
        target: Uri,
        credential: (HeaderName, HeaderValue),
    ) -> http::Request<Full<Bytes>> {
        let mut headers = self.headers.clone();
        headers.insert(credential.0, credential.1);
        if request.body.is_some() {
            headers.insert(CONTENT_TYPE, JSON);
        } else if request.method == Method::POST {
            // Some gateways refuse a POST that gives no length.
            headers.insert(CONTENT_LENGTH, 0.into());
        }
        let mut message = http::Request::new(Full::new(request.body.clone().unwrap_or_default()));
        (*message.method_mut(), *message.uri_mut(), *message.headers_mut()) = (request.method.clone(), target, headers);
        message
    }

    /// Other redirects turn a write into a GET, whose 200 would pass for success.
    fn redirection(&self, response: &Response, from: &Uri) -> Option<Uri> {
        if !matches!(response.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT) {
            return None;
        }
        let location = response.headers().get(LOCATION)?.to_str().ok()?;
        let next = Url::parse(&from.to_string()).ok()?.join(location).ok()?;
        if next.origin() != self.base.origin() {
            return None;
        }
        uri(next.into()).ok()
    }

    /// Limits a whole round trip, with the reading of its reply.
    pub async fn in_time<T>(&self, round_trip: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::time::timeout(self.timeout, round_trip).await.unwrap_or_else(|_| {
            Err(Error::new(Kind::DeadlineExceeded, format!("the request to {} timed out", self.origin()))
                .caused_by(Cause::NoUsableReply)
                .hint("AC_REQUEST_TIMEOUT_SECONDS sets how long a request may take"))
        })
    }

    fn not_connected(&self, error: &(dyn std::error::Error + 'static)) -> Error {
        let (origin, detail) = (self.origin(), root_cause(error));
        if causes(error).any(tls::is_refusal) {
            return Error::new(Kind::Unavailable, format!("no secure connection to {origin}: {detail}"))
                .hint("check the API's URL; for a private certificate authority, set SSL_CERT_FILE");
        }
        Error::new(Kind::Unavailable, format!("cannot connect to {origin}: {detail}"))
            .caused_by(Cause::NotConnected)
            .hint("check agentcloud:apiUrl or AC_API_URL, and any proxy variables")
    }

    pub fn broken(&self, what: &str, error: &(dyn std::error::Error + 'static)) -> Error {
        Error::new(Kind::Unavailable, format!("{what} ({}): {}", self.origin(), root_cause(error)))
            .caused_by(Cause::Broken)
    }
}

fn causes<'a>(
    error: &'a (dyn std::error::Error + 'static),
) -> impl Iterator<Item = &'a (dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error), |cause| (*cause).source())
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    causes(error).last().unwrap_or(error).to_string()
}
