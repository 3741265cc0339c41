//! What the fake remembers of each request.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// An entry of the request log, in the assumed API's terms whatever the dialect.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Exchange {
    pub method: String,
    /// Less the `path_prefix` setting.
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
    /// The ID that the reply gave the request, under the `request_ids` setting.
    pub request_id: Option<String>,
    /// None under the assumed dialect, where it would say the same again.
    pub wire: Option<Wire>,
}

/// A request and its reply as the dialect spelled them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Wire {
    /// Only where the dialect has another method than the assumed API.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    pub path: String,
    pub query: String,
    pub body: Option<Value>,
    pub reply: Option<Value>,
}

impl Wire {
    pub(crate) fn of_request(request: &Exchange) -> Self {
        let Exchange { method, path, query, body, .. } = request.clone();
        Self { method: Some(method), path, query, body, reply: None }
    }
}
