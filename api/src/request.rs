//! A request, ready to be sent as often as it takes.

use reqwest::Method;

use crate::Object;
use crate::map::Endpoint;
use crate::route::{Route, query_string};

pub struct Request<'a> {
    pub method: Method,
    pub route: Route,
    /// Encoded, with its `?`.
    pub query: String,
    pub body: Option<String>,
    /// Says how to read the reply.
    pub endpoint: &'a Endpoint,
}

impl<'a> Request<'a> {
    /// `query` is in the API's own words.
    pub fn get(endpoint: &'a Endpoint, route: Route, query: &Object) -> Self {
        Self { method: Method::GET, route, query: query_string(query), body: None, endpoint }
    }

    pub fn write(endpoint: &'a Endpoint, method: Method, route: Route, body: Option<Object>) -> Self {
        let body = body.map(|body| serde_json::Value::from(endpoint.body(body)).to_string());
        Self { method, route, query: String::new(), body, endpoint }
    }

    pub fn is_read(&self) -> bool {
        self.method == Method::GET
    }
}
