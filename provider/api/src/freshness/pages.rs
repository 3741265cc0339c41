//! Reads a collection's list, one page at a time. A list read to its end must be complete, as callers use it to prove
//! that an object is absent.

use std::cmp::Reverse;
use std::collections::HashSet;

use futures::future::BoxFuture;
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::Value;
use url::Url;

use super::page::{self, NextPageEvidence, Progress};
use super::passes::{PassOutcome, Passes};
use super::source::{Fact, Source};
use crate::error::Cause;
use crate::http::{Reply, query_string};
use crate::map::{Object, PagingStyle, Parent, Verb, created_at, id_of};
use crate::{Error, Hint, Result};

/// A safety limit, for an API that returns new cursors for ever.
const MOST_PAGES: usize = 10_000;
const PARENTS_AT_ONCE: usize = 8;
/// Fields that identify an object. Every object must have those that its collection defines.
const ESSENTIAL: [&str; 7] = ["name", "key", "permission", "subject_type", "role_id", "service_id", "image_id"];

#[derive(Default)]
enum Position {
    #[default]
    Start,
    Cursor(Value),
    Link(Url),
    Offset(usize),
    Number(usize),
}

/// The position in a paged list.
#[derive(Default)]
pub struct Pages {
    position: Position,
    keeps_raw: bool,
    /// The reduced page size, once a page has exceeded the limit on a reply's size.
    smaller_size: Option<usize>,
    /// Each page's cursor, link or row keys in this pass, to detect a page that repeats.
    marks: HashSet<String>,
    rows: usize,
    passes: Passes,
    /// The rows returned so far, so that a later pass does not return them again.
    given: HashSet<String>,
    pub fetched: usize,
    pub done: bool,
}

/// A row's unique key: its ID, or its whole JSON, since permissions and log lines may have no ID.
fn key_of(object: &Object) -> String {
    match id_of(object) {
        "" => Value::from(object.clone()).to_string(),
        id => id.to_owned(),
    }
}

impl Pages {
    pub fn keeping_raw() -> Self {
        Self { keeps_raw: true, ..Self::default() }
    }

    /// Whether the list is known to have more than one page. With offsets or numbers, only a second page shows that.
    pub fn is_long(&self) -> bool {
        !self.done && (self.fetched > 1 || matches!(self.position, Position::Cursor(_) | Position::Link(_)))
    }

    /// Fetches the next page. `filters` go to the API, which may ignore them.
    pub async fn next(&mut self, source: &Source<'_>, filters: &Object, at_most: usize) -> Result<Vec<Object>> {
        if let Some(parent) = source.missing_parent(Verb::List) {
            let objects = below_every_parent(source, parent, filters).await?;
            (self.fetched, self.done) = (1, true);
            return Ok(objects);
        }
        let paging = &source.endpoint.paging;
        let style = paging.style();
        // Page numbers and links are valid only for the page size of the first request.
        let has_one_size = matches!(style, PagingStyle::Number | PagingStyle::Link);
        let wanted = if has_one_size { usize::MAX } else { at_most };
        let (mut reply, size) = loop {
            let size = wanted.min(self.smaller_size.unwrap_or(paging.page_size));
            match fetch(source, filters, &self.position, size).await {
                Err(error) if error.cause == Cause::TooLarge && size > 1 && !paging.limit.is_empty() => {
                    self.smaller_size = Some(size.div_ceil(4));
                    if has_one_size {
                        self.start_again();
                    }
                }
                reply => break (reply?, size),
            }
        };
        let lacks_items = reply.body.pointer(&source.endpoint.replies.items).is_none();
        let objects = page::take_items(&mut reply, source.endpoint, self.keeps_raw)?;
        if lacks_items {
            ensure_it_can_refuse(source, &reply).await?;
        }
        let mut objects: Vec<_> = objects.into_iter().map(|object| source.completed(object, Verb::List, "")).collect();
        ensure_recognisable(source, &reply, &objects, filters)?;

        self.fetched += 1;
        self.rows += objects.len();
        match style {
            PagingStyle::Number | PagingStyle::Offset => self.advance_by_position(source, &reply, &objects, size)?,
            _ => self.follow(source, &reply, filters, objects.len(), size).await?,
        }
        if !self.done && self.fetched >= MOST_PAGES {
            return Err(Error::odd_reply(format!("goes on past {MOST_PAGES} pages")));
        }
        if !matches!(style, PagingStyle::Cursor | PagingStyle::Whole) {
            objects.retain(|object| self.given.insert(key_of(object)));
        }
        Ok(objects)
    }

    fn start_again(&mut self) {
        self.position = Position::Start;
        self.rows = 0;
        self.marks.clear();
        self.passes.abandon();
    }

    /// Advances a list paged by offset or number. The API may cap a page's size, so only an empty page ends a pass.
    fn advance_by_position(
        &mut self,
        source: &Source<'_>,
        reply: &Reply,
        objects: &[Object],
        size: usize,
    ) -> Result<()> {
        let by_offset = source.endpoint.paging.style() == PagingStyle::Offset;
        let first_number = &source.memory.first_page_number;
        let is_repeat = !objects.is_empty() && !self.marks.insert(objects.iter().map(key_of).collect());
        self.passes.add(objects.iter().map(key_of));
        // The first page is asked for with no number, so page 1 shows whether they start at 0 or at 1.
        let is_first_again =
            matches!(self.position, Position::Number(1)) && *first_number.get_or_init(|| is_repeat.into()) == 1;
        if is_repeat && !is_first_again {
            let entry = if by_offset { "paging.offset" } else { "paging.page" };
            return Err(reply.odd("repeats a page").hint(source.endpoint.map_hint(entry)));
        }
        if !objects.is_empty() {
            self.position = match self.position {
                _ if by_offset => Position::Offset(self.rows),
                Position::Number(number) => Position::Number(number + 1),
                _ => Position::Number(first_number.get().unwrap_or(&0) + 1),
            };
            return Ok(());
        }
        match self.passes.finish(self.marks.len(), size) {
            PassOutcome::Complete => self.done = true,
            PassOutcome::ReadAgain => self.start_again(),
            PassOutcome::KeepsChanging => {
                let error = reply.odd("lists other rows each time, so none can be shown to be absent");
                return Err(error.hint("try again later"));
            }
        }
        Ok(())
    }

    /// Advances a list that is paged by cursor or `Link` header, or is not paged at all.
    async fn follow(
        &mut self,
        source: &Source<'_>,
        reply: &Reply,
        filters: &Object,
        rows: usize,
        size: usize,
    ) -> Result<()> {
        let endpoint = source.endpoint;
        let paging = &source.endpoint.paging;
        let has_cursors = paging.style() == PagingStyle::Cursor && !endpoint.replies.next_cursor.is_empty();
        let cursor = reply.body.pointer(&endpoint.replies.next_cursor).filter(|_| has_cursors);
        let next = match (cursor, &reply.next_link) {
            (_, Some(link)) if paging.style() == PagingStyle::Link => {
                Some((link.to_string(), Position::Link(link.clone())))
            }
            (None | Some(Value::Null | Value::Bool(false)), _) => None,
            (Some(cursor), _) if cursor == "" || cursor == 0 => None,
            (Some(cursor @ (Value::String(_) | Value::Number(_))), _) => {
                Some((cursor.to_string(), Position::Cursor(cursor.clone())))
            }
            (Some(_), _) => {
                return Err(reply
                    .odd("has a cursor that is no text or number")
                    .hint(endpoint.map_hint("replies.next_cursor")));
            }
        };
        if let Some((mark, position)) = next {
            source.learn(Fact::CursorIsMapped);
            self.position = position;
            return match self.marks.insert(mark) {
                true => Ok(()),
                false => Err(reply.odd("repeats a cursor").hint(endpoint.map_hint("paging.cursor"))),
            };
        }

        let is_trusted = source.knows(Fact::CursorIsMapped);
        let progress = Progress {
            unfiltered_rows: endpoint.query(filters).values().all(Value::is_null).then_some(self.rows),
            cursor: if let Position::Cursor(sent) = &self.position { Some(sent) } else { None },
        };
        let mut way_on = if is_trusted { None } else { page::way_on(reply, &progress) };
        let is_full = rows == size && rows > 1 && paging.sends_limit();
        if way_on.is_none() && is_full && cursor.is_none() && !is_trusted {
            way_on = detect_unmapped_paging(source, filters, rows).await?;
        }
        if let Some(NextPageEvidence { sign, entry }) = way_on {
            let problem = source
                .call
                .secrets
                .quote(&format!("is not the whole list: by the map it is the last page, but it has {sign}"));
            return Err(reply.odd(problem).hint(endpoint.map_hint(source.call.secrets.quote(&entry))));
        }
        self.done = true;
        Ok(())
    }
}

async fn fetch(source: &Source<'_>, filters: &Object, position: &Position, size: usize) -> Result<Reply> {
    let endpoint = source.endpoint;
    let paging = &source.endpoint.paging;
    let mut filters = filters.clone();
    endpoint.parent_on(Verb::List).inspect(|parent| _ = filters.remove(parent.field));
    let mut query = endpoint.query(&filters);
    query.extend(paging.sends_limit().then(|| (paging.limit.clone(), size.into())));
    let start = match position {
        Position::Start if paging.style() == PagingStyle::Offset => Some(0.into()),
        Position::Start | Position::Link(_) => None,
        Position::Cursor(cursor) => Some(cursor.clone()),
        Position::Offset(number) | Position::Number(number) => Some((*number).into()),
    };
    query.extend(start.map(|start| (paging.parameter().to_owned(), start)));
    let mut request = source.request(Verb::List, "", None)?;
    (request.route, request.query) = match position {
        Position::Link(link) => source.sender.below_base(link)?,
        _ => (request.route, query_string(&query)),
    };
    source.sender.send(source.call, &request).await.map_err(|error| source.explain(Verb::List, error))
}

/// Detects paging that the map misses. A full last page may have been cut off, so this asks for a page of one row, to
/// see whether the API announces the next page.
async fn detect_unmapped_paging(
    source: &Source<'_>,
    filters: &Object,
    rows: usize,
) -> Result<Option<NextPageEvidence>> {
    let mut reply = fetch(source, filters, &Position::Start, 1).await?;
    let is_cut_off = page::take_items(&mut reply, source.endpoint, false)?.len() < rows;
    let says_so = match source.endpoint.paging.style() {
        PagingStyle::Link => reply.next_link.is_some(),
        _ => reply.body.pointer(&source.endpoint.replies.next_cursor).is_some_and(|cursor| !cursor.is_null()),
    };
    if says_so {
        source.learn(Fact::CursorIsMapped);
    }
    let silent = NextPageEvidence {
        sign: "as many rows as were asked for, and a shorter page shows no cursor either".into(),
        entry: "replies.next_cursor or paging".into(),
    };
    Ok((is_cut_off && !says_so).then_some(silent))
}

/// Before a page without items is trusted, checks that the server refuses a request for an object that cannot exist.
/// One that answers everything with `{}` would make every list seem empty.
async fn ensure_it_can_refuse(source: &Source<'_>, page: &Reply) -> Result<()> {
    if !source.knows(Fact::OmitsEmptyList) {
        let roles = source.map.collection("roles")?;
        let route = source.address("").fill(&roles.route)?.id("no-such-object")?;
        match source.sender.send(source.call, &roles.read_at(route, &Object::new())).await {
            Ok(_) => return Err(page.odd("is not a page of objects").hint(source.endpoint.map_hint("replies.items"))),
            Err(error) if error.is_transient_for_reads() || !error.came_after_sending() => return Err(error),
            Err(_) => _ = source.learn(Fact::OmitsEmptyList),
        }
    }
    Ok(())
}

/// Fails if no item has an ID or a field that is searched by. The API then has another name for that field, and every
/// object would seem to be absent.
fn ensure_recognisable(source: &Source<'_>, reply: &Reply, objects: &[Object], filters: &Object) -> Result<()> {
    let endpoint = source.endpoint;
    let has_ids = !["collections.logs", "collections.permissions"].contains(&endpoint.table.as_str());
    let searched_by =
        ESSENTIAL.into_iter().filter(|field| filters.contains_key(*field) || (*field == "key" && endpoint.is_keyed()));
    let is_missing = |field: &&str| {
        !objects.is_empty() && objects.iter().all(|object| object.get(*field).is_none_or(Value::is_null))
    };
    match searched_by.chain(has_ids.then_some("id")).find(is_missing) {
        Some(field) => Err(reply
            .odd(format!("has an item with no text in `{field}`"))
            .hint(endpoint.map_hint(format!("fields.{field}")))),
        None => Ok(()),
    }
}

/// Every object of a list.
pub fn all<'a>(source: &'a Source<'_>, filters: &'a Object) -> BoxFuture<'a, Result<Vec<Object>>> {
    Box::pin(async {
        let mut pages = Pages::default();
        let mut objects = Vec::new();
        while !pages.done {
            objects.extend(pages.next(source, filters, usize::MAX).await?);
        }
        Ok(objects)
    })
}

/// Lists the children of every parent, newest first. A child inherits the references that it lacks from its parent, as
/// an agent run gets its agent's configuration ID.
async fn below_every_parent(source: &Source<'_>, parent: &Parent, filters: &Object) -> Result<Vec<Object>> {
    let parents = &source.of_parents(parent)?;
    let everything = &Object::new();
    let children_of = |owner: Object| async move {
        let below = Source { parent: id_of(&owner).to_owned(), ..source.clone() };
        let mut children = match all(&below, filters).await {
            // A wrong route gives a 404 too, but then the parent is still listed.
            Err(error) if error.is_not_found() => match all(parents, everything)
                .await?
                .iter()
                .any(|it| id_of(it) == id_of(&owner) && !parents.phase(it).is_absent())
            {
                true => return Err(error.hint(source.endpoint.map_hint("route"))),
                false => vec![],
            },
            listed => listed?,
        };
        let shared =
            owner.iter().filter(|(field, _)| field.ends_with("_id") && source.endpoint.fields.contains_key(*field));
        for (field, value) in shared {
            children.iter_mut().for_each(|child| _ = child.entry(field).or_insert_with(|| value.clone()));
        }
        Ok(children)
    };
    let mut owners = all(parents, everything).await.map_err(|error| no_collection(parents, error))?;
    owners.retain(|owner| !parents.phase(owner).is_absent());
    let mut objects: Vec<Object> = stream::iter(owners).map(children_of).buffered(PARENTS_AT_ONCE).try_concat().await?;
    objects.sort_by_cached_key(|object| Reverse(created_at(object)));
    Ok(objects)
}

/// Adds the hint for a whole list that answers 404, which means a wrong URL, project or route.
pub fn no_collection(source: &Source<'_>, error: Error) -> Error {
    if error.is_not_found() { error.hint(Hint::NoCollection(source.endpoint.table.clone())) } else { error }
}
