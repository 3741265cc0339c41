//! What the fake remembers of each request.

use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::refusal::{Refusal, Result};

/// The requests since the log was last cleared.
#[derive(Default)]
pub struct Log {
    pub totals: Totals,
    /// Each entry as JSON, with commas between them. Text takes a fraction of the memory that parsed JSON does.
    entries: String,
    has_overflowed: bool,
}

/// Counts that stay right when the log has overflowed.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Totals {
    pub requests: usize,
    /// The items of all the pages that were served.
    pub listed_rows: usize,
}

impl Log {
    pub fn add(&mut self, exchange: &Exchange, limit_mb: usize) {
        self.totals.requests += 1;
        let items = exchange.reply.as_ref().and_then(|reply| reply["items"].as_array());
        self.totals.listed_rows += items.map_or(0, Vec::len);
        if self.has_overflowed {
            return;
        }
        if !self.entries.is_empty() {
            self.entries.push(',');
        }
        self.entries += &serde_json::to_string(exchange).expect("an entry has only text as keys");
        if self.entries.len() > limit_mb.saturating_mul(1_000_000) {
            self.has_overflowed = true;
            self.entries = String::new();
        }
    }

    /// All entries as a JSON list. A part of them could pass for the whole, so an overflow is an error.
    pub fn to_json(&self) -> Result<String> {
        if self.has_overflowed {
            let message = "the request log has outgrown the setting log_limit_mb; DELETE it to start a new one";
            return Err(Refusal::new(StatusCode::INSUFFICIENT_STORAGE, "log_overflowed", message));
        }
        Ok(format!("[{}]", self.entries))
    }
}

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
