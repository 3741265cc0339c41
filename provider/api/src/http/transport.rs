//! One HTTP round trip: its headers, the redirects that it follows, and the errors for its failures.

use std::time::Duration;

use reqwest::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::redirect::{Attempt, Policy};
use reqwest::{Method, Response, StatusCode};
use rustls::RootCertStore;
use url::Url;

use super::request::Request;
use super::route::{Route, is_loopback};
use super::{proxy, tls};
use crate::error::Cause;
use crate::{Environment, Error, Hint, Kind, Result};

const MOST_REDIRECTS: usize = 5;
const LONGEST_CONNECT: Duration = Duration::from_secs(10);
const JSON: &str = "application/json";

pub struct Transport {
    http: reqwest::Client,
    base: Url,
    proxy_url: Option<String>,
    /// The headers from the API map. They override our own.
    headers: HeaderMap,
}

impl Transport {
    pub fn new(
        base: Url,
        environment: &Environment,
        user_agent: &str,
        headers: HeaderMap,
        timeout: Duration,
    ) -> Result<Self> {
        let mut builder = reqwest::Client::builder().no_proxy().user_agent(user_agent).timeout(timeout);
        let proxy = proxy::for_api(&base, environment)?;
        // A plain connection must not fail over an SSL_CERT_FILE that it has no use for.
        let may_use_tls = base.scheme() == "https" || proxy.is_some();
        let roots = if may_use_tls { tls::roots(environment)? } else { RootCertStore::empty() };
        builder = builder.use_preconfigured_tls(tls::config(roots)?).redirect(redirects(&base));
        // A host may have an address that never answers. That must leave time for the others, and for a retry.
        builder = builder.connect_timeout(LONGEST_CONNECT.min(timeout / 2));
        // Without pings, every retry would go to an HTTP/2 connection that has gone silent.
        builder = builder.http2_keep_alive_interval(timeout / 3).http2_keep_alive_timeout(timeout / 3);
        let http = proxy.iter().fold(builder, |builder, proxy| builder.proxy(proxy.setting.clone())).build();
        let http = http.map_err(|error| Error::new(Kind::Unexpected, format!("cannot set up HTTP: {error}")))?;
        Ok(Self { http, base, proxy_url: proxy.map(|proxy| proxy.url), headers })
    }

    pub fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }

    /// Splits a next-page URL into route and query. Refuses one outside the base URL, to protect the credential.
    pub fn below_base(&self, url: &Url) -> Result<(Route, String)> {
        let route = url.path().strip_prefix(self.base.path().trim_end_matches('/'));
        let route = route.filter(|route| route.starts_with('/') && url.origin() == self.base.origin());
        let route = route.ok_or_else(|| Error::odd_reply("links to a next page that is not under the API's URL"))?;
        Ok((Route::encoded(route.to_owned()), url.query().map(|query| format!("?{query}")).unwrap_or_default()))
    }

    /// Whether requests leave this machine unencrypted.
    pub fn is_exposed(&self) -> bool {
        self.base.scheme() == "http" && !is_loopback(&self.base)
    }

    pub async fn send(&self, request: &Request, credential: (HeaderName, HeaderValue)) -> Result<Response> {
        let url = [self.base.as_str().trim_end_matches('/'), request.route.as_str(), &request.query].concat();
        let message = self.http.request(request.method.clone(), url).header(ACCEPT, JSON);
        let message = match &request.body {
            Some(body) => message.header(CONTENT_TYPE, JSON).body(body.clone()),
            // Some gateways refuse a POST that gives no length.
            None if request.method == Method::POST => message.header(CONTENT_LENGTH, 0),
            None => message,
        };
        let sending = message.headers(self.headers.clone()).header(credential.0, credential.1).send();
        sending.await.map_err(|error| self.failure("the connection broke", error))
    }

    /// Classifies a reqwest error. `what_broke` is the message for one that fits no more specific case.
    pub fn failure(&self, what_broke: &str, error: reqwest::Error) -> Error {
        let error = error.without_url();
        let causes = || std::iter::successors(Some(&error as &dyn std::error::Error), |cause| (*cause).source());
        let through = self.proxy_url.as_ref().map(|proxy| format!(" through the proxy {proxy}"));
        let origin = self.origin() + &through.unwrap_or_default();
        let detail = causes().last().unwrap_or(&error);
        if error.is_builder() {
            // The base URL is validated and the rest is encoded, so only the URL's length can be at fault.
            Error::invalid("the request's URL is too long to be sent")
        } else if error.is_connect() && causes().any(tls::is_refusal) {
            let hint = match detail.to_string().contains("CaUsedAsEndEntity") {
                true => {
                    "the server presents a certificate authority's own certificate (CA:TRUE), which is never trusted \
                         as a server's; give it one that says CA:FALSE, or one that such an authority has signed"
                }
                false => "check the API's URL; for a private certificate authority, set SSL_CERT_FILE",
            };
            Error::new(Kind::Unavailable, format!("no secure connection to {origin}: {detail}")).hint(hint)
        } else if error.is_connect() {
            Error::new(Kind::Unavailable, format!("cannot connect to {origin}: {detail}"))
                .caused_by(Cause::NotConnected)
                .hint(Hint::Unreachable)
        } else if error.is_timeout() {
            Error::new(Kind::DeadlineExceeded, format!("the request to {origin} timed out"))
                .caused_by(Cause::TimedOut)
                .hint("AC_REQUEST_TIMEOUT_SECONDS sets how long a request may take")
        } else {
            Error::new(Kind::Unavailable, format!("{what_broke} ({origin}): {detail}")).caused_by(Cause::Broken)
        }
    }
}

/// Follows only 307 and 308, and only within the origin, which the credential must not leave. Other redirects turn a
/// write into a GET, whose 200 would pass for success.
fn redirects(base: &Url) -> Policy {
    let origin = base.origin();
    Policy::custom(move |attempt: Attempt| {
        let keeps_method = matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
        if keeps_method && attempt.url().origin() == origin && attempt.previous().len() <= MOST_REDIRECTS {
            attempt.follow()
        } else {
            attempt.stop()
        }
    })
}
