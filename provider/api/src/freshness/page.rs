//! Parses one page of a list, and detects whether more pages follow.

use heck::ToSnakeCase;
use serde_json::Value;

use crate::Result;
use crate::http::Reply;
use crate::map::{Endpoint, Object, pointer_of};

/// The key under which an item can carry its untranslated form, as the API sent it.
pub const RAW: &str = "raw";
const DEEPEST_ENVELOPE: usize = 3;
const CURSOR_WORDS: [&str; 6] = ["cursor", "next", "token", "after", "marker", "continuation"];
/// A member whose name has one of these words points to an earlier page or to this one, so it is no next cursor.
const BACKWARD_WORDS: [&str; 8] = ["prev", "previous", "before", "start", "first", "current", "self", "sync"];
const MORE_NAMES: [&str; 6] = ["has_more", "has_next", "has_next_page", "more", "is_truncated", "truncated"];
const TOTAL_NAMES: [&str; 5] = ["total", "total_count", "total_items", "total_results", "total_size"];

/// The members of a reply around its items, each with its JSON pointer.
fn envelope(body: &Value) -> Vec<(String, &Value)> {
    fn collect<'a>(value: &'a Value, pointer: String, depth: usize, members: &mut Vec<(String, &'a Value)>) {
        match value.as_object().filter(|_| depth < DEEPEST_ENVELOPE) {
            Some(object) => object
                .iter()
                .for_each(|(name, it)| collect(it, pointer.clone() + &pointer_of(name), depth + 1, members)),
            None => members.push((pointer, value)),
        }
    }
    let mut members = Vec::new();
    collect(body, String::new(), 0, &mut members);
    members
}

fn name_in(pointer: &str) -> String {
    pointer.rsplit('/').next().unwrap_or_default().to_snake_case()
}

/// Takes the items out of a reply, under our names.
pub fn take_items(reply: &mut Reply, endpoint: &Endpoint, keeps_raw: bool) -> Result<Vec<Object>> {
    let translate = |item: Value| {
        let mut object = endpoint.object(item.as_object()?);
        object.extend(keeps_raw.then(|| (RAW.to_owned(), item)));
        Some(object)
    };
    let items = reply.body.pointer_mut(&endpoint.replies.items).map(Value::take).unwrap_or_default();
    let objects = match items {
        Value::Array(items) => items.into_iter().map(translate).collect(),
        Value::Null if reply.embedded_error.is_none() && is_empty_without_saying_so(&reply.body, endpoint) => {
            Some(vec![])
        }
        _ => None,
    };
    objects.ok_or_else(|| {
        let error = || reply.odd("is not a page of objects").hint(endpoint.map_hint("replies.items"));
        reply.embedded_error.clone().unwrap_or_else(error)
    })
}

/// Whether a reply without the items member means an empty list, which some APIs omit. This is true only if no other
/// member could be the items, and nothing suggests that the reply is about something else.
fn is_empty_without_saying_so(body: &Value, endpoint: &Endpoint) -> bool {
    let is_inside_parent = endpoint.parent().is_some_and(|parent| endpoint.list.route.ends_with(parent.placeholder));
    // The parent has members of its own, and perhaps other lists.
    let could_be_ours = |item: &Value| {
        let fields = item.as_object().map(|item| endpoint.object(item)).unwrap_or_default();
        !item.is_object() || fields.keys().any(|field| !["id", "created_at", "status"].contains(&field.as_str()))
    };
    let members = envelope(body);
    let says_empty = |(pointer, value): &(String, &Value)| {
        *value == "list" || (*value == 0 && ["count", "total"].iter().any(|word| name_in(pointer).contains(word)))
    };
    let is_a_list = is_inside_parent || members.iter().any(says_empty);
    let says_nothing = |(pointer, value): (String, &Value)| match value {
        Value::Array(items) => is_inside_parent && !items.iter().any(could_be_ours),
        Value::String(text) => text.is_empty() || is_a_list || pointer == endpoint.replies.request_id,
        Value::Object(_) => is_inside_parent,
        _ => true,
    };
    body.is_object() && members.into_iter().all(says_nothing)
}

/// Evidence that a list has a further page, and the map entry that would let us follow it.
pub struct NextPageEvidence {
    pub sign: String,
    pub entry: String,
}

/// How far a list has been read.
pub struct Progress<'a> {
    /// The number of rows so far. `None` for a filtered list, since the reply's total may count all rows.
    pub unfiltered_rows: Option<usize>,
    /// The cursor that this page was asked for with, which a reply may repeat.
    pub cursor: Option<&'a Value>,
}

/// Finds signs of a further page in a reply that the map says is the last. Its items must have been taken out.
pub fn way_on(reply: &Reply, progress: &Progress) -> Option<NextPageEvidence> {
    let members = envelope(&reply.body);
    let named =
        |names: &'static [&str]| members.iter().find(move |(pointer, _)| names.contains(&name_in(pointer).as_str()));
    let says_more = named(&MORE_NAMES).and_then(|(_, value)| value.as_bool());
    let is_cursor = |(pointer, value): &&(String, &Value)| {
        let has_word = |words: &[&str]| name_in(pointer).split('_').any(|word| words.contains(&word));
        let is_set =
            value.as_str().is_some_and(|text| !text.is_empty()) || value.as_u64().is_some_and(|number| number > 0);
        is_set && has_word(&CURSOR_WORDS) && !has_word(&BACKWARD_WORDS) && Some(*value) != progress.cursor
    };
    let total = named(&TOTAL_NAMES).and_then(|(_, total)| total.as_u64());
    let is_short = total.zip(progress.unfiltered_rows).map(|(total, rows)| total > rows as u64);
    let any_paging = || "replies.next_cursor or paging".to_owned();

    if reply.next_link.is_some() {
        Some(NextPageEvidence { sign: "a Link header to a next page".into(), entry: "paging.link = true".into() })
    } else if says_more == Some(false) || (is_short == Some(false) && says_more.is_none()) {
        None
    } else if let Some((pointer, _)) = members.iter().find(is_cursor) {
        Some(NextPageEvidence {
            sign: format!("a cursor at {pointer}"),
            entry: format!("replies.next_cursor = {pointer:?}"),
        })
    } else if says_more == Some(true) {
        Some(NextPageEvidence { sign: "a member that says that there is more".into(), entry: any_paging() })
    } else {
        (is_short == Some(true))
            .then(|| NextPageEvidence { sign: "a total above the rows that it gave".into(), entry: any_paging() })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::map::ApiMap;

    #[test]
    fn a_reply_without_items_is_an_empty_list_only_if_nothing_else_could_be_them() {
        let text = "[collections.rules]\nlist.route = '/{projectId}/roles/{roleId}'\nreplies.items = '/role/rules'";
        let map = ApiMap::with_overrides(text).unwrap();
        for (collection, body, is_empty) in [
            ("jobs", json!({}), true),
            ("jobs", json!({"total": 0, "page": {"limit": 100, "more": false}}), true),
            ("jobs", json!({"jobs": []}), false),
            ("jobs", json!({"jobs": [{"id": "j"}]}), false),
            ("jobs", json!({"status": "ok"}), false),
            ("jobs", json!(null), false),
            ("rules", json!({"role": {"name": "r", "members": [{"id": "m", "user": "u"}]}}), true),
            ("rules", json!({"role": {"name": "r", "grants": [{"id": "g", "permission": "p"}]}}), false),
        ] {
            assert_eq!(is_empty_without_saying_so(&body, &map.collections[collection]), is_empty, "{body}");
        }
    }
}
