//! The client of the agentcloud API: credentials, retries, pages and errors. It knows nothing of Pulumi.

mod auth;
mod call;
mod client;
mod collection;
mod create_once;
mod credential;
mod environment;
mod error;
mod proxy;
mod redaction;
mod reply;
mod request;
mod route;
mod snapshot;
mod tls;
mod transport;

pub use call::{Call, Event, RequestRecord};
pub use client::Client;
pub use collection::Collection;
pub use create_once::Creation;
pub use environment::Environment;
pub use error::{Error, Hint, Kind, Result};
pub use redaction::Secrets;
pub use request::Request;
pub use route::{Route, parse_base_url};
pub use url::Url;

/// An object as the API sends or takes it.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// An object's own ID, or nothing if the reply has none.
pub fn id_of(object: &Object) -> &str {
    object.get("id").and_then(serde_json::Value::as_str).unwrap_or_default()
}
