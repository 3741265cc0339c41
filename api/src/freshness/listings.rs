//! Caches of a collection's list, each of which answers many questions.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};
use tokio::time::Instant;

use super::pages::Pages;
use super::source::Source;
use crate::map::{Object, Verb};

/// How long a listing answers. A create relies on one for so long, which is the window in which a stranger's namesake
/// and a lost reply can be confused.
pub const LIFETIME: Duration = Duration::from_secs(20);
/// Up to here, single requests cost less than a listing of unknown length.
const SINGLE_QUESTIONS: usize = 4;
/// A listing gets this many pages, and one more for every few questions, so that a
/// small stack in a huge project does not pay for the whole project.
const FIRST_PAGES: usize = 10;
const QUESTIONS_PER_FURTHER_PAGE: usize = 4;

/// Why a listing was fetched. Each purpose has its own cache.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Reads,
    /// A second opinion, once reads have caught up, on what the first listing lacks or shows as changed.
    CaughtUp,
    /// The looks before creates. Our own writes do not end it.
    Creates,
}

/// How many pages a question is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// A single request can answer it too.
    InProportion,
    WhateverItTakes,
}

pub struct Listing {
    purpose: Purpose,
    ends: Instant,
    questions: usize,
    pages: Pages,
    has_failed: bool,
    objects: Vec<Object>,
    /// For each set of field names that was asked about: positions in `objects`, by those fields' values.
    indexes: HashMap<Vec<String>, Index>,
}

#[derive(Default)]
struct Index {
    /// How many of the objects it covers.
    covered: usize,
    positions: HashMap<String, usize>,
}

impl Listing {
    fn new(source: &Source<'_>, purpose: Purpose) -> Self {
        let ends = Instant::now() + source.sender.scale.scaled(LIFETIME);
        let (pages, objects, indexes) = Default::default();
        Self { purpose, ends, questions: 0, pages, has_failed: false, objects, indexes }
    }

    /// Lists on until it has an object with these `fields`.
    pub async fn find(&mut self, source: &Source<'_>, fields: &Object, effort: Effort) -> Option<&Object> {
        self.questions += 1;
        let page_budget = match self.questions {
            _ if effort == Effort::WhateverItTakes => usize::MAX,
            // One page costs no more than the look of one create, and is often the whole collection.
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
            // A long listing would end before it could answer, and begin again. A look before a create must not grow older.
            if self.purpose != Purpose::Creates {
                self.ends += asked_at.elapsed();
            }
        }
        self.position_of(fields).map(|position| &self.objects[position])
    }

    fn position_of(&mut self, fields: &Object) -> Option<usize> {
        // Some APIs store names in lower case, so a create has to see those that differ only in that.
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

    /// As far as it has come, in the API's order.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }
}

/// By project, collection, parent and purpose.
type Cache = HashMap<(String, String, String, Purpose), Arc<AsyncMutex<Listing>>>;

#[derive(Default)]
struct State {
    for_reads: Cache,
    for_creates: Cache,
    writes_in_flight: usize,
}

#[derive(Default)]
pub struct Listings(Mutex<State>);

/// While one of these lives, no listing answers a read.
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

    /// Ends the listings of every collection, since a write can reach others: a role takes its rules with it.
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
