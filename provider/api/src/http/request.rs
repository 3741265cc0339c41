//! A request, ready to be sent as often as it takes.

use std::sync::Arc;

use reqwest::Method;
use serde_json::{Value, json};

use super::route::Route;

#[derive(Clone)]
pub struct Request {
    /// Whether the request changes nothing. A read may be a POST.
    pub is_read: bool,
    pub method: Method,
    pub route: Route,
    /// The encoded query string, with its `?`.
    pub query: String,
    pub body: Option<String>,
    pub errors: Arc<ErrorShape>,
}

/// How the API says that a request has failed.
#[derive(Default)]
pub struct ErrorShape {
    /// `code`, `message` and `request_id` are JSON pointers into the error's body.
    pub code: String,
    pub message: String,
    pub request_id: String,
    pub request_id_header: String,
    /// The codes of a 409 that only means "try later".
    pub busy: Vec<String>,
    /// The error codes that are treated as a 404.
    pub not_found: Vec<String>,
}

/// Sets the member of a body at a JSON pointer, and makes the objects that lead to it.
pub fn put_at(body: &mut Value, pointer: &str, value: Value) {
    let place = pointer.split('/').skip(1).fold(body, |within, name| {
        if !within.is_object() {
            *within = json!({});
        }
        &mut within[name.replace("~1", "/").replace("~0", "~")]
    });
    *place = value;
}
