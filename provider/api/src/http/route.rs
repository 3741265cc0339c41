//! Builds URLs so that no name, ID or map entry can escape its path segment or the base URL.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};
use url::{Host, Url};

use crate::{Error, Result};

const ALL_BUT_UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, ALL_BUT_UNRESERVED).collect()
}

/// Encodes text from a user or the API as exactly one path segment.
pub fn segment(id: &str) -> Result<String> {
    // Clients and servers resolve dots even when they are encoded.
    if matches!(id, "" | "." | "..") {
        return Err(Error::invalid(format!("\"{id}\" cannot be used as a key or an ID")));
    }
    Ok(encode(id))
}

/// An encoded path below the API's base URL.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route(String);

impl Route {
    /// The caller ensures that each part of `path` is encoded by `segment`, or comes from a route that was validated.
    pub(crate) fn encoded(path: String) -> Self {
        Self(path)
    }

    pub fn id(&self, id: &str) -> Result<Self> {
        Ok(Self([&self.0, "/", &segment(id)?].concat()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The encoded query string with its `?`, or `""` if there are no parameters. Nulls are left out.
pub fn query_string(query: &Map<String, Value>) -> String {
    let mut encoded = String::new();
    for (name, value) in query.iter().filter(|(_, value)| !value.is_null()) {
        let value = match value {
            Value::String(text) => encode(text),
            other => encode(&other.to_string()),
        };
        encoded.extend([if encoded.is_empty() { "?" } else { "&" }, &encode(name), "=", &value]);
    }
    encoded
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

/// `origin` says where the text came from. Errors never repeat the text, which may hold a password.
pub fn parse_base_url(text: &str, origin: &str) -> Result<Url> {
    let refuse = |problem: &str| {
        Error::invalid(format!("{origin} {problem}")).hint("it looks like https://HOST or https://HOST/PREFIX")
    };
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| refuse("is not an http or https URL"))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(refuse("must not hold a user or a password"));
    }
    if url.query().is_some() || url.fragment().is_some() {
        return Err(refuse("must not have a query or a fragment"));
    }
    Ok(url)
}
