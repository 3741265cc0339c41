//! Reading JSON whose shape a test only expects.

pub type Json = serde_json::Value;
pub type Object = serde_json::Map<String, Json>;
pub type Variables = std::collections::BTreeMap<String, String>;

/// The text of a JSON string, or nothing.
pub fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

/// The members of a JSON object, or none.
pub fn members(value: &Json) -> impl Iterator<Item = (&String, &Json)> {
    value.as_object().into_iter().flatten()
}

/// The items of a JSON array, or none.
pub fn items(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}
