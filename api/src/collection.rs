//! A collection of objects, and the ways to read it. Every request for an object goes through one.

use std::cmp::Reverse;

use futures::future::BoxFuture;
use futures::{StreamExt, stream};
use jiff::Timestamp;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use crate::pages::{Pages, Source};
use crate::request::Request;
use crate::route::Route;
use crate::snapshot::{Listing, Purpose};
use crate::{
    Call, Client, Hint, Limit, Object, Phase, Result, Verdict, created_at, has_fields, id_of, status_of, wait,
    with_field,
};

const LISTINGS_AT_ONCE: usize = 8;

pub(crate) type Test<'t> = &'t (dyn Fn(&Object) -> bool + Sync);

/// Which shared listing may answer a read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listings {
    None,
    /// One that is a few seconds old.
    Recent,
    /// One that began after `outlast_lag`, which the caller has waited for.
    CaughtUp,
}

#[derive(Clone)]
pub struct Collection<'a> {
    pub(crate) client: &'a Client,
    pub(crate) source: Source<'a>,
    pub(crate) project: &'a str,
    pub(crate) parent: Option<(Box<Collection<'a>>, String)>,
    /// There is no route for one object, so it is found by listing.
    list_only: bool,
    listings: Listings,
}

fn with_id(id: &str) -> Object {
    with_field("id", id)
}

impl<'a> Collection<'a> {
    pub fn new(client: &'a Client, call: &'a Call, project: &'a str, name: &str) -> Result<Self> {
        Self::below("", client, call, project, name)
    }

    fn below(parent_id: &str, client: &'a Client, call: &'a Call, project: &'a str, name: &str) -> Result<Self> {
        let endpoint = client.sender.map.collection(name)?;
        let source =
            Source { sender: &client.sender, call, endpoint, route: Route::fill(&endpoint.route, project, parent_id)? };
        Ok(Self { client, source, project, parent: None, list_only: false, listings: Listings::None })
    }

    /// The collection below one of this collection's objects.
    pub fn child(&self, id: &str, name: &str) -> Result<Self> {
        let child = Self::below(id, self.client, self.source.call, self.project, name)?;
        Ok(Self { parent: Some((Box::new(self.clone()), id.to_owned())), listings: self.listings, ..child })
    }

    pub fn list_only(self, list_only: bool) -> Self {
        Self { list_only, ..self }
    }

    pub fn answered_by(self, listings: Listings) -> Self {
        Self { listings, ..self }
    }

    pub fn phase(&self, object: &Object) -> Phase {
        self.client.sender.map.statuses.phase(status_of(object))
    }

    fn is_present(&self, object: &Object) -> bool {
        !self.phase(object).is_absent()
    }

    /// `None` is proof that the object is gone. A 404 that may mean anything else is an error.
    pub async fn get(&self, id: &str) -> Result<Option<Object>> {
        let object = match self.get_recent(id).await {
            Some(object) => Some(object),
            None if self.is_absent_from_second_listing(id).await? => None,
            None => self.locate(id).await?,
        };
        Ok(object.filter(|object| self.is_present(object)))
    }

    /// As `get`, once reads show the last write to the object.
    pub async fn get_caught_up(&self, id: &str) -> Result<Option<Object>> {
        self.client.recent.outlast(self.source.call, self.client.recent.written_at(id)).await?;
        self.get(id).await
    }

    /// As `get`, but where the ID is gone, another object with the same `fields` will do.
    pub async fn get_or_equal(&self, id: &str, fields: &Object) -> Result<Option<Object>> {
        if let Some(object) = self.get(id).await? {
            return Ok(Some(object));
        }
        if let Some(mut listing) = self.snapshot(Purpose::CaughtUp).await.filter(|listing| listing.is_complete()) {
            return Ok(listing.equal_to(fields).filter(|object| self.is_present(object)).cloned());
        }
        Ok(self.matching(fields).await?.pop())
    }

    async fn snapshot(&self, purpose: Purpose) -> Option<OwnedMutexGuard<Listing>> {
        let purpose = match (self.listings, purpose) {
            (Listings::None, _) => return None,
            (Listings::CaughtUp, Purpose::Reads) => Purpose::CaughtUp,
            _ => purpose,
        };
        self.client.snapshots.listing(&self.source, purpose).await
    }

    /// The object if a snapshot has it. `None` proves nothing.
    async fn get_recent(&self, id: &str) -> Option<Object> {
        let mut listing = self.snapshot(Purpose::Reads).await?;
        let found = listing.find(&self.source, &with_id(id), self.list_only).await;
        found.filter(|object| !self.client.recent.is_outdated(object)).cloned()
    }

    /// From a snapshot: the object with this ID, and all newer ones that have these `fields`. Newest first.
    pub async fn recent_since(&self, id: &str, fields: &Object) -> Option<Vec<Object>> {
        let mut listing = self.snapshot(Purpose::Reads).await?;
        let since = created_at(listing.find(&self.source, &with_id(id), false).await?);
        // Only a list that has gone on to older objects is sure to have reached all that are as new.
        if created_at(listing.objects().last()?) >= since && !listing.is_complete() {
            return None;
        }
        let is_wanted = |object: &&Object| has_fields(object, fields) && created_at(object) >= since;
        let mut objects: Vec<Object> = listing.objects().iter().filter(is_wanted).cloned().collect();
        objects.sort_by_cached_key(|object| Reverse(created_at(object)));
        Some(objects)
    }

    /// From a snapshot: the object with this ID in the collection `name` below any of this one's. `None` proves nothing.
    pub async fn recent_child(&self, name: &str, id: &str) -> Option<Object> {
        let mut listing = self.snapshot(Purpose::Children).await?;
        if listing.is_new() {
            let asked_at = Instant::now();
            let children_of = |parent: Object| async move {
                self.child(id_of(&parent), name).ok()?.list(&Object::new(), usize::MAX, &|_| true).await.ok()
            };
            let parents = self.list(&Object::new(), usize::MAX, &|_| true).await.unwrap_or_default();
            let children: Vec<_> = stream::iter(parents).map(children_of).buffered(LISTINGS_AT_ONCE).collect().await;
            listing.fill(children.into_iter().flatten().flatten(), &with_id(id), asked_at);
        }
        listing.find(&self.source, &with_id(id), false).await.cloned()
    }

    /// Where asking for one object means listing all, the objects that a snapshot lacks share that question.
    async fn is_absent_from_second_listing(&self, id: &str) -> Result<bool> {
        if !self.list_only || self.listings == Listings::None || self.client.recent.has(id) {
            return Ok(false);
        }
        self.outlast_lag().await?;
        let Some(mut listing) = self.snapshot(Purpose::CaughtUp).await else { return Ok(false) };
        Ok(listing.find(&self.source, &with_id(id), true).await.is_none() && listing.is_complete())
    }

    /// Returns once reads show all that was written before this process began. Says whether that took a wait.
    pub async fn outlast_lag(&self) -> Result<bool> {
        let recent = &self.client.recent;
        let may_lag = recent.may_lag(recent.started());
        self.client.outlast_lag(self.source.call).await.map(|()| may_lag)
    }

    /// Asks the API for the object, whatever its status. `None` is proof that the API no longer has it.
    pub(crate) async fn locate(&self, id: &str) -> Result<Option<Object>> {
        let (recent, looked_at) = (&self.client.recent, Instant::now());
        if let Some(object) = self.peek(id).await? {
            return Ok(Some(object));
        }
        if !self.list_only {
            // A wrong URL or project gives a 404 too, but then so does the collection.
            self.unless_parent_is_gone(|| async { Pages::default().next(&self.source, &Object::new(), 1).await })
                .await?;
        }
        recent.look_again(self.source.call, recent.written_at(id), looked_at, || self.peek(id)).await
    }

    /// One look, for a wait. `None` proves nothing: the object, or our last change to it, may not show yet.
    pub async fn peek(&self, id: &str) -> Result<Option<Object>> {
        let Source { sender, call, endpoint, route } = &self.source;
        let object = if self.list_only {
            let has_id = |object: &Object| id_of(object) == id;
            self.unless_parent_is_gone(|| async { self.find(&Object::new(), &has_id).await }).await?
        } else {
            match sender.send(call, &Request::get(endpoint, route.id(id)?, &Object::new())).await {
                Err(error) if error.is_api_status(404) => None,
                reply => Some(reply?.object(endpoint)?),
            }
        };
        Ok(object.filter(|object| !self.client.recent.is_outdated(object)))
    }

    /// The newest objects that are `wanted`, newest first. `filters` go to the API, which may ignore them.
    pub async fn list(&self, filters: &Object, at_most: usize, wanted: Test<'_>) -> Result<Vec<Object>> {
        // A page of one does not show the list's order.
        let mut objects = self.newest(filters, at_most.max(2), wanted, &|objects, _| objects.len() >= at_most).await?;
        objects.truncate(at_most);
        Ok(objects)
    }

    /// The objects with these `fields`, newest first, down to the first that `is_last` and all others of its time:
    /// nothing tells which of those came first.
    pub async fn newest_down_to(&self, fields: &Object, is_last: Test<'_>) -> Result<Vec<Object>> {
        let wanted = |object: &Object| has_fields(object, fields);
        let end = |objects: &[Object]| objects.iter().filter(|object| is_last(object)).map(created_at).max();
        let is_past_the_end = |objects: &[Object], reached| end(objects) > Some(reached);
        let mut objects = self.newest(fields, usize::MAX, &wanted, &is_past_the_end).await?;
        let end = end(&objects);
        objects.retain(|object| Some(created_at(object)) >= end);
        Ok(objects)
    }

    /// `are_enough` is also given the time that the list has reached.
    async fn newest(
        &self,
        filters: &Object,
        first_page: usize,
        wanted: Test<'_>,
        are_enough: &(dyn Fn(&[Object], Timestamp) -> bool + Sync),
    ) -> Result<Vec<Object>> {
        let (mut pages, mut objects, mut first, mut last) = (Pages::default(), Vec::new(), None, None);
        while !pages.done {
            let size = if pages.fetched == 0 { first_page } else { usize::MAX };
            let page = pages.next(&self.source, filters, size).await?;
            (first, last) = (first.or(page.first().map(created_at)), page.last().map(created_at).or(last));
            objects.extend(page.into_iter().filter(wanted));
            // Only times that differ show that a list starts with the newest. Any other is read to its end.
            if first > last && last.is_some_and(|reached| are_enough(&objects, reached)) {
                break;
            }
        }
        if first < last {
            objects.reverse();
        }
        objects.sort_by_cached_key(|object| Reverse(created_at(object)));
        Ok(objects)
    }

    /// The objects whose fields are exactly these, where null means not set. None, if the parent is gone.
    pub async fn matching(&self, fields: &Object) -> Result<Vec<Object>> {
        let wanted = |object: &Object| has_fields(object, fields) && self.is_present(object);
        self.unless_parent_is_gone(|| self.list(fields, usize::MAX, &wanted)).await
    }

    /// The first object in the list that has these fields and is `wanted`.
    pub(crate) async fn find(&self, fields: &Object, wanted: Test<'_>) -> Result<Option<Object>> {
        let mut pages = Pages::default();
        while !pages.done {
            let page = pages.next(&self.source, fields, usize::MAX).await?;
            if let Some(found) = page.into_iter().find(|object| has_fields(object, fields) && wanted(object)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Looks for something that a write has made just now, for as long as reads may lag.
    pub async fn look_for_new<T, F>(&self, look: impl Fn() -> F) -> Result<Option<T>>
    where
        F: Future<Output = Result<Option<T>>>,
    {
        // Giving up here can leave an orphan, so even a refusal gets a second try.
        let look = || async {
            match look().await {
                Err(_) => look().await,
                found => found,
            }
        };
        let now = Instant::now();
        match look().await? {
            None => self.client.recent.look_again(self.source.call, now, now, look).await,
            found => Ok(found),
        }
    }

    /// See `wait::until`.
    pub async fn wait<T, F>(
        &self,
        limit: Limit,
        seen: &mut T,
        look: impl Fn() -> F,
        judge: impl FnMut(&T) -> Verdict,
    ) -> Result<()>
    where
        F: Future<Output = Result<Option<T>>>,
    {
        wait::until(self.source.call, self.client.sender.clock, limit, seen, look, judge).await
    }

    /// A look at work that goes on while the API is down, so an outage is waited out as in any wait for it.
    pub async fn despite_outage<T, F>(&self, limit: Limit, look: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let outage = match look().await {
            Err(error) if error.is_transient_for_reads() => error,
            looked => return looked,
        };
        let judge = |seen: &Option<T>| match seen {
            Some(_) => Verdict::Done("the API has answered".into()),
            None => Verdict::Pending("waiting for the API to answer".into()),
        };
        let mut seen = None;
        self.wait(limit, &mut seen, || async { Ok(Some(Some(look().await?))) }, judge).await?;
        seen.ok_or(outage)
    }

    /// A collection whose parent is proved gone is empty.
    async fn unless_parent_is_gone<T: Default, F>(&self, list: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        match (list().await, &self.parent) {
            (Err(error), Some((parent, id))) if error.is_api_status(404) => match parent.boxed_get(id).await? {
                // The parent may have been too new to show.
                Some(_) => list().await,
                None => Ok(T::default()),
            },
            (Err(error), None) if error.is_api_status(404) => Err(error.hint(Hint::NoCollection)),
            (listed, _) => listed,
        }
    }

    fn boxed_get<'s>(&'s self, id: &'s str) -> BoxFuture<'s, Result<Option<Object>>> {
        Box::pin(async { Ok(self.locate(id).await?.filter(|object| self.is_present(object))) })
    }
}
