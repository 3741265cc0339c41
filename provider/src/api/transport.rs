//! The HTTP client: whom it trusts, where it follows, and how its failures read.

use std::error::Error as _;
use std::sync::Arc;
use std::time::Duration;

use reqwest::redirect::{Attempt, Policy};
use reqwest::{StatusCode, Url};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};

use super::error::Cause;
use super::{Environment, Error, Kind, Result};

const MOST_REDIRECTS: usize = 5;
/// Where Debian, Red Hat, SUSE and Alpine keep their roots.
const LINUX_ROOT_FILES: [&str; 4] = [
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
];

pub fn build(base: &Url, environment: &Environment, user_agent: &str, timeout: Duration) -> Result<reqwest::Client> {
    let failed = |error: &dyn std::fmt::Display| Error::new(Kind::Unexpected, format!("cannot set up HTTP: {error}"));
    let mut tls = ClientConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()
        .map_err(|error| failed(&error))?
        .with_root_certificates(roots(base, environment)?)
        .with_no_client_auth();
    tls.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    reqwest::Client::builder()
        .use_preconfigured_tls(tls)
        .user_agent(user_agent)
        .timeout(timeout)
        .redirect(Policy::custom(within_origin))
        .referer(false)
        .build()
        .map_err(|error| failed(&error))
}

fn roots(base: &Url, environment: &Environment) -> Result<RootCertStore> {
    let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    if base.scheme() != "https" {
        return Ok(roots);
    }
    if cfg!(target_os = "linux")
        && let Some(system) = LINUX_ROOT_FILES.iter().find_map(|path| CertificateDer::pem_file_iter(path).ok())
    {
        roots.add_parsable_certificates(system.flatten());
    }
    if let Some(path) = environment.get("SSL_CERT_FILE") {
        let unusable = |problem: &dyn std::fmt::Display| Error::invalid(format!("SSL_CERT_FILE ({path}) {problem}"));
        let extra =
            CertificateDer::pem_file_iter(path).map_err(|error| unusable(&format!("cannot be read: {error}")))?;
        if roots.add_parsable_certificates(extra.flatten()).0 == 0 {
            return Err(unusable(&"holds no PEM certificate"));
        }
    }
    Ok(roots)
}

/// Other redirects turn a write into a GET, whose 200 would pass for success.
fn within_origin(attempt: Attempt) -> reqwest::redirect::Action {
    let keeps_method = matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
    let same_origin = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
    if keeps_method && same_origin && attempt.previous().len() <= MOST_REDIRECTS {
        attempt.follow()
    } else {
        attempt.stop()
    }
}

pub fn is_exposed(base: &Url) -> bool {
    let host = base.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let loopback = host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback());
    base.scheme() == "http" && !loopback
}

pub fn describe(error: reqwest::Error, base: &Url) -> Error {
    let causes = || std::iter::successors(error.source(), |cause| (*cause).source());
    let detail = causes().last().map_or_else(|| "unknown cause".to_owned(), ToString::to_string);
    let origin = base.origin().ascii_serialization();
    if error.is_timeout() {
        Error::new(Kind::DeadlineExceeded, format!("the request to {origin} timed out"))
            .caused_by(Cause::NoUsableReply)
            .hint("AC_REQUEST_TIMEOUT_SECONDS sets how long a request may take")
    } else if causes().any(is_tls_refusal) {
        Error::new(Kind::Unavailable, format!("no secure connection to {origin}: {detail}"))
            .hint("check the API's URL; for a private certificate authority, set SSL_CERT_FILE")
    } else if error.is_connect() {
        Error::new(Kind::Unavailable, format!("cannot connect to {origin}: {detail}"))
            .caused_by(Cause::NotConnected)
            .hint("check agentcloud:apiUrl or AC_API_URL, and any proxy variables")
    } else {
        let what =
            if error.is_body() || error.is_decode() { "the reply was cut short" } else { "the connection broke" };
        Error::new(Kind::Unavailable, format!("{what} ({origin}): {detail}")).caused_by(Cause::Broken)
    }
}

/// An `io::Error` hides what it wraps from `source()`.
fn is_tls_refusal(error: &(dyn std::error::Error + 'static)) -> bool {
    let wrapped = error.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref);
    error.is::<rustls::Error>() || wrapped.is_some_and(|inner| is_tls_refusal(inner))
}
