//! A listing is a short-lived cache of a collection's list, so that many lookups share a few list requests.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};
use tokio::time::Instant;

use super::pages::Pages;
use super::source::Source;
use crate::map::{Object, Verb};

/// How long a listing stays valid. A create's existence check can be this stale, so after a lost reply, an object of
/// the same name that someone else made within this time could be mistaken for ours.
pub const LIFETIME: Duration = Duration::from_secs(20);
/// Up to this many lookups, a request for each costs less than listing a collection of unknown length.
const SINGLE_QUESTIONS: usize = 4;
/// A listing may fetch this many pages, and one more for every few lookups, so that a small stack in a huge project
/// does not pay for listing the whole project.
const FIRST_PAGES: usize = 10;
const QUESTIONS_PER_FURTHER_PAGE: usize = 4;

/// Why a listing was fetched. Each purpose has its own cache.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Reads,
    /// Fetched once reads have caught up, to confirm what the `Reads` listing lacks or shows as changed.
    CaughtUp,
    /// For the existence checks before creates. Our own writes do not invalidate this listing.
    Creates,
}

/// How many pages a lookup may fetch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PageBudget {
    /// A budget that grows with the number of lookups, for those that a single request could also answer.
    Limited,
    Unlimited,
}

pub struct Listing {
    purpose: Purpose,
    ends: Instant,
    questions: usize,
    pages: Pages,
    has_failed: bool,
    objects: Vec<Object>,
    /// An index into `objects` for each set of field names that has been searched by.
    indexes: HashMap<Vec<String>, Index>,
}

#[derive(Default)]
struct Index {
    /// How many of the listing's objects are indexed so far.
    covered: usize,
    positions: HashMap<String, usize>,
}

impl Listing {
    fn new(source: &Source<'_>, purpose: Purpose) -> Self {
        let ends = Instant::now() + source.sender.scale.scaled(LIFETIME);
        let (pages, objects, indexes) = Default::default();
        Self { purpose, ends, questions: 0, pages, has_failed: false, objects, indexes }
    }

    /// Finds an object with these `fields`, fetching more pages as far as the page budget allows.
    pub async fn find(&mut self, source: &Source<'_>, fields: &Object, page_budget: PageBudget) -> Option<&Object> {
        self.questions += 1;
        let page_budget = match self.questions {
            _ if page_budget == PageBudget::Unlimited => usize::MAX,
            // One page costs no more than one create's own existence check, and is often the whole collection.
            2..=SINGLE_QUESTIONS if self.purpose == Purpose::Creates => 1,
            ..=SINGLE_QUESTIONS => 0,
            questions => FIRST_PAGES + questions / QUESTIONS_PER_FURTHER_PAGE,
        };
        while self.position_of(fields).is_none()
            && !self.pages.done
            && !self.has_failed
            && self.pages.fetched < page_budget
        {
            let asked_at = Instant::now();
            // After a failure single requests take over, and report the error if it lasts.
            let page = self.pages.next(source, &Object::new(), usize::MAX).await;
            self.has_failed = page.is_err();
            self.objects.extend(page.unwrap_or_default());
            // Time spent fetching extends the lifetime, or a long listing would expire before it could answer.
            // Existence checks get no extension, as they must not grow staler.
            if self.purpose != Purpose::Creates {
                self.ends += asked_at.elapsed();
            }
        }
        self.position_of(fields).map(|position| &self.objects[position])
    }

    fn position_of(&mut self, fields: &Object) -> Option<usize> {
        // Some APIs store names in lower case, so a create's existence check ignores case.
        let key_of = |object: &Object| {
            let key: String = fields.keys().map(|name| object.get(name).unwrap_or(&Value::Null).to_string()).collect();
            if self.purpose == Purpose::Creates { key.to_lowercase() } else { key }
        };
        let index = self.indexes.entry(fields.keys().cloned().collect()).or_default();
        for (position, object) in self.objects.iter().enumerate().skip(index.covered) {
            index.positions.entry(key_of(object)).or_insert(position);
        }
        index.covered = self.objects.len();
        index.positions.get(&key_of(fields)).copied()
    }

    pub fn has_ended(&self) -> bool {
        self.ends <= Instant::now()
    }

    pub fn is_complete(&self) -> bool {
        self.pages.done
    }

    /// The objects fetched so far, in the API's order.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }
}

/// Listings by project, collection, parent and purpose.
type Cache = HashMap<(String, String, String, Purpose), Arc<AsyncMutex<Listing>>>;

#[derive(Default)]
struct State {
    for_reads: Cache,
    for_creates: Cache,
    writes_in_flight: usize,
}

#[derive(Default)]
pub struct Listings(Mutex<State>);

/// A guard for a write in flight. While one exists, reads bypass the cache.
pub struct Suspension<'a>(&'a Listings);

impl Drop for Suspension<'_> {
    fn drop(&mut self) {
        self.0.state().writes_in_flight -= 1;
    }
}

impl Listings {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Invalidates every collection's listings for reads, since a write can cascade: deleting a role deletes its rules.
    pub fn suspend(&self) -> Suspension<'_> {
        let mut state = self.state();
        state.for_reads.clear();
        state.writes_in_flight += 1;
        Suspension(self)
    }

    pub(super) async fn open(&self, source: &Source<'_>, purpose: Purpose) -> Option<OwnedMutexGuard<Listing>> {
        let listing = {
            let mut state = self.state();
            let cache = match purpose {
                Purpose::Creates => &mut state.for_creates,
                _ if state.writes_in_flight > 0 => return None,
                _ => &mut state.for_reads,
            };
            let parent = source.endpoint.parent_on(Verb::List).map(|_| source.parent.clone()).unwrap_or_default();
            let key = (source.project.to_owned(), source.endpoint.table.clone(), parent, purpose);
            cache.entry(key).or_insert_with(|| Arc::new(Listing::new(source, purpose).into())).clone()
        };
        let mut listing = listing.lock_owned().await;
        if listing.has_ended() {
            *listing = Listing::new(source, purpose);
        }
        Some(listing)
    }
}
