//! The service's requests and replies.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::{Json, Variables};

pub struct Request<'a> {
    pub method: &'a str,
    pub query: &'a Variables,
    pub body: Json,
}

pub struct Reply(StatusCode, Json);

impl Reply {
    pub fn ok(body: Json) -> Self {
        Self(StatusCode::OK, body)
    }

    pub fn done() -> Self {
        Self::ok(json!({}))
    }

    pub fn error(status: StatusCode, message: &str) -> Self {
        Self(status, json!({"code": status.as_u16(), "message": message}))
    }

    pub fn refusal(status: StatusCode) -> Self {
        Self::error(status, status.canonical_reason().unwrap_or_default())
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        (self.0, axum::Json(self.1)).into_response()
    }
}
