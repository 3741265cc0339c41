//! One API request from arrival to reply: the dialect, the rate limit, faults, credentials, the route, and the log.

use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, Version, header};
use axum::response::{IntoResponse, Response};
use percent_encoding::percent_decode_str;

use crate::dialects::Dialect;
use crate::faults::Fault;
use crate::log::{Exchange, Wire};
use crate::nested::Nested;
use crate::platform::{Platform, SharedPlatform};
use crate::quirks::{self, Quirk};
use crate::refusal::{Refusal, Result};
use crate::routes::{self, Call, Reply};
use crate::store::{Store, new_id};
use crate::translation::Translator;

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
        let (response, fault) = respond(&mut platform, &mut exchange, &headers);
        let log_limit_mb = platform.settings.log_limit_mb;
        platform.log.add(&exchange, log_limit_mb);
        let delay_ms = platform.settings.latency_ms.saturating_add(fault.map_or(0, |fault| fault.delay_ms));
        (response, delay_ms, platform.release.clone().notified_owned())
    };
    if delay_ms > 0 {
        let _ = tokio::time::timeout(Duration::from_millis(delay_ms), released).await;
    }
    response
}

/// Fills in the log's entry on the way.
fn respond(platform: &mut Platform, exchange: &mut Exchange, headers: &HeaderMap) -> (Response, Option<Fault>) {
    let dialect = platform.settings.dialect;
    exchange.wire = (dialect != Dialect::Assumed).then(|| Wire::of_request(exchange));
    let mut translator = dialect.grammar().map(Translator::new);
    let mut nested = (dialect == Dialect::Nested).then(Nested::default);
    let understood = nested.as_mut().map_or(Ok(()), |it| it.request(platform, exchange, headers));
    let Platform { bucket, settings, faults, .. } = platform;
    exchange.request_id = settings.request_ids.then(|| new_id("req"));
    let understood = translator.as_mut().map_or(understood, |it| it.request(&settings.path_prefix, exchange));
    let (admitted, fault, mut reply_headers) = match bucket.take(settings) {
        Ok(()) => (understood, faults.strike(exchange), HeaderMap::new()),
        Err(headers) => (Err(Refusal::rate_limited()), None, headers),
    };

    let in_force = &platform.settings.quirks;
    let as_sent = (!in_force.is_empty()).then(|| quirks::in_assumed_terms(exchange, in_force));
    each_quirk(platform, exchange, Quirk::bend_request);
    let (mut status, mut reply) = if fault.as_ref().is_none_or(Fault::lets_through) {
        let performed = perform(platform, exchange, headers, admitted);
        let reply = performed.unwrap_or_else(|refusal| (refusal.status, Some(refusal.body())));
        nested.iter_mut().for_each(|nested| nested.finish(platform, &reply));
        reply
    } else {
        (StatusCode::OK, None)
    };
    if let Some(as_sent) = as_sent {
        (exchange.query, exchange.body) = as_sent;
    }
    exchange.reply.clone_from(&reply);
    if let Some(reply) = &mut reply {
        each_quirk(platform, exchange, |quirk, exchange, store| quirk.bend_reply(exchange, store, &mut status, reply));
    }
    if let Some(fault) = &fault {
        (status, reply) = fault.replace(status, reply);
    }
    exchange.injected = fault.is_some();
    exchange.status = (!fault.as_ref().is_some_and(|fault| fault.drop)).then_some(status.as_u16());
    if let Some(wire) = &mut exchange.wire {
        reply = reply.map(|reply| match (&translator, &nested) {
            (Some(translator), _) => translator.reply(status, reply, exchange.request_id.as_deref()),
            (_, Some(nested)) => nested.reply(&mut status, &mut reply_headers, reply),
            (None, None) => reply,
        });
        wire.method.take_if(|method| *method == exchange.method);
        wire.reply = exchange.status.and(reply.clone());
    }

    let id_header = translator.as_ref().map_or(Some("x-request-id"), Translator::request_id_header);
    if let (Some(name), Some(Ok(id))) = (id_header, exchange.request_id.as_deref().map(str::parse)) {
        reply_headers.insert(name, id);
    }
    let response = match (&fault, reply) {
        (Some(fault), reply) => fault.deliver(status, reply_headers, reply),
        (None, Some(reply)) => (status, reply_headers, Json(reply)).into_response(),
        (None, None) => (status, reply_headers).into_response(),
    };
    (response, fault)
}

fn each_quirk(platform: &mut Platform, exchange: &mut Exchange, mut bend: impl FnMut(&Quirk, &mut Exchange, &Store)) {
    if let Some(store) = quirks::project_of(exchange).and_then(|project| platform.projects.get(&project).ok()) {
        platform.settings.quirks.iter().for_each(|quirk| bend(quirk, exchange, store));
    }
}

/// A request that was not admitted is refused only once the log knows who sent it.
fn perform(
    platform: &mut Platform,
    exchange: &mut Exchange,
    headers: &HeaderMap,
    admitted: Result<()>,
) -> Result<Reply> {
    exchange.path =
        exchange.path.strip_prefix(&platform.settings.path_prefix).ok_or_else(Refusal::no_route)?.to_owned();
    let decoded: Vec<_> =
        exchange.path.split('/').skip(1).map(|part| percent_decode_str(part).decode_utf8_lossy()).collect();
    let segments: Vec<&str> = decoded.iter().map(AsRef::as_ref).collect();
    exchange.identity = Some(platform.credentials.identify(headers, segments == routes::EXCHANGE)?);
    admitted?;
    let query = serde_urlencoded::from_str(&exchange.query).map_err(|error| Refusal::invalid(error.to_string()))?;
    routes::answer(platform, &segments, Call { method: &exchange.method, query, body: exchange.body.clone() })
}
