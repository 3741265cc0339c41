//! One page of a collection.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::agenda::Position;
use crate::kinds::Kind;
use crate::refusal::{Refusal, Result};
use crate::settings::Settings;
use crate::store::{Entry, Store, text};
use crate::views;

pub const PAGE_LIMIT: usize = 100;
/// Begins a cursor that counts items, which is how paging by offset is served.
pub const SKIP: &str = "skip-";

/// The position that the page starts beyond, and how many items it skips. By position, a delete between pages loses nothing.
fn start(cursor: Option<String>) -> Option<(Option<Position>, usize)> {
    let Some(cursor) = cursor else { return Some((None, 0)) };
    match cursor.strip_prefix(SKIP) {
        Some(count) => Some((None, count.parse().ok()?)),
        None => Some((Some(Position::from_str_radix(&cursor, 16).ok()?), 0)),
    }
}

pub fn page(store: &Store, settings: &Settings, kind: &Kind, mut query: BTreeMap<String, String>) -> Result<Value> {
    let limit = query.remove("limit").map_or(Ok(PAGE_LIMIT), |limit| limit.parse::<usize>());
    let limit = limit.ok().filter(|limit| (1..=PAGE_LIMIT).contains(limit));
    let limit = limit.ok_or_else(|| Refusal::invalid("limit must be from 1 to 100"))?.min(settings.page_size.get());
    let (beyond, skip) =
        start(query.remove("cursor")).ok_or_else(|| Refusal::invalid("cursor is not one that this API gave out"))?;
    if let Some(name) = query.keys().find(|name| !kind.all_filters().any(|filter| filter == *name)) {
        return Err(Refusal::invalid(format!("{} have no filter {name}", kind.collection)));
    }
    if kind.collection == "logs" && !(query.contains_key("resource_type") && query.contains_key("resource_id")) {
        return Err(Refusal::invalid("resource_type and resource_id are required"));
    }
    if settings.ignore_filters {
        query.retain(|name, _| kind.collection == "rules" && name == "role_id");
    }
    let since = query.remove("since").map(|since| since.parse::<Timestamp>()).transpose();
    let since = since.map_err(|_| Refusal::invalid("since must be an RFC 3339 time"))?;

    let wanted: Vec<_> = query.iter().map(|(field, value)| (field.as_str(), value.as_str())).collect();
    let beyond = beyond.map_or(Unbounded, Excluded);
    let entries: Box<dyn Iterator<Item = &Entry>> =
        if settings.oldest_first && matches!(kind.collection, "service-deployments" | "image-versions") {
            Box::new(store.select_within(kind.collection, &wanted, (beyond, Unbounded)).rev())
        } else {
            Box::new(store.select_within(kind.collection, &wanted, (Unbounded, beyond)))
        };
    let mut matching = entries
        .filter_map(|entry| Some((entry.position, entry.as_read()?)))
        .filter(|(_, it)| {
            since.is_none_or(|since| text(it, "timestamp").parse().is_ok_and(|at: Timestamp| at >= since))
        })
        .skip(skip);
    let found: Vec<_> = matching.by_ref().take(limit).collect();
    let next_cursor = matching.next().and(found.last()).map(|(position, _)| format!("{position:x}"));
    let items: Vec<_> = found.into_iter().map(|(_, object)| views::present(store, settings, kind, object)).collect();
    Ok(json!({"items": items, "next_cursor": next_cursor}))
}
