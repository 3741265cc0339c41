//! Misbehaviour on demand.

use std::collections::BTreeMap;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::log::Exchange;
use crate::refusal::{Refusal, Result};

/// Marks a response that is never sent: the connection closes instead.
#[derive(Clone)]
pub struct DropConnection;

/// Which requests to hit, and how. `docs/reference/fake-api.md` explains each field.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fault {
    method: Option<String>,
    writes_only: bool,
    path: Option<String>,
    query: Option<String>,
    /// Until a request has matched this, the fault is not armed.
    after: Option<Trigger>,
    skip: u64,
    times: Option<u64>,
    forever: bool,
    chance: Option<f64>,

    after_write: bool,
    pub delay_ms: u64,
    status: Option<u16>,
    body: Option<Value>,
    headers: BTreeMap<String, String>,
    pad_bytes: usize,
    pub drop: bool,
    cut: bool,

    #[serde(skip)]
    strikes: u64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Trigger {
    method: Option<String>,
    writes_only: bool,
    path: Option<String>,
    /// Only a request that another fault has struck counts.
    injected: bool,
}

fn matches(request: &Exchange, method: Option<&str>, path: Option<&str>) -> bool {
    method.is_none_or(|wanted| wanted == request.method) && path.is_none_or(|part| request.path.contains(part))
}

#[derive(Default)]
pub struct Faults(Vec<Fault>);

impl Faults {
    pub fn add(&mut self, fault: Fault) -> Result<()> {
        if fault.status.is_some_and(|status| !(200..600).contains(&status)) {
            return Err(Refusal::invalid("status must be from 200 to 599"));
        }
        fault.header_map().ok_or_else(|| Refusal::invalid("headers must be valid HTTP headers"))?;
        self.0.push(fault);
        Ok(())
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// How often each has struck, in the order in which they were added.
    pub fn strikes(&self) -> Value {
        self.0.iter().map(|fault| json!({"strikes": fault.strikes})).collect()
    }

    /// The first fault that hits this request, which uses up one of its times.
    pub fn strike(&mut self, request: &Exchange) -> Option<Fault> {
        let struck = self.0.iter_mut().find_map(|fault| fault.hits(request).then(|| fault.clone()));
        for fault in &mut self.0 {
            fault.after.take_if(|after| {
                matches(request, after.method.as_deref(), after.path.as_deref())
                    && !(after.writes_only && request.method == "GET")
                    && (struck.is_some() || !after.injected)
            });
        }
        struck
    }
}

impl Fault {
    fn hits(&mut self, request: &Exchange) -> bool {
        let left = self.times.unwrap_or(1);
        let matches = self.after.is_none()
            && matches(request, self.method.as_deref(), self.path.as_deref())
            && !(self.writes_only && request.method == "GET")
            && self.query.as_deref().is_none_or(|part| request.query.contains(part));
        if !matches || left == 0 {
            return false;
        }
        if self.skip > 0 {
            self.skip -= 1;
            return false;
        }
        let hits = self.chance.is_none_or(|chance| fastrand::f64() < chance);
        self.strikes += u64::from(hits);
        if hits && !self.forever {
            self.times = Some(left - 1);
        }
        hits
    }

    /// Whether the platform still does what the request asks.
    pub fn lets_through(&self) -> bool {
        self.after_write || !(self.drop || self.status.is_some() || self.body.is_some())
    }

    fn header_map(&self) -> Option<HeaderMap> {
        let parse = |(name, value): (&String, &String)| {
            Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
        };
        self.headers.iter().map(parse).collect()
    }

    /// The status and the body that the caller gets instead of the real ones.
    pub fn replace(&self, real_status: StatusCode, real_body: Option<Value>) -> (StatusCode, Option<Value>) {
        let error = |status| json!({"error_code": format!("injected_{status}"), "message": "an injected fault"});
        let status = self.status.and_then(|status| StatusCode::from_u16(status).ok());
        (status.unwrap_or(real_status), self.body.clone().or(self.status.map(error)).or(real_body))
    }

    pub fn deliver(&self, status: StatusCode, mut headers: HeaderMap, body: Option<Value>) -> Response {
        if self.drop {
            return (axum::Extension(DropConnection), ()).into_response();
        }
        let mut text = match body {
            Some(Value::String(text)) => text,
            json => json.map(|json| json.to_string()).unwrap_or_default(),
        };
        text.push_str(&" ".repeat(self.pad_bytes));
        headers.extend(self.header_map().unwrap_or_default());
        let body = if self.cut { first_half_only(text.into()) } else { text.into() };
        (status, headers, body).into_response()
    }
}

fn first_half_only(bytes: Bytes) -> Body {
    let failure = async {
        // Lets the first half reach the caller before the connection closes.
        tokio::time::sleep(Duration::from_millis(5)).await;
        Err(std::io::Error::other("cut on purpose"))
    };
    Body::from_stream(stream::iter([Ok(bytes.slice(..bytes.len() / 2))]).chain(stream::once(failure)))
}
