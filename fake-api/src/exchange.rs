//! One API request from arrival to reply: faults, credentials, the route, and the log.

use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, Version, header};
use axum::response::{IntoResponse, Response};
use percent_encoding::percent_decode_str;

use crate::faults::Fault;
use crate::log::Exchange;
use crate::platform::{Platform, SharedPlatform};
use crate::refusal::{Refusal, Result};
use crate::routes::{self, Call, Reply};

pub async fn serve(
    State(platform): State<SharedPlatform>,
    method: Method,
    uri: Uri,
    version: Version,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let value_of = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned();
    let mut exchange = Exchange {
        method: method.to_string(),
        path: uri.path().to_owned(),
        query: uri.query().unwrap_or_default().to_owned(),
        version: format!("{version:?}"),
        host: uri.authority().map_or_else(|| value_of(header::HOST), ToString::to_string),
        user_agent: value_of(header::USER_AGENT),
        body: serde_json::from_slice(&body).ok(),
        ..Exchange::default()
    };
    let (response, delay_ms, released) = {
        let mut platform = platform.lock();
        let fault = platform.faults.strike(&exchange);
        let (status, reply) = if fault.as_ref().is_none_or(Fault::lets_through) {
            perform(&mut platform, &mut exchange, &headers)
                .unwrap_or_else(|refusal| (refusal.status, Some(refusal.body())))
        } else {
            (StatusCode::OK, None)
        };
        exchange.status = fault.as_ref().map_or(Some(status), |fault| fault.status(status)).map(u16::from);
        exchange.reply.clone_from(&reply);
        exchange.injected = fault.is_some();
        platform.log.push(exchange);
        let response = match (&fault, reply) {
            (Some(fault), reply) => fault.distort(status, reply),
            (None, Some(reply)) => (status, Json(reply)).into_response(),
            (None, None) => status.into_response(),
        };
        let delay_ms = platform.settings.latency_ms.saturating_add(fault.map_or(0, |fault| fault.delay_ms));
        (response, delay_ms, platform.release.clone().notified_owned())
    };
    if delay_ms > 0 {
        let _ = tokio::time::timeout(Duration::from_millis(delay_ms), released).await;
    }
    response
}

fn perform(platform: &mut Platform, exchange: &mut Exchange, headers: &HeaderMap) -> Result<Reply> {
    exchange.path =
        exchange.path.strip_prefix(&platform.settings.path_prefix).ok_or_else(Refusal::no_route)?.to_owned();
    let decoded: Vec<_> =
        exchange.path.split('/').skip(1).map(|part| percent_decode_str(part).decode_utf8_lossy()).collect();
    let segments: Vec<&str> = decoded.iter().map(AsRef::as_ref).collect();
    exchange.identity = Some(platform.credentials.identify(headers, segments == routes::EXCHANGE)?);
    let query = serde_urlencoded::from_str(&exchange.query).map_err(|error| Refusal::invalid(error.to_string()))?;
    routes::answer(platform, &segments, Call { method: &exchange.method, query, body: exchange.body.clone() })
}
