//! A collection of objects. Every request for an object goes through here.

use std::collections::HashSet;

use futures::future::BoxFuture;
use reqwest::Method;
use serde_json::Value;

use crate::{Call, Client, Error, Object, Request, Result, Route, id_of};

const PAGE_SIZE: usize = 100;
/// Ends a list whose cursors never repeat and never end.
const MOST_PAGES: usize = 10_000;

#[derive(Clone)]
pub struct Collection<'a> {
    pub(crate) client: &'a Client,
    pub(crate) call: &'a Call,
    pub(crate) route: Route,
    parent: Option<(Box<Collection<'a>>, String)>,
    /// There is no route for one object, so it is found by listing.
    pub(crate) list_only: bool,
    use_snapshots: bool,
}

/// How far a listing has come.
#[derive(Default)]
pub(crate) struct Pages {
    cursor: Option<String>,
    seen: HashSet<String>,
    pub fetched: usize,
    pub done: bool,
}

impl<'a> Collection<'a> {
    pub fn new(client: &'a Client, call: &'a Call, project: &str, name: &'static str) -> Result<Self> {
        let route = Route::project(project)?.fixed(name);
        Ok(Self { client, call, route, parent: None, list_only: false, use_snapshots: false })
    }

    /// The collection below one of this collection's objects.
    pub fn child(&self, id: &str, name: &'static str) -> Result<Self> {
        let parent = Some((Box::new(self.clone()), id.to_owned()));
        Ok(Self { route: self.route.id(id)?.fixed(name), parent, list_only: false, ..self.clone() })
    }

    pub fn list_only(self, list_only: bool) -> Self {
        Self { list_only, ..self }
    }

    /// Lets reads be answered from a listing that is a few seconds old.
    pub fn use_snapshots(self, use_snapshots: bool) -> Self {
        Self { use_snapshots, ..self }
    }

    /// `None` is proof that the object is gone. A 404 that may mean anything else is an error.
    pub async fn get(&self, id: &str) -> Result<Option<Object>> {
        match self.get_recent(id).await {
            Some(object) => Ok(Some(object)),
            None => self.get_afresh(id).await,
        }
    }

    /// The object if a snapshot has it. `None` proves nothing.
    pub async fn get_recent(&self, id: &str) -> Option<Object> {
        if self.use_snapshots { self.client.snapshots.look_up(self, id).await } else { None }
    }

    /// The IDs that a snapshot has, which may not be all.
    pub async fn recent_ids(&self) -> Vec<String> {
        if self.use_snapshots { self.client.snapshots.ids(self).await.unwrap_or_default() } else { Vec::new() }
    }

    pub async fn get_afresh(&self, id: &str) -> Result<Option<Object>> {
        if self.list_only {
            return self.unless_parent_is_gone(self.find(&Object::new(), |object| id_of(object) == id).await).await;
        }
        match self.client.send(self.call, &Request::get(self.route.id(id)?, &Object::new())).await {
            Err(error) if error.is_api_status(404) => {
                // A wrong URL or project gives a 404 too, but then so does the collection.
                self.unless_parent_is_gone(self.next_page(&Object::new(), 1, &mut Pages::default()).await)
                    .await
                    .map(|_| None)
            }
            reply => reply.map(Some),
        }
    }

    /// Newest first. `filters` go to the API as they are.
    pub async fn list(&self, filters: &Object, at_most: usize) -> Result<Vec<Object>> {
        let (mut pages, mut objects) = (Pages::default(), Vec::new());
        while !pages.done && objects.len() < at_most {
            objects.extend(self.next_page(filters, at_most - objects.len(), &mut pages).await?);
        }
        objects.truncate(at_most);
        Ok(objects)
    }

    /// The objects whose fields are exactly these, where null means not set. None, if the parent is gone.
    pub async fn matching(&self, fields: &Object) -> Result<Vec<Object>> {
        let mut objects = self.unless_parent_is_gone(self.list(fields, usize::MAX).await).await?;
        objects.retain(|object| has_fields(object, fields));
        Ok(objects)
    }

    /// The newest object with these fields that is also `wanted`.
    pub async fn find(&self, fields: &Object, wanted: impl Fn(&Object) -> bool) -> Result<Option<Object>> {
        let mut pages = Pages::default();
        while !pages.done {
            let page = self.next_page(fields, PAGE_SIZE, &mut pages).await?;
            if let Some(found) = page.into_iter().find(|object| has_fields(object, fields) && wanted(object)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    pub(crate) async fn next_page(&self, filters: &Object, at_most: usize, pages: &mut Pages) -> Result<Vec<Object>> {
        let mut query = filters.clone();
        query.insert("limit".into(), at_most.min(PAGE_SIZE).into());
        query.insert("cursor".into(), pages.cursor.clone().into());
        let mut page = self.client.send(self.call, &Request::get(self.route.clone(), &query)).await?;
        let not_a_page = || Error::odd_reply("is not a page of objects");
        let Some(Value::Array(items)) = page.remove("items") else { return Err(not_a_page()) };
        pages.fetched += 1;
        pages.cursor = match page.remove("next_cursor") {
            Some(Value::String(cursor)) => Some(cursor).filter(|cursor| !cursor.is_empty()),
            Some(Value::Null) | None => None,
            Some(_) => return Err(not_a_page()),
        };
        match &pages.cursor {
            None => pages.done = true,
            Some(cursor) if !pages.seen.insert(cursor.clone()) => return Err(Error::odd_reply("repeats a cursor")),
            Some(_) if pages.fetched >= MOST_PAGES => {
                return Err(Error::odd_reply(format!("goes on past {MOST_PAGES} pages")));
            }
            Some(_) => {}
        }
        items
            .into_iter()
            .map(|item| if let Value::Object(object) = item { Ok(object) } else { Err(not_a_page()) })
            .collect()
    }

    pub async fn patch(&self, id: &str, changes: Object) -> Result<Object> {
        self.write(Request::write(Method::PATCH, self.route.id(id)?, Some(changes))).await
    }

    pub async fn put(&self, id: &str, body: Object) -> Result<Object> {
        self.write(Request::write(Method::PUT, self.route.id(id)?, Some(body))).await
    }

    /// What the API says is not there counts as deleted.
    pub async fn delete(&self, id: &str) -> Result<()> {
        match self.write(Request::write(Method::DELETE, self.route.id(id)?, None)).await {
            Err(error) if !error.is_api_status(404) => Err(error),
            _ => Ok(()),
        }
    }

    async fn write(&self, request: Request) -> Result<Object> {
        let _writing = self.client.snapshots.suspend();
        self.client.send(self.call, &request).await
    }

    /// A collection whose parent is proved gone is empty.
    async fn unless_parent_is_gone<T: Default>(&self, listed: Result<T>) -> Result<T> {
        match (listed, &self.parent) {
            (Err(error), Some((parent, id))) if error.is_api_status(404) => match parent.boxed_get(id).await? {
                Some(_) => Err(error),
                None => Ok(T::default()),
            },
            (listed, _) => listed,
        }
    }

    fn boxed_get<'s>(&'s self, id: &'s str) -> BoxFuture<'s, Result<Option<Object>>> {
        Box::pin(self.get_afresh(id))
    }
}

/// The API may ignore a filter, and has none for "not set".
fn has_fields(object: &Object, fields: &Object) -> bool {
    fields.iter().all(|(name, wanted)| object.get(name).unwrap_or(&Value::Null) == wanted)
}
