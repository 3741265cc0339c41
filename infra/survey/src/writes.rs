//! Lists the write routes that no read could confirm. A wrong one shows up only when the provider sends that write.

use std::collections::BTreeSet;

use agentcloud_api::map::{ApiMap, Endpoint, Verb};
use serde::Serialize;

use crate::expected::COLLECTIONS;

#[derive(Debug, Serialize)]
pub struct UncheckedWrite {
    pub method: String,
    pub route: String,
    /// The entry of the map that would correct the route, such as `[collections.rules] delete.route`.
    pub entry: String,
}

pub fn unchecked(map: &ApiMap, routes_read: &BTreeSet<String>) -> Vec<UncheckedWrite> {
    let write = |endpoint: &Endpoint, verb: Verb, key: String| {
        let (method, route) = endpoint.operation(verb);
        UncheckedWrite { method: method.into(), route: route.into(), entry: format!("[{}] {key}", endpoint.table) }
    };
    let mut writes = Vec::new();
    for expected in COLLECTIONS.iter() {
        let Ok(endpoint) = map.collection(expected.name) else { continue };
        writes.extend(expected.writes.iter().map(|verb| write(endpoint, *verb, format!("{}.route", verb.name()))));
    }
    writes.retain(|write| !routes_read.contains(&write.route));
    let actions = [&map.actions.deploy, &map.actions.build].into_iter().filter(|action| !action.route.is_empty());
    writes.extend(actions.map(|action| write(action, Verb::Create, "route".into())));
    writes
}
