//! Reads a collection's list, one page at a time.

use std::collections::HashSet;

use serde_json::Value;

use crate::map::Endpoint;
use crate::request::Request;
use crate::route::Route;
use crate::sender::Sender;
use crate::{Call, Error, Object, Result, id_of, text_of};

/// Ends a list whose cursors never repeat and never end.
const MOST_PAGES: usize = 10_000;

/// Where a collection is, and who asks.
#[derive(Clone)]
pub struct Source<'a> {
    pub sender: &'a Sender,
    pub call: &'a Call,
    pub endpoint: &'a Endpoint,
    pub route: Route,
}

/// How far a listing has come.
#[derive(Default)]
pub struct Pages {
    cursor: Option<String>,
    offset: usize,
    /// What told each page so far from the others.
    seen: HashSet<String>,
    pub fetched: usize,
    pub done: bool,
}

impl Pages {
    pub async fn next(&mut self, source: &Source<'_>, filters: &Object, at_most: usize) -> Result<Vec<Object>> {
        let Source { sender, call, endpoint, route } = source;
        let (paging, replies) = (&sender.map.paging, &endpoint.replies);
        let by_offset = !paging.offset.is_empty();
        let mut query = endpoint.query(filters);
        query.insert(paging.limit.clone(), at_most.min(paging.page_size).into());
        match by_offset {
            true => query.insert(paging.offset.clone(), self.offset.into()),
            false => query.insert(paging.cursor.clone(), self.cursor.clone().into()),
        };
        let reply = sender.send(call, &Request::get(endpoint, route.clone(), &query)).await?;
        let not_a_page = || reply.odd("is not a page of objects");
        let items = reply.body.pointer(&replies.items).and_then(Value::as_array).ok_or_else(not_a_page)?;
        let object = |item: &Value| item.as_object().map(|item| endpoint.object(item)).ok_or_else(not_a_page);
        let objects: Vec<Object> = items.iter().map(object).collect::<Result<_>>()?;

        self.fetched += 1;
        self.offset += objects.len();
        self.cursor = match reply.body.pointer(&replies.next_cursor) {
            // A short page may be all that the API gives at once, so only an empty one is the end.
            _ if by_offset => objects.last().map(|last| [id_of(last), text_of(last, "name")].concat()),
            Some(Value::String(cursor)) => Some(cursor.clone()).filter(|cursor| !cursor.is_empty()),
            Some(Value::Null) | None => None,
            Some(_) => return Err(not_a_page()),
        };
        match &self.cursor {
            None => self.done = true,
            Some(cursor) if !self.seen.insert(cursor.clone()) => {
                return Err(reply.odd(if by_offset { "repeats a page" } else { "repeats a cursor" }));
            }
            Some(_) if self.fetched >= MOST_PAGES => {
                return Err(Error::odd_reply(format!("goes on past {MOST_PAGES} pages")));
            }
            Some(_) => {}
        }
        Ok(objects)
    }
}
