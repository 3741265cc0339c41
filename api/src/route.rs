//! URLs, built so that no name, ID or entry of the map can lead elsewhere.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::Url;

use crate::{Error, Object, Result};

const ALL_BUT_UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const PROJECT: &str = "{projectId}";

pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, ALL_BUT_UNRESERVED).collect()
}

/// Text from a user or the API, as exactly one segment.
fn segment(id: &str) -> Result<String> {
    // Clients and servers resolve dots even when they are encoded.
    if matches!(id, "" | "." | "..") {
        return Err(Error::invalid(format!("\"{id}\" cannot be used as a key or an ID")));
    }
    Ok(encode(id))
}

fn is_placeholder(part: &&str) -> bool {
    part.starts_with('{')
}

/// An encoded path below the API's base URL.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route(String);

impl Route {
    /// Any placeholder but the project's stands for the parent.
    pub fn fill(template: &str, project: &str, parent: &str) -> Result<Self> {
        let filled = template.split('/').map(|part| match part {
            PROJECT => segment(project),
            _ if is_placeholder(&part) => segment(parent),
            _ => Ok(part.to_owned()),
        });
        Ok(Self(filled.collect::<Result<Vec<_>>>()?.join("/")))
    }

    pub fn id(&self, id: &str) -> Result<Self> {
        Ok(Self([&self.0, "/", &segment(id)?].concat()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Says what keeps a route from standing in for the `built_in` one.
pub fn check_template(template: &str, built_in: &str) -> std::result::Result<(), String> {
    let known: Vec<&str> = built_in.split('/').filter(is_placeholder).collect();
    let is_plain = |part: &str| segment(part).is_ok_and(|encoded| encoded.replace("%3A", ":") == part);
    let parts = template.strip_prefix('/').map(|path| path.split('/'));
    if !parts.is_some_and(|mut parts| parts.all(|part| is_plain(part) || known.contains(&part))) {
        return Err(format!("must be a path below the API's URL, such as \"{built_in}\""));
    }
    // A parent's ID is enough to say which project is meant.
    match known.last().filter(|needed| !template.contains(**needed)) {
        Some(needed) => Err(format!("must hold {needed}")),
        None => Ok(()),
    }
}

/// With its `?`, unless it is empty. Nulls are left out.
pub fn query_string(query: &Object) -> String {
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
