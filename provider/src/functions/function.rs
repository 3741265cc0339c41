//! What every function does: list one collection, and check what comes back.

use serde_json::Value as Json;

use crate::model::{Context, Field, Properties, Role, Value};
use agentcloud_api::{Error, Object, Result, time_of};

const LIMIT: &str = "limit";
const SINCE: &str = "since";
const DEFAULT_LIMIT: i64 = 100;
const HIGHEST_LIMIT: i64 = 10_000;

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
    pub(super) collection: &'static str,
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
        let since = arguments.contains_key(SINCE).then(|| time_of(&arguments, SINCE));
        let since =
            since.map(|time| time.ok_or_else(|| Error::invalid("since must be a time in RFC 3339"))).transpose()?;
        // The API may ignore a filter. An item that does not say whose it is gets an error further down.
        let passes =
            |object: &Object, field: &Field| match (arguments.get(field.wire_name), object.get(field.wire_name)) {
                (None, _) => true,
                _ if field.wire_name == SINCE => time_of(object, "timestamp").is_none_or(|time| Some(time) >= since),
                (_, None) => field.is_always_set(),
                (wanted, found) => wanted == found,
            };
        let is_wanted = |object: &Object| self.arguments.iter().all(|field| passes(object, field));
        // One more than is wanted shows whether the list goes on: a cursor may lead to an empty page.
        let collection = context.collection_named(self.collection)?;
        let objects = collection.list(&arguments, limit.saturating_add(1), &is_wanted).await?;
        let truncated = objects.len() > limit;
        let items = objects.into_iter().take(limit).map(|object| self.decode(object)).collect::<Result<_>>()?;
        Ok(Properties::from([("items".into(), Value::List(items)), ("truncated".into(), Value::Bool(truncated))]))
    }

    /// A field that the platform has yet to fill is empty, unless it says which item this is, or whose.
    fn decode(&self, mut object: Object) -> Result<Value> {
        let is_needed = |field: &Field| {
            field.role != Role::Plain
                || self.arguments.iter().any(|argument| argument.is_always_set() && argument.name == field.name)
        };
        let text = |field: &Field| match object.remove(field.wire_name) {
            Some(Json::String(text)) => Ok((field.name.clone(), Value::Text(text))),
            None | Some(Json::Null) if !is_needed(field) => Ok((field.name.clone(), "".into())),
            _ => Err(Error::odd_reply(format!("has an item with no text in `{}`", field.wire_name))),
        };
        self.item.fields.iter().map(text).collect::<Result<_>>().map(Value::Object)
    }
}
