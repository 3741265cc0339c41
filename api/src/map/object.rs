//! An object of the API, under our names for its fields.

use jiff::Timestamp;
use serde_json::Value;

pub type Object = serde_json::Map<String, Value>;

/// The field's text, or nothing.
pub fn text_of<'a>(object: &'a Object, field: &str) -> &'a str {
    object.get(field).and_then(Value::as_str).unwrap_or_default()
}

pub fn id_of(object: &Object) -> &str {
    text_of(object, "id")
}

pub fn status_of(object: &Object) -> &str {
    text_of(object, "status")
}

/// The field's time, if it holds one in RFC 3339.
pub fn time_of(object: &Object, field: &str) -> Option<Timestamp> {
    text_of(object, field).parse().ok()
}

/// An object with no time yet is the newest of all. A log line goes by its `timestamp`.
pub fn created_at(object: &Object) -> Timestamp {
    time_of(object, "timestamp").or_else(|| time_of(object, "created_at")).unwrap_or(Timestamp::MAX)
}

/// An object of one field, such as a filter.
pub fn with_field(name: &str, text: &str) -> Object {
    Object::from_iter([(name.into(), text.into())])
}

/// Null means not set. The API may ignore a filter, and has none for "not set".
pub fn has_fields(object: &Object, fields: &Object) -> bool {
    fields.iter().all(|(name, wanted)| object.get(name).unwrap_or(&Value::Null) == wanted)
}
