//! Translates between our names and the API's, for one collection or action.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::Object;

/// From our name to the API's.
type Names = BTreeMap<String, String>;

/// JSON pointers.
#[derive(Clone, Deserialize)]
pub struct Replies {
    pub object: String,
    pub items: String,
    pub next_cursor: String,
    pub error_code: String,
    pub error_message: String,
    pub request_id: String,
}

#[derive(Clone, Deserialize)]
pub struct Endpoint {
    pub route: String,
    pub replies: Replies,
    #[serde(default)]
    pub fields: Names,
    #[serde(default)]
    pub filters: Names,
    /// The statuses that we act on by name.
    #[serde(default)]
    pub words: Names,
}

impl Endpoint {
    pub fn body(&self, fields: Object) -> Object {
        fields.into_iter().map(|(name, value)| (self.fields.get(&name).cloned().unwrap_or(name), value)).collect()
    }

    pub fn query(&self, filters: &Object) -> Object {
        let parameter = |(name, value): (&String, &Value)| {
            let word = value.as_str().filter(|_| name == "status").and_then(|word| self.words.get(word));
            let name = self.filters.get(name).filter(|name| !name.is_empty())?;
            Some((name.clone(), word.map_or_else(|| value.clone(), |word| word.as_str().into())))
        };
        filters.iter().filter_map(parameter).collect()
    }

    /// Fields that the map does not name are left out.
    pub fn object(&self, theirs: &Object) -> Object {
        let field = |(ours, name): (&String, &String)| {
            let value = theirs.get(name)?;
            let word = self.words.iter().find(|(_, word)| ours == "status" && value == *word);
            Some((ours.clone(), word.map_or_else(|| whole_if_it_can_be(value), |(word, _)| word.as_str().into())))
        };
        self.fields.iter().filter_map(field).collect()
    }
}

/// Some APIs spell 80 as 80.0.
fn whole_if_it_can_be(value: &Value) -> Value {
    match value.as_f64() {
        Some(number) if value.is_f64() && number == number as i64 as f64 => (number as i64).into(),
        _ => value.clone(),
    }
}
