//! Fills in the entries that a collection or action leaves out from the map's general ones.

use serde_json::{Value, json};

use super::layout::ends_at_parent;

/// Merges `given` into `entries`, table by table. Values in `given` win.
pub fn overlay(entries: &mut Value, given: &Value) {
    match given {
        Value::Null => {}
        Value::Object(table) => {
            if !entries.is_object() {
                *entries = json!({});
            }
            table.iter().for_each(|(key, value)| overlay(&mut entries[key], value));
        }
        value => *entries = value.clone(),
    }
}

pub fn complete(entries: &mut Value) {
    let general = entries.clone();
    for collection in members(&mut entries["collections"]) {
        for table in ["replies", "fields", "paging"] {
            fill(&mut collection[table], &general[table]);
        }
        // A filter defaults to its field's name. A nested field gets none, as its filter's name cannot be guessed and
        // lists work without one. Nor does a list that is embedded in its parent take filters.
        let is_inside_parent = collection["list"]["route"].as_str().is_some_and(ends_at_parent);
        let as_filter = |name: &Value| {
            if is_inside_parent || name.as_str().is_some_and(|name| name.starts_with('/')) {
                json!("")
            } else {
                name.clone()
            }
        };
        let fields = collection["fields"].as_object().into_iter().flatten();
        let filters = fields.map(|(ours, name)| (ours.clone(), as_filter(name))).collect();
        fill(&mut collection["filters"], &Value::Object(filters));
        complete_operations(collection);
    }
    for (action, collection) in [("deploy", "service-deployments"), ("build", "image-versions")] {
        let collection = entries["collections"][collection].clone();
        for table in ["replies", "fields", "words"] {
            fill(&mut entries["actions"][action][table], &collection[table]);
        }
    }
    members(&mut entries["actions"]).for_each(|action| fill(&mut action["replies"], &general["replies"]));
}

/// An operation's route follows from the collection's, unless it has its own.
fn complete_operations(collection: &mut Value) {
    let all = collection["route"].as_str().unwrap_or_default().to_owned();
    let one = format!("{all}/{{id}}");
    if let Some(has_route) = collection["get"].as_bool() {
        collection["get"] = if has_route { json!({}) } else { json!({"route": ""}) };
    }
    // Where the caller chooses the ID, a create is a PUT to the object's own route.
    let created =
        if collection["create"]["method"] == "PUT" && !collection["fields"]["key"].is_null() { &one } else { &all };
    for (operation, defaults) in [
        ("list", json!({"method": "GET", "route": all})),
        ("get", json!({"method": "GET", "route": one})),
        ("create", json!({"method": "POST", "route": created})),
        ("update", json!({"method": "PATCH", "route": one, "whole": false})),
        ("delete", json!({"method": "DELETE", "route": one})),
    ] {
        fill(&mut collection[operation], &defaults);
    }
    fill(collection, &json!({"not_returned": []}));
}

fn members(table: &mut Value) -> impl Iterator<Item = &mut Value> {
    table.as_object_mut().into_iter().flat_map(|table| table.values_mut())
}

fn fill(table: &mut Value, defaults: &Value) {
    for (key, default) in defaults.as_object().into_iter().flatten() {
        if table[key].is_null() {
            table[key] = default.clone();
        }
    }
}
