//! A request, ready to be sent as often as it takes.

use reqwest::Method;

use crate::{Object, Route};

pub struct Request {
    pub(crate) method: Method,
    pub(crate) route: Route,
    /// Encoded, with its `?`.
    pub(crate) query: String,
    pub(crate) body: Option<String>,
}

impl Request {
    pub fn get(route: Route, query: &Object) -> Self {
        Self { method: Method::GET, route, query: crate::route::query_string(query), body: None }
    }

    pub(crate) fn write(method: Method, route: Route, body: Option<Object>) -> Self {
        let body = body.map(|body| serde_json::Value::from(body).to_string());
        Self { method, route, query: String::new(), body }
    }
}
