//! Reads one object of a collection. A "look" is a single attempt to read it, with no waiting for eventual consistency.

use futures::future::BoxFuture;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use super::Predicate;
use super::identities::Identities;
use super::listings::{Listing, Listings, PageBudget, Purpose};
use super::page::RAW;
use super::pages::{Pages, no_collection};
use super::source::{Fact, Source};
use crate::map::{Object, Phase, Verb, id_of, with_field};
use crate::{Error, Result};

/// How fresh the answer to a read has to be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Freshness {
    /// A cached answer that is a few seconds old will do.
    Recent,
    /// The API is asked now, though it may not show the latest writes yet.
    #[default]
    Current,
    /// The answer shows all that was written before this process began, and this process's own writes to the object.
    CaughtUp,
}

/// The caches that all operations of a process share.
#[derive(Default)]
pub struct Caches {
    pub listings: Listings,
    pub(super) identities: Identities,
}

#[derive(Clone)]
pub struct Reader<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) caches: &'a Caches,
    pub(crate) freshness: Freshness,
    /// The values of the fields that the API does not return.
    pub(crate) assumed: Object,
}

fn with_id(id: &str) -> Object {
    with_field("id", id)
}

fn unless_not_found<T>(fetched: Result<T>) -> Result<Option<T>> {
    match fetched {
        Err(error) if error.is_not_found() => Ok(None),
        fetched => fetched.map(Some),
    }
}

impl Reader<'_> {
    pub fn phase(&self, object: &Object) -> Phase {
        self.source.phase(object)
    }

    pub(super) fn is_present(&self, object: &Object) -> bool {
        !self.phase(object).is_absent()
    }

    pub(crate) fn with_assumed(&self, mut object: Object) -> Object {
        if !object.is_empty() {
            object.extend(self.assumed.clone());
        }
        object
    }

    /// Waits for reads to catch up, if the freshness requires it. With an empty `id`, our own writes are ignored.
    pub(crate) async fn wait_for_consistency(&self, id: &str) -> Result<()> {
        let writes = &self.source.memory.writes;
        match self.freshness {
            Freshness::CaughtUp => writes.catch_up(self.source.call, writes.written_at(id)).await,
            Freshness::Recent | Freshness::Current => Ok(()),
        }
    }

    /// The cached listing for this freshness. `None` if the cache must be bypassed.
    pub(super) async fn listing(&self) -> Option<OwnedMutexGuard<Listing>> {
        let purpose = match self.freshness {
            Freshness::Recent => Purpose::Reads,
            Freshness::Current => return None,
            Freshness::CaughtUp => Purpose::CaughtUp,
        };
        self.caches.listings.open(&self.source, purpose).await
    }

    /// Whether the API has no route for a single object, so that reading one takes a list.
    pub(crate) fn must_list(&self) -> bool {
        self.source.endpoint.get.route.is_empty() || self.source.missing_parent(Verb::Get).is_some()
    }

    /// `None` is proof that the object is gone. A 404 that may mean anything else is an error.
    pub async fn get(&self, id: &str) -> Result<Option<Object>> {
        self.wait_for_consistency(id).await?;
        let object = match self.in_listing(id).await {
            Some(object) => Some(object),
            // If one object can be read only by listing all, cache misses share a second listing that confirms absence.
            None if self.must_list() && self.is_absent_from_caught_up_listing(id).await? => None,
            None => self.locate(id).await?,
        };
        Ok(object.filter(|object| self.is_present(object)))
    }

    /// Finds the object in the cache. `None` is only a cache miss, and no proof of absence.
    async fn in_listing(&self, id: &str) -> Option<Object> {
        let writes = &self.source.memory.writes;
        let page_budget = if self.must_list() { PageBudget::Unlimited } else { PageBudget::Limited };
        // A listing may have been fetched before our own write became visible.
        let mut listing =
            self.listing().await.filter(|_| self.freshness == Freshness::Recent || !writes.has_written(id))?;
        let found = listing.find(&self.source, &with_id(id), page_budget).await;
        found.filter(|object| !writes.is_outdated(object)).map(|object| self.with_assumed(object.clone()))
    }

    async fn is_absent_from_caught_up_listing(&self, id: &str) -> Result<bool> {
        if self.freshness == Freshness::Current || self.source.memory.writes.has_written(id) {
            return Ok(false);
        }
        let caught_up = Self { freshness: Freshness::CaughtUp, ..self.clone() };
        caught_up.wait_for_consistency(id).await?;
        let Some(mut listing) = caught_up.listing().await else { return Ok(false) };
        Ok(listing.find(&self.source, &with_id(id), PageBudget::Unlimited).await.is_none() && listing.is_complete())
    }

    /// Asks the API for the object, whatever its status. `None` is proof that the API no longer has it.
    pub(crate) async fn locate(&self, id: &str) -> Result<Option<Object>> {
        let writes = &self.source.memory.writes;
        let looked_at = Instant::now();
        let found = match self.look(id).await? {
            None if !self.must_list() => self.verify_404(id).await?,
            found => found,
        };
        match found {
            None => writes.look_again(self.source.call, writes.written_at(id), looked_at, || self.look(id)).await,
            found => Ok(found),
        }
    }

    /// Checks a 404 against the list. With a wrong URL or project, the list answers 404 too, which is an error. If the
    /// API only lacks the route for one object, the list has the object.
    async fn verify_404(&self, id: &str) -> Result<Option<Object>> {
        let _alone = self.source.first_goes_alone(Fact::GetRouteWorks).await?;
        let listed = match self.source.missing_parent(Verb::List) {
            Some(parent) => Self { source: self.source.of_parents(parent)?, ..self.clone() },
            None if self.source.knows(Fact::GetRouteWorks) => self.clone(),
            None => return self.in_list_unless_get_works(id).await,
        };
        let first_row = || async { Pages::default().next(&listed.source, &Object::new(), 1).await };
        listed.unless_parent_is_gone(first_row).await.map(|_| None)
    }

    async fn in_list_unless_get_works(&self, id: &str) -> Result<Option<Object>> {
        let get_works = |other: Object| async move { self.try_get_route(&other).await };
        let listed = self
            .unless_parent_is_gone(|| async {
                self.find_unless(&Object::new(), &|object| id_of(object) == id, get_works).await
            })
            .await?;
        Ok(listed.filter(|object| !self.source.memory.writes.is_outdated(object)))
    }

    /// Reads an object that is known to exist, to learn whether the route for one object works.
    pub(super) async fn try_get_route(&self, listed: &Object) -> bool {
        self.source.knows(Fact::GetRouteWorks) || self.fetch(id_of(listed)).await.is_ok()
    }

    /// Reads the object once. `None` proves nothing, since the object or our last change to it may not show yet.
    pub async fn look(&self, id: &str) -> Result<Option<Object>> {
        let object = match self.must_list() {
            true => self.in_list(id).await?,
            false => self.get_once(id).await?,
        };
        Ok(object.filter(|object| !self.source.memory.writes.is_outdated(object)))
    }

    /// Sends one GET for the object. `None` means that the API itself answered 404.
    pub(super) async fn get_once(&self, id: &str) -> Result<Option<Object>> {
        Ok(unless_not_found(self.fetch(id).await)?.map(|(_, object)| object))
    }

    async fn in_list(&self, id: &str) -> Result<Option<Object>> {
        self.unless_parent_is_gone(|| async { self.find_by(&Object::new(), &|object| id_of(object) == id).await }).await
    }

    /// The error from a GET of an object that is in the list. It shows that the map's route for a single object is
    /// wrong.
    pub(crate) async fn missing_get_route(&self, id: &str) -> Option<Error> {
        if self.must_list() {
            return None;
        }
        let refusal = self.fetch(id).await.err().filter(Error::is_not_found)?;
        self.in_list(id).await.ok()??;
        Some(refusal.hint(self.source.endpoint.map_hint("get = false, or get.route,")))
    }

    /// The object as the API sent it, including members that the map does not name.
    pub(crate) async fn raw(&self, id: &str) -> Result<Option<Object>> {
        if !self.must_list() {
            return Ok(unless_not_found(self.fetch(id).await)?.map(|(theirs, _)| theirs));
        }
        let mut pages = Pages::keeping_raw();
        while !pages.done {
            let page = pages.next(&self.source, &Object::new(), usize::MAX).await?;
            if let Some(found) = page.into_iter().find(|object| id_of(object) == id) {
                return Ok(found.get(RAW).and_then(|theirs| theirs.as_object()).cloned());
            }
        }
        Ok(None)
    }

    /// The object both as the API sent it and translated to our field names.
    async fn fetch(&self, id: &str) -> Result<(Object, Object)> {
        let Source { sender, call, endpoint, .. } = &self.source;
        let fetched = async {
            let reply = sender.send(call, &self.source.request(Verb::Get, id, None)?).await?;
            let theirs = endpoint.raw_object_in(&reply)?.cloned().unwrap_or_default();
            let object = self.source.completed(endpoint.object(&theirs), Verb::Get, id);
            match id_of(&object) {
                "" => {
                    Err(reply.odd("has no object with an `id`").hint(endpoint.map_hint("replies.object or fields.id")))
                }
                _ => Ok((theirs, self.with_assumed(object))),
            }
        };
        let found = fetched.await.map_err(|error| self.source.explain(Verb::Get, error))?;
        self.source.learn(Fact::GetRouteWorks);
        Ok(found)
    }

    /// The first object that is `wanted`. `filters` go to the API, which may ignore them.
    pub(crate) async fn find_by(&self, filters: &Object, wanted: Predicate<'_>) -> Result<Option<Object>> {
        self.find_unless(filters, wanted, |_| async { false }).await
    }

    /// Like `find_by`, but with a way to avoid reading all of a long list. Once the list proves long, `can_stop` gets
    /// one of its objects, and says whether the caller has a cheaper way to its answer. The result is then `None`.
    pub(crate) async fn find_unless<F: Future<Output = bool>>(
        &self,
        filters: &Object,
        wanted: Predicate<'_>,
        can_stop: impl FnOnce(Object) -> F,
    ) -> Result<Option<Object>> {
        let source = self.source.below(filters);
        let mut pages = Pages::default();
        let mut can_stop = Some(can_stop);
        while !pages.done {
            let mut page = pages.next(&source, filters, usize::MAX).await?;
            if pages.is_long() {
                source.learn(Fact::ListIsLong);
            }
            if let Some(position) = page.iter().position(wanted) {
                return Ok(Some(self.with_assumed(page.swap_remove(position))));
            }
            if pages.is_long()
                && let Some(other) = page.into_iter().rfind(|object| self.is_present(object))
                && let Some(can_stop) = can_stop.take()
                && can_stop(other).await
            {
                break;
            }
        }
        Ok(None)
    }

    /// Read-after-write: repeats `look` until it finds what was just written, or until reads have caught up.
    pub async fn until_seen<T, F>(&self, look: impl Fn() -> F) -> Result<Option<T>>
    where
        F: Future<Output = Result<Option<T>>>,
    {
        // Giving up here can orphan the object, so any error gets a second try.
        let look = || async {
            match look().await {
                Err(_) => look().await,
                found => found,
            }
        };
        let now = Instant::now();
        match look().await? {
            None => self.source.memory.writes.look_again(self.source.call, now, now, look).await,
            found => Ok(found),
        }
    }

    /// Runs `list`, and treats its 404 as an empty result if the parent is proved to be gone.
    pub(super) async fn unless_parent_is_gone<T: Default, F>(&self, list: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let parent = self.source.endpoint.parent_on(Verb::List).filter(|_| !self.source.parent.is_empty());
        match (list().await, parent) {
            (Err(error), Some(parent)) if error.is_not_found() => {
                let parents = Self {
                    source: self.source.of_parents(parent)?,
                    freshness: Freshness::Current,
                    assumed: Object::new(),
                    caches: self.caches,
                };
                match parents.boxed_get(&self.source.parent).await? {
                    // The parent may have been too new to show.
                    Some(_) => list().await.map_err(|error| no_collection(&self.source, error)),
                    None => Ok(T::default()),
                }
            }
            (listed, _) => listed.map_err(|error| no_collection(&self.source, error)),
        }
    }

    fn boxed_get<'s>(&'s self, id: &'s str) -> BoxFuture<'s, Result<Option<Object>>> {
        Box::pin(self.get(id))
    }
}
