//! Puts a request and its reply back into the terms of `openapi.yaml`, for a live run under `AC_API_MAP`.

use agentcloud_api::{ApiMap, Endpoint};
use agentcloud_fake_api::Exchange;
use anyhow::Result;
use serde_json::json;

use crate::{Json, Object};

pub struct Translation {
    theirs: ApiMap,
    assumed: ApiMap,
}

/// With whether each is a collection. Two maps give theirs in the same order.
fn endpoints(map: &ApiMap) -> impl Iterator<Item = (&Endpoint, bool)> {
    let actions = [&map.actions.deploy, &map.actions.exchange, &map.actions.backend].map(|action| (action, false));
    actions.into_iter().chain(map.collections.values().map(|collection| (collection, true)))
}

/// If `path` fits the route `from`: the same in `to`, and the rest of the path.
fn reroute<'a>(path: &'a str, from: &str, to: &str, project: &str) -> Option<(String, Vec<&'a str>)> {
    let (mut parts, mut route) = (path.split('/'), to.to_owned());
    for wanted in from.split('/') {
        match parts.next()? {
            id if wanted.starts_with('{') => route = route.replace(wanted, id),
            part if part == wanted => {}
            _ => return None,
        }
    }
    // A route below a parent need not name the project.
    Some((route.replace("{projectId}", project), parts.collect()))
}

impl Translation {
    pub fn of(theirs: ApiMap) -> Result<Self> {
        Ok(Self { theirs, assumed: ApiMap::with_overrides("")? })
    }

    /// What is not where the map says stays as it came, and so shows as a difference.
    pub fn apply(&self, exchange: &mut Exchange, project: &str) {
        let fitting = endpoints(&self.theirs).zip(endpoints(&self.assumed)).filter_map(
            |((theirs, has_objects), (assumed, _))| {
                let (route, rest) = reroute(&exchange.path, &theirs.route, &assumed.route, project)?;
                let path = [&[route.as_str()], &rest[..]].concat().join("/");
                (rest.len() <= has_objects.into()).then_some((rest.len(), path, theirs, has_objects))
            },
        );
        let Some((ids, path, endpoint, has_objects)) = fitting.min_by_key(|(ids, ..)| *ids) else { return };
        exchange.path = path;
        exchange.query = self.query(endpoint, &exchange.query);
        if let Some(Json::Object(body)) = &mut exchange.body {
            *body = endpoint.object(body);
        }
        let Some(reply) = &exchange.reply else { return };
        let (replies, at) = (&endpoint.replies, |pointer: &str| reply.pointer(pointer).cloned());
        let object = |object: &Json| object.as_object().map(|object| Json::from(endpoint.object(object)));
        let translated = if exchange.status >= Some(400) {
            let parts = [("error_code", at(&replies.error_code)), ("message", at(&replies.error_message))];
            Some(parts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
        } else if has_objects && ids == 0 && exchange.method == "GET" {
            let items =
                at(&replies.items).and_then(|items| items.as_array()?.iter().map(object).collect::<Option<Json>>());
            items.map(|items| json!({"items": items, "next_cursor": at(&replies.next_cursor)}))
        } else {
            at(&replies.object).as_ref().and_then(object)
        };
        exchange.reply = translated.or(exchange.reply.take());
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
            let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
            Some(format!("{}={value}", names.get(&*name).and_then(Json::as_str).unwrap_or(&name)))
        };
        query.split('&').filter_map(pair).collect::<Vec<_>>().join("&")
    }
}
