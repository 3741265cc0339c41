//! A request, ready to be sent as often as it takes.

use bytes::Bytes;
use http::Method;

use super::{Object, Route};

pub struct Request {
    pub(super) method: Method,
    pub(super) route: Route,
    /// Encoded, with its `?`.
    pub(super) query: String,
    pub(super) body: Option<Bytes>,
}

impl Request {
    pub fn get(route: Route, query: &Object) -> Self {
        Self { method: Method::GET, route, query: super::route::query_string(query), body: None }
    }

    pub(super) fn write(method: Method, route: Route, body: Option<Object>) -> Self {
        let body = body.map(|body| serde_json::Value::from(body).to_string().into());
        Self { method, route, query: String::new(), body }
    }
}
