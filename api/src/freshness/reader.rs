//! Reading one object of a collection.

use futures::future::BoxFuture;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use super::Test;
use super::listings::{Effort, LIFETIME, Listing, Purpose};
use super::page::RAW;
use super::pages::{Pages, no_collection};
use super::source::Source;
use crate::Result;
use crate::map::{Object, Phase, Verb, has_fields, id_of, with_field};

/// How fresh the answer to a read has to be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Freshness {
    /// One that is a few seconds old will do.
    Recent,
    /// It is asked for now, though it may not show the latest writes.
    #[default]
    Current,
    /// It shows all that was written before this process began, and this process's own writes to the object.
    CaughtUp,
}

/// What one look for an object proves.
pub enum Lookup {
    Found(Object),
    /// By a whole list or by the API's own 404, after reads have caught up.
    Absent,
    /// The object, or our last change to it, may not show yet.
    NotSeenYet,
}

impl Lookup {
    pub fn found(self) -> Option<Object> {
        if let Self::Found(object) = self { Some(object) } else { None }
    }
}

/// That a single object is where the map says, as `Source::prove` keeps it.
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

    /// Waits as long as the freshness asks for. With no `id`, this process's own writes do not count.
    pub(crate) async fn be_fresh(&self, id: &str) -> Result<()> {
        let writes = &self.source.memory.writes;
        match self.freshness {
            Freshness::CaughtUp => writes.catch_up(self.source.call, writes.written_at(id)).await,
            Freshness::Recent | Freshness::Current => Ok(()),
        }
    }

    /// The shared listing that is fresh enough, if there may be one.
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
        self.be_fresh(id).await?;
        let object = match self.in_listing(id).await {
            Some(object) => Some(object),
            // Where asking for one object means listing all, the objects that a listing lacks share that question.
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
            let equal = listing.find(&self.source, fields, Effort::InProportion).await;
            return Ok(equal.filter(|object| self.is_present(object)).cloned());
        }
        Ok(self.matching(fields).await?.pop())
    }

    /// `None` proves nothing.
    async fn in_listing(&self, id: &str) -> Option<Object> {
        let (writes, effort) =
            (&self.source.memory.writes, if self.must_list() { Effort::WhateverItTakes } else { Effort::InProportion });
        // A listing may have begun before our own write showed.
        let mut listing =
            self.listing().await.filter(|_| self.freshness == Freshness::Recent || !writes.has_written(id))?;
        let found = listing.find(&self.source, &with_id(id), effort).await;
        found.filter(|object| !writes.is_outdated(object)).map(|object| self.with_assumed(object.clone()))
    }

    async fn is_absent_from_caught_up_listing(&self, id: &str) -> Result<bool> {
        if self.freshness == Freshness::Current || self.source.memory.writes.has_written(id) {
            return Ok(false);
        }
        let caught_up = Self { freshness: Freshness::CaughtUp, ..self.clone() };
        caught_up.be_fresh(id).await?;
        let Some(mut listing) = caught_up.listing().await else { return Ok(false) };
        Ok(listing.find(&self.source, &with_id(id), Effort::WhateverItTakes).await.is_none() && listing.is_complete())
    }

    /// Asks the API for the object, whatever its status. `None` is proof that the API no longer has it.
    pub(crate) async fn locate(&self, id: &str) -> Result<Option<Object>> {
        let (writes, looked_at) = (&self.source.memory.writes, Instant::now());
        let mut found = self.look(id).await?.found();
        if found.is_none() && !self.must_list() {
            found = self.despite_404(id).await?;
        }
        if found.is_some() {
            return Ok(found);
        }
        let look = || async { Ok(self.look(id).await?.found()) };
        writes.look_again(self.source.call, writes.written_at(id), looked_at, look).await
    }

    /// A wrong URL or project gives a 404 too, but then so does the list. So does a route that the API lacks, and
    /// then the list has the object.
    async fn despite_404(&self, id: &str) -> Result<Option<Object>> {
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

    /// One look, with no waiting.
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
                    Err(reply.odd("has no object with an `id`").hint(endpoint.mended_by("replies.object or fields.id")))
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
    pub(crate) async fn find(&self, fields: &Object, wanted: Test<'_>) -> Result<Option<Object>> {
        self.find_by(fields, &|object| has_fields(object, fields) && wanted(object)).await
    }

    /// The first object that is `wanted`. `filters` go to the API, which may ignore them.
    pub(crate) async fn find_by(&self, filters: &Object, wanted: Test<'_>) -> Result<Option<Object>> {
        let (mut pages, source) = (Pages::default(), self.source.below(filters));
        while !pages.done {
            if let Some(found) = pages.next(&source, filters, usize::MAX).await?.into_iter().find(wanted) {
                return Ok(Some(self.with_assumed(found)));
            }
        }
        Ok(None)
    }

    /// Whether no object had this `identity` a moment ago, in any letter case. Many creates share the one listing.
    pub(crate) async fn is_known_to_lack(&self, identity: &Object) -> bool {
        let source = &self.source.below(identity);
        // Nothing was below a parent before we made it, which is as good as a listing from that moment.
        let parent_made_at =
            source.endpoint.parent_on(Verb::List).and_then(|_| source.memory.writes.made_at(&source.parent));
        if parent_made_at.is_some_and(|at| at.elapsed() < source.sender.scale.scaled(LIFETIME)) {
            return true;
        }
        let Some(mut listing) = source.memory.listings.open(source, Purpose::Creates).await else { return false };
        let is_absent = listing.find(source, identity, Effort::InProportion).await.is_none();
        // Objects that lack what is searched by prove nothing. A look of its own then says so.
        let has_a_field = |object: &Object| identity.keys().any(|field| object.contains_key(field));
        is_absent && listing.is_complete() && !listing.has_ended() && listing.objects().first().is_none_or(has_a_field)
    }

    /// Looks for something that a write has made just now, until it shows or reads have caught up.
    pub async fn until_seen<T, F>(&self, look: impl Fn() -> F) -> Result<Option<T>>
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
            None => self.source.memory.writes.look_again(self.source.call, now, now, look).await,
            found => Ok(found),
        }
    }

    /// A collection whose parent is proved gone is empty.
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
