//! `schema/openapi.yaml`, as tests look things up in it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value;

pub static DOCUMENT: LazyLock<Value> =
    LazyLock::new(|| serde_norway::from_str(include_str!("../../../../schema/openapi.yaml")).unwrap());

pub fn resolved(node: &Value) -> &Value {
    node["$ref"].as_str().map_or(node, |reference| DOCUMENT.pointer(&reference[1..]).unwrap())
}

/// Of a request's body or of a response.
pub fn schema_of(message: &Value) -> &Value {
    resolved(&resolved(message)["content"]["application/json"]["schema"])
}

pub fn keys(object: &Value) -> BTreeSet<String> {
    object.as_object().into_iter().flat_map(|object| object.keys().cloned()).collect()
}

pub fn parameters(operation: &Value) -> BTreeSet<String> {
    let parameters = operation["parameters"].as_array().into_iter().flatten();
    parameters.map(|parameter| resolved(parameter)["name"].as_str().unwrap().to_owned()).collect()
}
