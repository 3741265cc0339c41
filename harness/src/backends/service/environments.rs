//! The organisation's ESC environments. They hold plain values, and are only ever imported by a stack's file.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use serde_json::json;

use super::http::{Reply, Request};
use crate::{Json, items, members, text};

#[derive(Default)]
pub struct Environments {
    by_name: BTreeMap<String, Json>,
    /// The values of each session, whose ID is its position.
    opened: Vec<Json>,
}

/// ESC wraps each value, at every depth.
fn properties(values: &Json) -> Json {
    let wrapped = |value: &Json| json!({"value": if value.is_object() { properties(value) } else { value.clone() }});
    members(values).map(|(name, value)| (name, wrapped(value))).collect()
}

impl Environments {
    pub fn set(&mut self, name: &str, values: Json) {
        self.by_name.insert(name.into(), values);
    }

    pub fn answer(&mut self, path: &[&str], request: &Request) -> Reply {
        let found = match (request.method, path) {
            ("POST", ["check"]) => self.evaluate(&request.body),
            ("POST", ["open"]) => self.evaluate(&request.body).map(|values| {
                self.opened.push(values);
                json!({"id": (self.opened.len() - 1).to_string()})
            }),
            ("GET", ["open", id]) => id.parse().ok().and_then(|id: usize| self.opened.get(id).cloned()),
            _ => None,
        };
        found.map_or_else(|| Reply::refusal(StatusCode::NOT_FOUND), Reply::ok)
    }

    /// A later import overrides an earlier one, setting by setting.
    fn evaluate(&self, definition: &Json) -> Option<Json> {
        let mut values = json!({});
        for import in items(&definition["imports"]) {
            for (section, settings) in members(self.by_name.get(text(import))?) {
                members(settings).for_each(|(name, value)| values[section][name] = value.clone());
            }
        }
        Some(json!({"properties": properties(&values)}))
    }
}
