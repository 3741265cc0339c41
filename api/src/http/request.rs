//! A request, ready to be sent as often as it takes.

use std::sync::Arc;

use reqwest::Method;
use serde_json::{Value, json};

use super::route::Route;

#[derive(Clone)]
pub struct Request {
    /// It changes nothing, whatever its method.
    pub is_read: bool,
    pub method: Method,
    pub route: Route,
    /// Encoded, with its `?`.
    pub query: String,
    pub body: Option<String>,
    pub errors: Arc<ErrorShape>,
}

/// How the API says that a request has failed.
#[derive(Default)]
pub struct ErrorShape {
    /// JSON pointers.
    pub code: String,
    pub message: String,
    pub request_id: String,
    pub request_id_header: String,
    /// The codes of a 409 that only means "try later".
    pub busy: Vec<String>,
    /// The codes that mean what a 404 does.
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
