//! `schema/api-map.toml` and `schema/openapi.yaml` say the same.

use std::collections::BTreeSet;

use crate::described::{DOCUMENT, keys, parameters, resolved, schema_of};
use agentcloud_api::{ApiMap, Endpoint};
use serde_json::Value;

/// The provider has no use for these.
const UNUSED: [&str; 3] = ["engine", "endpoint", "size_class"];
const GENERAL: [&str; 4] = ["id", "created_at", "status", "failure_reason"];

fn map() -> ApiMap {
    ApiMap::with_overrides("").unwrap()
}

fn path(route: &str) -> &'static Value {
    &DOCUMENT["paths"][route.replace("{serviceId}", "{id}")]
}

fn schema_at(schema: &'static Value, pointer: &str) -> &'static Value {
    pointer.split('/').skip(1).fold(schema, |schema, name| resolved(&schema["properties"][name]))
}

/// The fields of all bodies and replies at these routes, looked for where the map says that they are.
fn described_fields(endpoint: &Endpoint, routes: &[&str], is_collection: bool) -> BTreeSet<String> {
    let mut fields = BTreeSet::new();
    for route in routes {
        for (method, operation) in path(route).as_object().into_iter().flatten() {
            fields.extend(keys(&schema_of(&operation["requestBody"])["properties"]));
            let replies = ["200", "201", "202"].map(|status| schema_of(&operation["responses"][status]));
            for reply in replies.into_iter().filter(|reply| !reply.is_null()) {
                let object = if is_collection && method == "get" && *route == endpoint.route {
                    assert_eq!(schema_at(reply, &endpoint.replies.next_cursor)["type"][0], "string", "{route}");
                    resolved(&schema_at(reply, &endpoint.replies.items)["items"])
                } else {
                    schema_at(reply, &endpoint.replies.object)
                };
                assert_eq!(object["type"], "object", "{method} {route}");
                fields.extend(keys(&object["properties"]));
            }
        }
    }
    fields
}

#[test]
fn they_have_the_same_routes() {
    let ApiMap { collections, actions, .. } = map();
    let endpoints = collections.into_values().chain([actions.deploy, actions.exchange, actions.backend]);
    let mapped: BTreeSet<_> = endpoints.map(|endpoint| endpoint.route.replace("{serviceId}", "{id}")).collect();
    let described = keys(&DOCUMENT["paths"]).into_iter().map(|route| route.trim_end_matches("/{id}").to_owned());
    assert_eq!(mapped, described.collect());
}

#[test]
fn they_have_the_same_fields_in_the_same_places() {
    let map = map();
    let mut general = BTreeSet::new();
    for (name, endpoint) in &map.collections {
        let mut described = described_fields(endpoint, &[&endpoint.route, &format!("{}/{{id}}", endpoint.route)], true);
        described.retain(|field| !UNUSED.contains(&field.as_str()));
        general.extend(GENERAL.into_iter().filter(|field| described.contains(&endpoint.fields[*field])));
        let mapped =
            endpoint.fields.iter().filter(|(ours, it)| !GENERAL.contains(&ours.as_str()) || described.contains(*it));
        assert_eq!(mapped.map(|(_, theirs)| theirs.clone()).collect::<BTreeSet<_>>(), described, "{name}");
    }
    assert_eq!(general, GENERAL.into());
    for action in [&map.actions.deploy, &map.actions.exchange, &map.actions.backend] {
        assert_eq!(described_fields(action, &[&action.route], false), action.fields.values().cloned().collect());
    }
}

#[test]
fn they_have_the_same_parameters() {
    let map = map();
    for (name, endpoint) in &map.collections {
        let mut described = parameters(&path(&endpoint.route)["get"]);
        assert!(described.remove(&map.paging.cursor) && described.remove(&map.paging.limit), "{name}");
        // Any field may serve as a filter, so only the other filters have to be described.
        let is_used =
            |(ours, theirs): &(&String, &String)| described.contains(*theirs) || !endpoint.fields.contains_key(*ours);
        let mapped: BTreeSet<_> = endpoint.filters.iter().filter(is_used).map(|(_, theirs)| theirs.clone()).collect();
        assert_eq!(mapped, described, "{name}");
    }
    let backend = &map.actions.backend;
    assert_eq!(parameters(&path(&backend.route)["get"]), backend.filters.values().cloned().collect());
    assert_eq!(DOCUMENT["components"]["parameters"]["limit"]["schema"]["maximum"], map.paging.page_size);
    assert_eq!(map.paging.offset, "");
}

#[test]
fn they_have_the_same_error() {
    let replies = map().actions.backend.replies;
    let described = keys(&DOCUMENT["components"]["schemas"]["Error"]["properties"]);
    let pointers: BTreeSet<_> = described.iter().map(|name| format!("/{name}")).collect();
    assert_eq!(pointers, [replies.error_code, replies.error_message].into());
}
