//! The routes of `schema/openapi.yaml`.

use std::collections::BTreeMap;
use std::time::Duration;

use axum::http::StatusCode;
use serde_json::{Value, json};

use crate::agenda::Position;
use crate::kinds::Kind;
use crate::objects::{self, Deletion};
use crate::platform::Platform;
use crate::refusal::{Refusal, Result};
use crate::settings::{EmptyReplies, Settings};
use crate::store::{Object, Store, object};
use crate::{listing, respelling, timeline, views};

pub const EXCHANGE: [&str; 3] = ["v1", "runtime-auth", "exchange"];

pub type Reply = (StatusCode, Option<Value>);

pub struct Call<'a> {
    pub method: &'a str,
    pub query: BTreeMap<String, String>,
    pub body: Option<Value>,
}

impl Call<'_> {
    fn object(&mut self) -> Result<Object> {
        match self.body.take() {
            Some(Value::Object(object)) => Ok(object),
            _ => Err(Refusal::invalid("the body must be a JSON object")),
        }
    }
}

pub fn answer(platform: &mut Platform, segments: &[&str], mut call: Call) -> Result<Reply> {
    let Platform { projects, credentials, settings, .. } = platform;
    if segments == EXCHANGE && call.method == "POST" {
        let token = credentials.issue(Duration::from_secs(settings.token_seconds));
        let mut reply = object(json!({"access_token": token, "expires_in": settings.token_seconds}));
        respelling::whole_numbers(settings, &mut reply);
        return Ok((StatusCode::OK, Some(reply.into())));
    }
    let ["v1", "projects", project, route @ ..] = segments else { return Err(Refusal::no_route()) };
    let store = projects.get(project)?;
    match (call.method, route) {
        ("GET", ["infra", "backend"]) if call.query.contains_key("stack") => {
            Ok((StatusCode::OK, Some(json!({"url": settings.backend_url}))))
        }
        ("GET", ["infra", "backend"]) => Err(Refusal::invalid("stack is required")),
        ("POST", ["services", id, "deploy"]) => {
            let body = call.object()?;
            let deployment = objects::deploy(store, settings, store.find("services", id)?.position, body)?;
            Ok(written(store, settings, call.method, StatusCode::ACCEPTED, deployment))
        }
        (_, ["roles", role, "rules", rest @ ..]) => on_rules(store, settings, role, rest, call),
        (_, [collection, rest @ ..]) if *collection != "rules" => {
            on_collection(store, settings, Kind::find(collection).ok_or_else(Refusal::no_route)?, rest, call)
        }
        _ => Err(Refusal::no_route()),
    }
}

fn on_rules(store: &mut Store, settings: &Settings, role: &str, rest: &[&str], mut call: Call) -> Result<Reply> {
    let lag = &store.find("roles", role)?.lag;
    match call.method {
        "GET" if lag.hidden => return Err(Refusal::missing("roles", role)),
        "POST" if lag.deleting => return Err(Refusal::busy(role)),
        _ => {}
    }
    if rest.first().and_then(|id| store.get("rules", id)).is_some_and(|rule| rule.text("role_id") != role) {
        return Err(Refusal::not_found("the role has no such rule"));
    }
    call.query.insert("role_id".into(), role.into());
    if let Some(Value::Object(body)) = &mut call.body {
        body.insert("role_id".into(), role.into());
    }
    on_collection(store, settings, Kind::of("rules"), rest, call)
}

fn on_collection(
    store: &mut Store,
    settings: &Settings,
    kind: &'static Kind,
    rest: &[&str],
    mut call: Call,
) -> Result<Reply> {
    let (status, position) = match (call.method, rest) {
        ("GET", []) => return Ok((StatusCode::OK, Some(listing::page(store, settings, kind, call.query)?))),
        (_, [_, _, ..]) => return Err(Refusal::no_route()),
        (method, _) if !kind.methods.contains(&method) => return Err(Refusal::no_method()),
        ("GET", [id]) => {
            return Ok((StatusCode::OK, Some(views::present(store, settings, kind, store.read(kind.collection, id)?))));
        }
        ("POST", []) => (StatusCode::CREATED, objects::create(store, settings, kind, call.object()?)?),
        ("PUT", [key]) if store.get(kind.collection, key).is_none() => {
            let mut body = call.object()?;
            body.insert("key".into(), (*key).into());
            (StatusCode::OK, objects::create(store, settings, kind, body)?)
        }
        ("PUT" | "PATCH", [id]) => {
            let body = call.object()?;
            let position = store.find(kind.collection, id)?.position;
            objects::update(store, settings, position, body)?;
            (StatusCode::OK, position)
        }
        ("DELETE", [id]) => {
            return Ok(match objects::delete(store, settings, store.find(kind.collection, id)?.position)? {
                Deletion::Done => (StatusCode::NO_CONTENT, None),
                Deletion::Accepted => (StatusCode::ACCEPTED, None),
            });
        }
        _ => return Err(Refusal::no_method()),
    };
    // Work that takes no time is done before the reply.
    timeline::catch_up(store);
    Ok(written(store, settings, call.method, status, position))
}

fn written(store: &Store, settings: &Settings, method: &str, status: StatusCode, position: Position) -> Reply {
    match (settings.empty_replies, method, store.at(position)) {
        (EmptyReplies::Writes, ..) | (EmptyReplies::Updates, "PATCH" | "PUT", _) => (StatusCode::NO_CONTENT, None),
        (.., Some(entry)) => (status, Some(views::present(store, settings, entry.kind, &entry.object))),
        // It went with its parent, whose deletion has just come due.
        (.., None) => (StatusCode::NO_CONTENT, None),
    }
}
