//! Puts a request and its reply back into the terms of `openapi.yaml`, for a live run under `AC_API_MAP`.

use agentcloud_api::map::{Address, Verb};
use agentcloud_api::{ApiMap, Endpoint};
use agentcloud_fake_api::Exchange;
use anyhow::Result;
use percent_encoding::percent_decode_str;
use serde_json::json;

use crate::{Json, Object, text};

pub struct Translation {
    theirs: ApiMap,
    assumed: ApiMap,
}

/// Every map lists its routes in the same order. A parent comes before an embedded list, which shares its route.
fn operations(map: &ApiMap) -> Vec<(&Endpoint, Verb)> {
    let actions = &map.actions;
    let mut operations =
        vec![(&actions.deploy, Verb::Create), (&actions.exchange, Verb::Create), (&actions.backend, Verb::Get)];
    for verb in [Verb::Get, Verb::List, Verb::Create, Verb::Update, Verb::Delete] {
        operations.extend(map.collections.values().map(|collection| (collection, verb)));
    }
    // A build call may have this route, and the assumed API has no counterpart of it.
    operations
        .retain(|(endpoint, verb)| (endpoint.table.as_str(), *verb) != ("collections.image-versions", Verb::Create));
    operations
}

/// What a route's placeholders stood for.
#[derive(Default)]
struct Ids {
    parent: String,
    own: String,
}

fn ids_in(path: &str, route: &str) -> Option<Ids> {
    let mut parts = path.split('/');
    let mut ids = Ids::default();
    for wanted in route.split('/') {
        let part = percent_decode_str(parts.next()?).decode_utf8_lossy().into_owned();
        match wanted {
            "{projectId}" => {}
            "{id}" | "{stack}" => ids.own = part,
            _ if wanted.starts_with('{') => ids.parent = part,
            _ if wanted == part => {}
            _ => return None,
        }
    }
    parts.next().is_none().then_some(ids)
}

/// An object under our names, with the parent that only its route has named.
fn with_parent(endpoint: &Endpoint, object: &Json, parent: &str) -> Option<Object> {
    let mut object = endpoint.object(object.as_object()?);
    if let Some(own) = endpoint.parent().filter(|_| !parent.is_empty()) {
        object.entry(own.field).or_insert_with(|| parent.into());
    }
    Some(object)
}

impl Translation {
    pub fn of(theirs: ApiMap) -> Result<Self> {
        Ok(Self { theirs, assumed: ApiMap::with_overrides("")? })
    }

    /// A field that is not where the map says is left untranslated, and so is reported as a difference.
    pub fn apply(&self, exchange: &mut Exchange, project: &str) {
        let pairs = operations(&self.theirs).into_iter().zip(operations(&self.assumed));
        let fitting = pairs.filter_map(|((theirs, verb), (assumed, _))| {
            let (method, route) = theirs.operation(verb);
            let ids = ids_in(&exchange.path, route).filter(|_| method == exchange.method)?;
            Some((route.matches('{').count(), theirs, assumed, verb, ids))
        });
        let Some((_, theirs, assumed, verb, ids)) = fitting.min_by_key(|(placeholders, ..)| *placeholders) else {
            return;
        };
        self.request(exchange, (theirs, assumed), verb, &ids, project);
        let Some(reply) = &exchange.reply else { return };
        let replies = &theirs.replies;
        let at = |pointer: &str| reply.pointer(pointer).cloned();
        let object = |object: &Json| with_parent(theirs, object, &ids.parent).map(Json::from);
        let translated = if exchange.status >= Some(400) {
            let parts = [("error_code", at(&replies.error_code)), ("message", at(&replies.error_message))];
            Some(parts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
        } else if verb == Verb::List {
            let items =
                at(&replies.items).and_then(|items| items.as_array()?.iter().map(object).collect::<Option<Json>>());
            let cursor = at(&replies.next_cursor).map(|it| if it.is_number() { it.to_string().into() } else { it });
            items.map(|items| json!({"items": items, "next_cursor": cursor}))
        } else {
            at(&replies.object).as_ref().and_then(object)
        };
        exchange.reply = translated.or(exchange.reply.take());
    }

    fn request(
        &self,
        exchange: &mut Exchange,
        (theirs, assumed): (&Endpoint, &Endpoint),
        verb: Verb,
        ids: &Ids,
        project: &str,
    ) {
        let given = exchange.body.as_ref().filter(|_| assumed.table != "actions.exchange");
        let mut body =
            given.and_then(|body| with_parent(theirs, body, if verb == Verb::Create { &ids.parent } else { "" }));
        // The platform sets these. They are in a body only where an update sends the whole object back.
        body.iter_mut()
            .for_each(|body| body.retain(|name, _| !["id", "created_at", "status"].contains(&name.as_str())));
        let in_body = |field: &str| body.as_ref().and_then(|body| body.get(field)).map(|id| text(id).to_owned());
        let parent = assumed.parent().and_then(|parent| in_body(parent.field)).unwrap_or_else(|| ids.parent.clone());
        let id = in_body("key").unwrap_or_else(|| ids.own.clone());
        let Ok(request) = assumed.request(verb, &Address { project, parent: &parent, id: &id }, body) else { return };
        exchange.query = match assumed.table.as_str() {
            "actions.backend" if !id.is_empty() => format!("stack={id}"),
            _ => self.query(theirs, &exchange.query),
        };
        (exchange.method, exchange.path) = (request.method.to_string(), request.route.as_str().to_owned());
        exchange.body = request.body.and_then(|body| serde_json::from_str(&body).ok());
    }

    fn query(&self, endpoint: &Endpoint, query: &str) -> String {
        let paging = &endpoint.paging;
        let of_paging = [
            ("cursor", &paging.cursor),
            ("cursor", &paging.offset),
            ("cursor", &paging.page),
            ("limit", &paging.limit),
        ];
        let filters = endpoint.filters.iter().map(|(ours, theirs)| (ours.as_str(), theirs));
        let names: Object = filters.chain(of_paging).map(|(ours, theirs)| (theirs.clone(), ours.into())).collect();
        let pair = |pair: &str| {
            let (name, value) = pair.split_once('=')?;
            let name = percent_decode_str(name).decode_utf8_lossy();
            Some(format!("{}={value}", names.get(&*name).and_then(Json::as_str).unwrap_or(&name)))
        };
        query.split('&').filter_map(pair).collect::<Vec<_>>().join("&")
    }
}
