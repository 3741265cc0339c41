//! A listing is a short-lived cache of a collection's list, so that many lookups share a few list requests.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};
use tokio::time::Instant;

use super::pages::Pages;
use super::source::Source;
use crate::map::Object;

/// How long a listing stays valid.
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
}

/// How many pages a lookup may fetch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PageBudget {
    /// A limit that grows with the number of lookups. It is for lookups that can fall back to a single request.
    Limited,
    Unlimited,
}

impl PageBudget {
    /// How many pages may have been fetched once this many lookups were made.
    pub fn pages_for(self, questions: usize) -> usize {
        match self {
            Self::Unlimited => usize::MAX,
            Self::Limited if questions <= SINGLE_QUESTIONS => 0,
            Self::Limited => FIRST_PAGES + questions / QUESTIONS_PER_FURTHER_PAGE,
        }
    }
}

pub struct Listing {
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
    positions: HashMap<String, Vec<usize>>,
}

impl Listing {
    fn new(source: &Source<'_>) -> Self {
        Self {
            ends: Instant::now() + source.sender.scale.scaled(LIFETIME),
            questions: 0,
            pages: Pages::default(),
            has_failed: false,
            objects: Vec::new(),
            indexes: HashMap::new(),
        }
    }

    /// Finds an object with these `fields`, fetching more pages as far as the page budget allows.
    pub async fn find(&mut self, source: &Source<'_>, fields: &Object, page_budget: PageBudget) -> Option<&Object> {
        self.questions += 1;
        while self.matching(fields).is_empty()
            && !self.pages.done
            && !self.has_failed
            && self.pages.fetched < page_budget.pages_for(self.questions)
        {
            let asked_at = Instant::now();
            // After a failure single requests take over, and report the error if it lasts.
            let page = self.pages.next(source, &Object::new(), usize::MAX).await;
            self.has_failed = page.is_err();
            self.objects.extend(page.unwrap_or_default());
            // Time spent fetching extends the lifetime, or a long listing would expire before it could answer.
            self.ends += asked_at.elapsed();
        }
        self.matching(fields).first().copied()
    }

    /// The objects fetched so far that have these `fields`.
    pub fn matching(&mut self, fields: &Object) -> Vec<&Object> {
        let index = self.indexes.entry(fields.keys().cloned().collect()).or_default();
        for (position, object) in self.objects.iter().enumerate().skip(index.covered) {
            index.positions.entry(values_of(object, fields)).or_default().push(position);
        }
        index.covered = self.objects.len();
        let positions = index.positions.get(&values_of(fields, fields));
        positions.into_iter().flatten().map(|position| &self.objects[*position]).collect()
    }

    pub fn is_complete(&self) -> bool {
        self.pages.done
    }

    /// The objects fetched so far, in the API's order.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }
}

/// The object's values for the names in `fields`, as one text to look it up by.
pub fn values_of(object: &Object, fields: &Object) -> String {
    fields.keys().map(|name| object.get(name).unwrap_or(&Value::Null).to_string()).collect()
}

#[derive(Default)]
struct State {
    /// By `Source::list_key` and purpose.
    cache: HashMap<([String; 3], Purpose), Arc<AsyncMutex<Listing>>>,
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

    /// Invalidates every collection's listings, since a write can cascade: deleting a role deletes its rules.
    pub fn suspend(&self) -> Suspension<'_> {
        let mut state = self.state();
        state.cache.clear();
        state.writes_in_flight += 1;
        Suspension(self)
    }

    pub(super) async fn open(&self, source: &Source<'_>, purpose: Purpose) -> Option<OwnedMutexGuard<Listing>> {
        let listing = {
            let mut state = self.state();
            if state.writes_in_flight > 0 {
                return None;
            }
            let entry = state.cache.entry((source.list_key(), purpose));
            entry.or_insert_with(|| Arc::new(Listing::new(source).into())).clone()
        };
        let mut listing = listing.lock_owned().await;
        if listing.ends <= Instant::now() {
            *listing = Listing::new(source);
        }
        Some(listing)
    }
}
