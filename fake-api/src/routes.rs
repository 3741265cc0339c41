//! The routes of `schema/openapi.yaml`.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use serde_json::{Value, json};

use crate::deployments::{self, Rollout};
use crate::kinds::Kind;
use crate::objects;
use crate::platform::Platform;
use crate::refusal::{Refusal, Result};
use crate::settings::{RegistryRefs, Settings};
use crate::store::{Object, Store, text};

pub const EXCHANGE: [&str; 3] = ["v1", "runtime-auth", "exchange"];
const PAGE_LIMIT: usize = 100;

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
    let Platform { projects, credentials, settings, rollouts, .. } = platform;
    if segments == EXCHANGE && call.method == "POST" {
        let token = credentials.issue(Duration::from_secs(settings.token_seconds));
        return Ok((StatusCode::OK, Some(json!({"access_token": token, "expires_in": settings.token_seconds}))));
    }
    let ["v1", "projects", project, route @ ..] = segments else { return Err(Refusal::no_route()) };
    let store = projects.get(project)?;
    store.read_lag = Duration::from_millis(settings.read_lag_ms);
    match (call.method, route) {
        ("GET", ["infra", "backend"]) if call.query.contains_key("stack") => {
            Ok((StatusCode::OK, Some(json!({"url": settings.backend_url}))))
        }
        ("GET", ["infra", "backend"]) => Err(Refusal::invalid("stack is required")),
        ("POST", ["services", id, "deploy"]) => {
            let deployment = deployments::start(store, id, call.object()?)?;
            rollouts.push(Rollout {
                project: (*project).to_owned(),
                deployment: text(&deployment, "id").to_owned(),
                started: Instant::now(),
                takes: Duration::from_millis(settings.deploy_ms),
                outcome: settings.deploy_outcome,
            });
            Ok((StatusCode::ACCEPTED, Some(present(store, settings, Kind::of("service-deployments"), deployment))))
        }
        (_, ["roles", role, "rules", rest @ ..]) => {
            objects::find(store, Kind::of("roles"), role)?;
            if call.method == "GET" && !store.shows(role) {
                return Err(objects::missing(Kind::of("roles"), role));
            }
            if rest.first().and_then(|id| store.get("rules", id)).is_some_and(|rule| text(rule, "role_id") != *role) {
                return Err(Refusal::not_found("the role has no such rule"));
            }
            call.query.insert("role_id".into(), (*role).into());
            if let Some(Value::Object(body)) = &mut call.body {
                body.insert("role_id".into(), (*role).into());
            }
            on_collection(store, settings, Kind::of("rules"), rest, call)
        }
        (_, [collection, rest @ ..]) if *collection != "rules" => {
            on_collection(store, settings, Kind::find(collection).ok_or_else(Refusal::no_route)?, rest, call)
        }
        _ => Err(Refusal::no_route()),
    }
}

fn on_collection(
    store: &mut Store,
    settings: &Settings,
    kind: &'static Kind,
    rest: &[&str],
    mut call: Call,
) -> Result<Reply> {
    let not_allowed =
        Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", "the route has no such method");
    let (status, object) = match (call.method, rest) {
        ("GET", []) => return Ok((StatusCode::OK, Some(page(store, settings, kind, call.query)?))),
        (_, [_, _, ..]) => return Err(Refusal::no_route()),
        (method, _) if !kind.methods.contains(&method) => return Err(not_allowed),
        ("POST", []) => (StatusCode::CREATED, objects::create(store, kind, call.object()?)?),
        ("GET", [id]) if !store.shows(id) => return Err(objects::missing(kind, id)),
        ("GET", [id]) => (StatusCode::OK, objects::find(store, kind, id)?.clone()),
        ("PUT", [key]) if store.get(kind.collection, key).is_none() => {
            let mut body = call.object()?;
            body.insert("key".into(), (*key).into());
            (StatusCode::OK, objects::create(store, kind, body)?)
        }
        ("PUT" | "PATCH", [id]) => (StatusCode::OK, objects::update(store, kind, id, call.object()?)?),
        ("DELETE", [id]) => return objects::delete(store, kind, id).map(|()| (StatusCode::NO_CONTENT, None)),
        _ => return Err(not_allowed),
    };
    Ok((status, Some(present(store, settings, kind, object))))
}

fn page(store: &Store, settings: &Settings, kind: &Kind, mut query: BTreeMap<String, String>) -> Result<Value> {
    let limit = query.remove("limit").map_or(Ok(PAGE_LIMIT), |limit| limit.parse::<usize>());
    let limit = limit.ok().filter(|limit| (1..=PAGE_LIMIT).contains(limit));
    let limit = limit.ok_or_else(|| Refusal::invalid("limit must be from 1 to 100"))?.min(settings.page_size.get());
    let cursor = query.remove("cursor").map_or(Ok(u64::MAX), |cursor| u64::from_str_radix(&cursor, 16));
    let cursor = cursor.map_err(|_| Refusal::invalid("cursor is not one that this API gave out"))?;
    let is_filter = |name: &str| kind.unique.contains(&name) || kind.filters.contains(&name);
    if let Some(name) = query.keys().find(|name| !is_filter(name)) {
        return Err(Refusal::invalid(format!("{} have no filter {name}", kind.collection)));
    }
    if kind.collection == "logs" && !(query.contains_key("resource_type") && query.contains_key("resource_id")) {
        return Err(Refusal::invalid("resource_type and resource_id are required"));
    }
    if settings.ignore_filters {
        query.retain(|name, _| kind.collection == "rules" && name == "role_id");
    }
    let since = query.remove("since").map(|since| since.parse::<jiff::Timestamp>()).transpose();
    let since = since.map_err(|_| Refusal::invalid("since must be an RFC 3339 time"))?;

    let mut matching =
        store.candidates(kind.collection, query.get("name").map(String::as_str), cursor).filter(|(_, object)| {
            store.shows(text(object, "id"))
                && query.iter().all(|(field, value)| text(object, field) == value)
                && since
                    .is_none_or(|since| text(object, "timestamp").parse().is_ok_and(|at: jiff::Timestamp| at >= since))
        });
    let found: Vec<_> = matching.by_ref().take(limit).collect();
    let next_cursor = matching.next().and(found.last()).map(|(position, _)| format!("{position:x}"));
    let items: Vec<_> = found.into_iter().map(|(_, object)| present(store, settings, kind, object.clone())).collect();
    Ok(json!({"items": items, "next_cursor": next_cursor}))
}

/// An object as callers see it.
fn present(store: &Store, settings: &Settings, kind: &Kind, mut object: Object) -> Value {
    for field in kind.fields.iter().filter(|field| field.write_only) {
        object.remove(field.name);
    }
    if kind.collection == "images" {
        object.insert("latest_version_id".into(), objects::latest_version(store, text(&object, "id")));
        let reference = text(&object, "registry_ref").to_owned();
        match settings.registry_refs {
            RegistryRefs::Omit => drop(object.remove("registry_ref")),
            RegistryRefs::Pin if !reference.is_empty() && !reference.contains('@') => {
                object.insert("registry_ref".into(), format!("{reference}@sha256:{}", "ab".repeat(32)).into());
            }
            _ => {}
        }
    }
    let renamed = |(name, value)| (settings.rename_fields.get(&name).cloned().unwrap_or(name), value);
    Value::Object(object.into_iter().map(renamed).collect())
}
