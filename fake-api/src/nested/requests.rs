//! Puts a request of the dialect `nested` into the assumed API's terms.

use axum::http::{HeaderMap, StatusCode, header};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::routes::{Action, PREFIX, ROUTES, Route};
use super::{Nested, fields, paging};
use crate::images;
use crate::kinds::Kind;
use crate::log::Exchange;
use crate::platform::Platform;
use crate::refusal::{Refusal, Result};
use crate::routes::EXCHANGE;
use crate::store::{Object, Store};

const VERSION: (&str, &str) = ("x-api-version", "2026-01");
const NOT_IN_A_KEY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_');

impl Nested {
    /// Rewrites the method, the path, the query and the body.
    pub fn request(&mut self, platform: &mut Platform, exchange: &mut Exchange, headers: &HeaderMap) -> Result<()> {
        if headers.get(VERSION.0).is_none_or(|version| version != VERSION.1) {
            let message = format!("the header {} must be {}", VERSION.0, VERSION.1);
            return Err(Refusal::new(StatusCode::BAD_REQUEST, "api_version_required", message));
        }
        self.wire_path.clone_from(&exchange.path);
        self.wire_query =
            serde_urlencoded::from_str(&exchange.query).map_err(|error| Refusal::invalid(error.to_string()))?;
        let wire_path = self.wire_path.clone();
        let prefix = &platform.settings.path_prefix;
        let path = wire_path.strip_prefix(prefix).ok_or_else(Refusal::no_route)?;
        if path.split('/').skip(1).eq(EXCHANGE) {
            return take_bootstrap_token(exchange, headers);
        }
        let (project, below) =
            path.strip_prefix(PREFIX).and_then(|it| it.split_once('/')).ok_or_else(Refusal::no_route)?;
        let base = format!("{prefix}/v1/projects/{project}");
        if let ["infra", "stacks", stack, "backend"] = below.split('/').collect::<Vec<_>>()[..] {
            (exchange.path, exchange.query) = (format!("{base}/infra/backend"), format!("stack={stack}"));
            return Ok(());
        }

        let (route, (parent, id)) = route_of(&exchange.method, below)?;
        (self.route, self.project, self.parent) = (Some(route), project.into(), parent.into());
        let body = exchange.body.as_ref().and_then(Value::as_object).cloned().unwrap_or_default();
        let mut body = fields::assumed(route.collection, body)?;
        let (method, below) = assumed_route(route, parent, id, &mut body)?;
        let query = self.query(route, platform.settings.page_size.get())?;
        let store = platform.projects.get(project);
        exchange.body = match route.action {
            Action::List(_) | Action::Get | Action::Delete => None,
            Action::Replace => Some(fields::replacement(Kind::of(route.collection), body)?.into()),
            // The assumed API builds an image whenever it is written.
            Action::Build => {
                let image = store.as_ref().ok().and_then(|store| store.get("images", parent));
                Some(image.map_or_else(|| body.into(), images::source))
            }
            Action::Create | Action::Change | Action::Deploy => Some(body.into()),
        };
        (exchange.method, exchange.path, exchange.query) = (method.into(), format!("{base}/{below}"), query);
        ensure_addressed_well(store?, route, parent, id, exchange)
    }

    fn query(&self, route: &Route, page_size: usize) -> Result<String> {
        let parent = route.parent().map(|(_, field)| field);
        let is_no_filter = |name: &&String| fields::is_moved(route.collection, name) || Some(*name) == parent.as_ref();
        if let Some(name) = self.wire_query.iter().map(|(name, _)| name).find(is_no_filter) {
            return Err(Refusal::invalid(format!("there is no filter {name}")));
        }
        let mut query = self.wire_query.clone();
        if let Action::List(paging) = route.action {
            query = paging::assumed_query(paging, &query, page_size)?;
            query.extend(parent.map(|field| (field, self.parent.clone())));
        }
        serde_urlencoded::to_string(query).map_err(|error| Refusal::invalid(error.to_string()))
    }
}

/// The exchange wants the token in its body as well.
fn take_bootstrap_token(exchange: &mut Exchange, headers: &HeaderMap) -> Result<()> {
    let bearer = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    match exchange.body.take().is_some_and(|body| bearer.is_some() && body["bootstrap_token"].as_str() == bearer) {
        true => Ok(()),
        false => Err(Refusal::invalid("bootstrap_token is required")),
    }
}

fn route_of<'p>(method: &str, path: &'p str) -> Result<(&'static Route, (&'p str, &'p str))> {
    let at_path: Vec<_> = ROUTES.iter().filter_map(|route| Some((route, route.ids_in(path)?))).collect();
    match at_path.iter().find(|(route, _)| route.method == method) {
        Some(found) => Ok(*found),
        None if at_path.is_empty() => Err(Refusal::no_route()),
        None => Err(Refusal::no_method()),
    }
}

/// The method and the path below the project. What only one of the two APIs has in its path moves to or from the `body`.
fn assumed_route(route: &Route, parent: &str, id: &str, body: &mut Object) -> Result<(&'static str, String)> {
    let all = if route.collection == "rules" { format!("roles/{parent}/rules") } else { route.collection.to_owned() };
    Ok(match (route.action, route.collection) {
        (Action::Create, "secrets") => {
            let key = body.remove("key").and_then(|key| Some(key.as_str()?.to_owned()));
            let key = key.ok_or_else(|| Refusal::invalid("key is required"))?;
            ("PUT", format!("{all}/{}", utf8_percent_encode(&key, NOT_IN_A_KEY)))
        }
        (Action::Create, "role-bindings") => {
            if body.insert("role_id".into(), parent.into()).is_some() {
                return Err(Refusal::invalid("there is no field role_id"));
            }
            ("POST", all)
        }
        (Action::Change, "secrets") => ("PUT", format!("{all}/{id}")),
        (Action::List(_), _) => ("GET", all),
        (Action::Create, _) => ("POST", all),
        (Action::Get, _) => ("GET", format!("{all}/{id}")),
        (Action::Change | Action::Replace, _) => ("PATCH", format!("{all}/{id}")),
        (Action::Delete, _) => ("DELETE", format!("{all}/{id}")),
        (Action::Deploy, _) => ("POST", format!("services/{parent}/deploy")),
        (Action::Build, _) => ("PATCH", format!("images/{parent}")),
    })
}

/// The refusals that the assumed routes have no cause for.
fn ensure_addressed_well(store: &Store, route: &Route, parent: &str, id: &str, exchange: &Exchange) -> Result<()> {
    if let Some((parents, field)) = route.parent() {
        match route.action {
            Action::List(_) => _ = store.read(parents, parent)?,
            _ => _ = store.find(parents, parent)?,
        }
        if store.get(route.collection, id).is_some_and(|found| found.text(&field) != parent) {
            return Err(Refusal::missing(route.collection, id));
        }
    }
    let key = exchange.path.rsplit('/').next().unwrap_or_default();
    let key = percent_encoding::percent_decode_str(key).decode_utf8_lossy();
    match (route.collection, route.action) {
        ("secrets", Action::Create) if store.get("secrets", &key).is_some() => {
            Err(Refusal::conflict("already_exists", format!("there is a secret {key}")))
        }
        ("secrets", Action::Change) => store.find("secrets", &key).map(drop),
        _ => Ok(()),
    }
}
