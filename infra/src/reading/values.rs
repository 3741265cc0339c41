//! Secrets and unknowns among the values of events and state.

use agentcloud_protocol::codec::{SIGNATURE, UNKNOWNS};
use serde_json::Value;

pub const SECRET: &str = "[secret]";
pub const UNKNOWN: &str = "[unknown]";
/// Stands for a value under the option `hideDiffs`.
pub const HIDDEN: &str = "[hidden]";
/// What Pulumi puts in place of a secret's text, even inside a value that is no secret.
const MASKS: [&str; 2] = [SECRET, "[credential]"];

pub fn is_secret(value: &Value) -> bool {
    value.get(SIGNATURE).is_some() || value == SECRET
}

pub fn is_unknown(value: &Value) -> bool {
    value.as_str().is_some_and(|text| UNKNOWNS.contains(&text))
}

fn has_secret(value: &Value) -> bool {
    is_secret(value)
        || value.as_array().is_some_and(|items| items.iter().any(has_secret))
        || value.as_object().is_some_and(|object| object.values().any(has_secret))
}

pub fn is_masked(text: &str) -> bool {
    MASKS.iter().any(|mask| text.contains(mask))
}

pub fn has_masked_text(value: &Value) -> bool {
    match value {
        Value::String(text) => is_masked(text),
        Value::Array(items) => items.iter().any(has_masked_text),
        Value::Object(object) => !is_secret(value) && object.values().any(has_masked_text),
        _ => false,
    }
}

/// Whether two redacted values may differ though they look the same.
pub fn has_hidden_part(value: &Value) -> bool {
    has_masked_text(value) || value == HIDDEN
}

/// Replaces each string that contains a secret as a whole, since a script could mistake `[secret]-web` for a real
/// value.
pub fn hide_texts(value: &mut Value, holds_secret: &impl Fn(&str) -> bool) {
    match value {
        Value::String(text) if holds_secret(text) => *text = SECRET.into(),
        Value::Array(items) => items.iter_mut().for_each(|item| hide_texts(item, holds_secret)),
        Value::Object(members) => members.values_mut().for_each(|member| hide_texts(member, holds_secret)),
        _ => {}
    }
}

pub fn redacted(value: &Value) -> Value {
    redacted_like(value, &[])
}

/// Like `redacted`, but also hides what is secret in any of `versions`. A value that has just become secret may be
/// unchanged.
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
