//! What every function does: list one collection, and check what comes back.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde_json::Value as Json;

use crate::model::{Context, Field, Properties, Role, Value};
use agentcloud_api::{Error, Hint, Object, Result, time_of};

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

    /// Runs the function. `arguments` have been validated, and are keyed by `Field::key`.
    pub async fn run(&self, context: &Context, mut arguments: Object) -> Result<Properties> {
        let limit = match arguments.remove(LIMIT).and_then(|limit| limit.as_i64()).unwrap_or(DEFAULT_LIMIT) {
            _ if self.arguments.iter().all(|field| field.name != LIMIT) => usize::MAX,
            limit @ 1..=HIGHEST_LIMIT => limit as usize,
            _ => return Err(Error::invalid(format!("{LIMIT} must be from 1 to {HIGHEST_LIMIT}"))),
        };
        let since = arguments.contains_key(SINCE).then(|| time_of(&arguments, SINCE));
        let since =
            since.map(|time| time.ok_or_else(|| Error::invalid("since must be a time in RFC 3339"))).transpose()?;
        // Filter here too, as the API may ignore a filter. An item need not repeat a required argument.
        let passes = |object: &Object, field: &Field| match (arguments.get(field.key), object.get(field.key)) {
            (None, _) => true,
            _ if field.key == SINCE => time_of(object, "timestamp").is_none_or(|time| Some(time) >= since),
            (_, None) => field.is_always_set(),
            (wanted, found) => wanted == found,
        };
        let fields_seen = Mutex::new(BTreeSet::new());
        let is_wanted = |object: &Object| {
            fields_seen.lock().unwrap_or_else(PoisonError::into_inner).extend(object.keys().cloned());
            self.arguments.iter().all(|field| passes(object, field))
        };
        // One more than is wanted shows whether the list goes on.
        let collection = context.collection_named(self.collection)?;
        let mut objects = collection.list(&arguments, limit.saturating_add(1), &is_wanted).await?;
        self.ensure_filters_apply(&arguments, &fields_seen.into_inner().unwrap_or_else(PoisonError::into_inner))?;
        if objects.is_empty() {
            super::names::ensure_none_is_a_name(context, &self.arguments, &arguments).await?;
        }
        for field in self.arguments.iter().filter(|field| field.is_always_set()) {
            objects
                .iter_mut()
                .for_each(|object| _ = object.entry(field.key).or_insert_with(|| arguments[field.key].clone()));
        }
        let truncated = objects.len() > limit;
        let items = objects.into_iter().take(limit).map(|object| self.decode(object)).collect::<Result<_>>()?;
        Ok(Properties::from([("items".into(), Value::List(items)), ("truncated".into(), Value::Bool(truncated))]))
    }

    /// Fails if no item has a field that is filtered by: the API has another name for it, so nothing would ever match.
    fn ensure_filters_apply(&self, arguments: &Object, fields_seen: &BTreeSet<String>) -> Result<()> {
        let mut optional = self.arguments.iter().filter(|field| !field.is_always_set() && field.key != SINCE);
        let is_missing =
            |name: &str| arguments.contains_key(name) && !fields_seen.is_empty() && !fields_seen.contains(name);
        match optional.find(|field| is_missing(field.key)) {
            Some(field) => Err(self.lacks(field, "lists no item with")),
            None => Ok(()),
        }
    }

    fn lacks(&self, field: &Field, problem: &str) -> Error {
        let entry = format!("fields.{} in [collections.{}]", field.key, self.collection);
        Error::odd_reply(format!("{problem} `{}`", field.key)).hint(Hint::Map(entry))
    }

    /// Decodes one item. A missing field becomes `""`, unless it identifies the item or is a required argument.
    fn decode(&self, mut object: Object) -> Result<Value> {
        let is_needed = |field: &Field| {
            (field.role != Role::Plain && !field.is_unreliable_in_replies)
                || self.arguments.iter().any(|argument| argument.is_always_set() && argument.name == field.name)
        };
        let text = |field: &Field| match object.remove(field.key) {
            Some(Json::String(text)) => Ok((field.name.clone(), Value::Text(text))),
            None | Some(Json::Null) if !is_needed(field) => Ok((field.name.clone(), "".into())),
            _ => Err(self.lacks(field, "has an item with no text in")),
        };
        self.item.fields.iter().map(text).collect::<Result<_>>().map(Value::Object)
    }
}
