//! Reads one object of a collection. A "look" is a single attempt to read it, with no waiting for eventual consistency.

use futures::future::BoxFuture;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use super::Predicate;
use super::listings::{LIFETIME, Listing, PageBudget, Purpose};
use super::page::RAW;
use super::pages::{Pages, no_collection};
use super::source::Source;
use crate::Result;
use crate::map::{Object, Phase, Verb, has_fields, id_of, with_field};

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

/// What a single read of an object proves.
pub enum Lookup {
    Found(Object),
    /// The object does not exist: a complete list lacks it, after reads have caught up.
    Absent,
    /// The object, or our last change to it, may not show yet.
    NotSeenYet,
}

impl Lookup {
    pub fn found(self) -> Option<Object> {
        if let Self::Found(object) = self { Some(object) } else { None }
    }
}

/// A key for `Source::prove`: the map's route for a single object has returned one.
const GET: &str = "get";

#[derive(Clone)]
pub struct Reader<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) freshness: Freshness,
    /// The values of the fields that the API does not return.
    pub(crate) assumed: Object,
}

fn with_id(id: &str) -> Object {
    with_field("id", id)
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
        self.source.memory.listings.open(&self.source, purpose).await
    }

    /// Whether one object can be found only by listing.
    fn must_list(&self) -> bool {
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

    /// As `get`, but where the ID is gone, another object with the same `fields` will do.
    pub async fn get_or_equal(&self, id: &str, fields: &Object) -> Result<Option<Object>> {
        if let Some(object) = self.get(id).await? {
            return Ok(Some(object));
        }
        let caught_up = Self { freshness: Freshness::CaughtUp, ..self.clone() };
        if let Some(mut listing) = caught_up.listing().await.filter(|listing| listing.is_complete()) {
            let equal = listing.find(&self.source, fields, PageBudget::Limited).await;
            return Ok(equal.filter(|object| self.is_present(object)).cloned());
        }
        Ok(self.matching(fields).await?.pop())
    }

    /// Finds the object in the cache. `None` is only a cache miss, and no proof of absence.
    async fn in_listing(&self, id: &str) -> Option<Object> {
        let (writes, page_budget) =
            (&self.source.memory.writes, if self.must_list() { PageBudget::Unlimited } else { PageBudget::Limited });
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
        let (writes, looked_at) = (&self.source.memory.writes, Instant::now());
        let found = match self.look(id).await? {
            Lookup::Found(object) => Some(object),
            Lookup::Absent => return Ok(None),
            Lookup::NotSeenYet if self.must_list() => None,
            Lookup::NotSeenYet => self.verify_404(id).await?,
        };
        if found.is_some() {
            return Ok(found);
        }
        let look = || async { Ok(self.look(id).await?.found()) };
        writes.look_again(self.source.call, writes.written_at(id), looked_at, look).await
    }

    /// Checks a 404 against the list. With a wrong URL or project, the list answers 404 too, which is an error. If the
    /// API only lacks the route for one object, the list has the object.
    async fn verify_404(&self, id: &str) -> Result<Option<Object>> {
        let (writes, everything) = (&self.source.memory.writes, &Object::new());
        if self.source.has_proven(GET) || self.source.missing_parent(Verb::List).is_some() {
            let listed = match self.source.missing_parent(Verb::List) {
                Some(parent) => Self { source: self.source.of_parents(parent)?, ..self.clone() },
                None => self.clone(),
            };
            let first_page = || async { Pages::default().next(&listed.source, everything, 1).await };
            return listed.unless_parent_is_gone(first_page).await.map(|_| None);
        }
        let listed =
            self.unless_parent_is_gone(|| async { self.find(everything, &|object| id_of(object) == id).await }).await?;
        Ok(listed.filter(|object| !writes.is_outdated(object)))
    }

    /// Reads the object once, without waiting for reads to catch up.
    pub async fn look(&self, id: &str) -> Result<Lookup> {
        let (writes, looked_at) = (&self.source.memory.writes, Instant::now());
        let object = match self.must_list() {
            true => {
                self.unless_parent_is_gone(|| async { self.find(&Object::new(), &|object| id_of(object) == id).await })
                    .await?
            }
            false => self.fetch(id).await?.map(|(_, object)| object),
        };
        Ok(match object {
            Some(object) if !writes.is_outdated(&object) => Lookup::Found(object),
            None if self.must_list() && writes.had_caught_up(looked_at, id) => Lookup::Absent,
            _ => Lookup::NotSeenYet,
        })
    }

    /// The object as the API spells it, with the members that the map does not name.
    pub(crate) async fn raw(&self, id: &str) -> Result<Option<Object>> {
        if !self.must_list() {
            return Ok(self.fetch(id).await?.map(|(theirs, _)| theirs));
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

    /// The object as the API spells it, and under our names. `None` is the API's own 404.
    async fn fetch(&self, id: &str) -> Result<Option<(Object, Object)>> {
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
        match fetched.await {
            Err(error) if error.is_not_found() => Ok(None),
            Err(error) => Err(self.source.explain(Verb::Get, error)),
            Ok(found) => {
                self.source.prove(GET);
                Ok(Some(found))
            }
        }
    }

    /// The first object in the list that has these fields and is `wanted`.
    pub(crate) async fn find(&self, fields: &Object, wanted: Predicate<'_>) -> Result<Option<Object>> {
        self.find_by(fields, &|object| has_fields(object, fields) && wanted(object)).await
    }

    /// The first object that is `wanted`. `filters` go to the API, which may ignore them.
    pub(crate) async fn find_by(&self, filters: &Object, wanted: Predicate<'_>) -> Result<Option<Object>> {
        let (mut pages, source) = (Pages::default(), self.source.below(filters));
        while !pages.done {
            if let Some(found) = pages.next(&source, filters, usize::MAX).await?.into_iter().find(wanted) {
                return Ok(Some(self.with_assumed(found)));
            }
        }
        Ok(None)
    }

    /// The existence check that many creates share: whether a cached listing shows no object with this `identity`, in
    /// any letter case. `false` means that the caller has to check for itself.
    pub(crate) async fn is_known_to_lack(&self, identity: &Object) -> bool {
        let source = &self.source.below(identity);
        // A parent that we have just created had no children then, which is as good as a listing from that moment.
        let parent_made_at =
            source.endpoint.parent_on(Verb::List).and_then(|_| source.memory.writes.made_at(&source.parent));
        if parent_made_at.is_some_and(|at| at.elapsed() < source.sender.scale.scaled(LIFETIME)) {
            return true;
        }
        let Some(mut listing) = source.memory.listings.open(source, Purpose::Creates).await else { return false };
        let is_absent = listing.find(source, identity, PageBudget::Limited).await.is_none();
        // If the objects lack the identity fields, a miss proves nothing. The create's own check then reports that.
        let has_a_field = |object: &Object| identity.keys().any(|field| object.contains_key(field));
        is_absent && listing.is_complete() && !listing.has_ended() && listing.objects().first().is_none_or(has_a_field)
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
