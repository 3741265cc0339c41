//! Secrets and unknowns among the values of events and state.

use agentcloud_protocol::codec::{SIGNATURE, UNKNOWNS};
use serde_json::Value;

pub const SECRET: &str = "[secret]";
pub const UNKNOWN: &str = "[unknown]";

pub fn is_secret(value: &Value) -> bool {
    value.get(SIGNATURE).is_some() || value == SECRET
}

pub fn is_unknown(value: &Value) -> bool {
    value.as_str().is_some_and(|text| UNKNOWNS.contains(&text))
}

pub fn has_secret(value: &Value) -> bool {
    is_secret(value)
        || value.as_array().is_some_and(|items| items.iter().any(has_secret))
        || value.as_object().is_some_and(|object| object.values().any(has_secret))
}

pub fn redacted(value: &Value) -> Value {
    redacted_like(value, &[])
}

/// Also hides what is secret in another version of the value: one that has just become secret may be the same text.
pub fn redacted_like(value: &Value, versions: &[&Value]) -> Value {
    let hidden_whole =
        |version: &&Value| is_secret(version) || (has_secret(version) && !(version.is_object() && value.is_object()));
    match value {
        _ if is_unknown(value) => UNKNOWN.into(),
        _ if is_secret(value) || versions.iter().any(hidden_whole) => SECRET.into(),
        Value::Array(items) => items.iter().map(redacted).collect(),
        Value::Object(object) => {
            let within = |key: &str| versions.iter().filter_map(|version| version.get(key)).collect::<Vec<_>>();
            object.iter().map(|(key, value)| (key, redacted_like(value, &within(key)))).collect()
        }
        plain => plain.clone(),
    }
}
