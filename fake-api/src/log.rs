//! What the fake remembers of each request.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// An entry of the request log.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Exchange {
    pub method: String,
    /// As it was sent, less the `path_prefix` setting.
    pub path: String,
    pub query: String,
    /// Such as `HTTP/1.1`.
    pub version: String,
    pub host: String,
    pub user_agent: String,
    /// The name of the credential, if it was a good one.
    pub identity: Option<String>,
    pub body: Option<Value>,
    /// None if the connection was dropped.
    pub status: Option<u16>,
    pub reply: Option<Value>,
    pub injected: bool,
}
