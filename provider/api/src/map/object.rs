//! An object of the API, under our names for its fields.

use jiff::Timestamp;
use serde_json::Value;

pub type Object = serde_json::Map<String, Value>;

/// The field's text, or `""` if it is missing or not a string.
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

/// The time to sort by: `created_at`, or a log line's `timestamp`. An object with no time yet counts as the newest.
pub fn created_at(object: &Object) -> Timestamp {
    time_of(object, "timestamp").or_else(|| time_of(object, "created_at")).unwrap_or(Timestamp::MAX)
}

/// An object of one field, such as a filter.
pub fn with_field(name: &str, text: &str) -> Object {
    Object::from_iter([(name.into(), text.into())])
}

/// Whether the object has all these values, where null means not set. This is checked on our side, since the API may
/// ignore a filter and has none for "not set".
pub fn has_fields(object: &Object, fields: &Object) -> bool {
    fields.iter().all(|(name, wanted)| object.get(name).unwrap_or(&Value::Null) == wanted)
}
