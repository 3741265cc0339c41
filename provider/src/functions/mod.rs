//! The read-only functions.

mod catalog;

use serde_json::Value as Json;

pub use catalog::all;

use crate::model::{Context, Field, Properties, Value};
use agentcloud_api::{Error, Object, Result};

pub const LIMIT: &str = "limit";
pub const DEFAULT_LIMIT: i64 = 100;
pub const HIGHEST_LIMIT: i64 = 10_000;

/// The type of the items that a function returns.
#[derive(Clone)]
pub struct Item {
    pub name: &'static str,
    pub description: &'static str,
    pub fields: Vec<Field>,
}

/// A listing of one collection. All arguments but `limit` are filters.
pub struct Function {
    pub name: &'static str,
    pub description: &'static str,
    pub arguments: Vec<Field>,
    pub item: Item,
    collection: &'static str,
}

impl Function {
    pub fn token(&self) -> String {
        format!("agentcloud:index:{}", self.name)
    }

    /// `arguments` are checked, and under their wire names.
    pub async fn run(&self, context: &Context, mut arguments: Object) -> Result<Properties> {
        let limit = match arguments.remove(LIMIT).and_then(|limit| limit.as_i64()).unwrap_or(DEFAULT_LIMIT) {
            _ if self.arguments.iter().all(|field| field.name != LIMIT) => usize::MAX,
            limit @ 1..=HIGHEST_LIMIT => limit as usize,
            _ => return Err(Error::invalid(format!("{LIMIT} must be from 1 to {HIGHEST_LIMIT}"))),
        };
        // One more than is wanted shows whether the list goes on: a cursor may lead to an empty page.
        let objects = context.collection_named(self.collection)?.list(&arguments, limit.saturating_add(1)).await?;
        let truncated = objects.len() > limit;
        let items = objects.into_iter().take(limit).map(|object| self.item.decode(object)).collect::<Result<_>>()?;
        Ok(Properties::from([("items".into(), Value::List(items)), ("truncated".into(), Value::Bool(truncated))]))
    }
}

impl Item {
    fn decode(&self, mut object: Object) -> Result<Value> {
        let mut item = Properties::new();
        for field in &self.fields {
            match object.remove(field.wire_name) {
                Some(Json::String(text)) => drop(item.insert(field.name.clone(), Value::Text(text))),
                None | Some(Json::Null) if !field.is_always_set() => {}
                _ => {
                    return Err(Error::odd_reply(format!(
                        "is not a {}: it has no text in `{}`",
                        self.name, field.wire_name
                    )));
                }
            }
        }
        Ok(Value::Object(item))
    }
}
