//! Answers many questions about one collection from one listing.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};
use tokio::time::Instant;

use crate::Object;
use crate::pages::{Pages, Source};
use crate::route::Route;

pub const LIFETIME: Duration = Duration::from_secs(20);
/// Up to here, single requests cost less than a listing of unknown length.
const SINGLE_QUESTIONS: usize = 4;
/// A listing gets this many pages, and one more for every few questions, so that a
/// small stack in a huge project does not pay for the whole project.
const FIRST_PAGES: usize = 10;
const QUESTIONS_PER_FURTHER_PAGE: usize = 4;

/// A collection has a listing for each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Reads,
    /// A second opinion, once reads have caught up, on what the first listing lacks or shows as changed.
    CaughtUp,
    /// It holds what is below all of the collection's objects.
    Children,
    /// The looks before creates. Our own writes do not end it.
    Creates,
}

pub struct Listing {
    purpose: Purpose,
    ends: Instant,
    questions: usize,
    pages: Pages,
    failed: bool,
    objects: Vec<Object>,
    /// Positions in `objects`.
    by_key: HashMap<String, usize>,
    /// The same, by the fields that `equal_to` is asked about.
    by_value: Option<HashMap<String, usize>>,
}

impl Listing {
    fn new(source: &Source<'_>, purpose: Purpose) -> Self {
        let ends = Instant::now() + source.sender.clock.scaled(LIFETIME);
        let (pages, objects, by_key) = Default::default();
        Self { purpose, ends, questions: 0, pages, failed: false, objects, by_key, by_value: None }
    }

    /// Lists on until it has the object with these `fields`, which have the same names in every question.
    /// With `whatever_it_takes`, the size of the collection is no reason to stop.
    pub async fn find(&mut self, source: &Source<'_>, fields: &Object, whatever_it_takes: bool) -> Option<&Object> {
        self.questions += 1;
        let page_budget = match self.questions {
            _ if whatever_it_takes => usize::MAX,
            // One page costs no more than the look of one create, and is often the whole collection.
            2..=SINGLE_QUESTIONS if self.purpose == Purpose::Creates => 1,
            ..=SINGLE_QUESTIONS => 0,
            questions => FIRST_PAGES + questions / QUESTIONS_PER_FURTHER_PAGE,
        };
        let wanted = key_of(fields, fields);
        while !self.by_key.contains_key(&wanted) && !self.pages.done && !self.failed && self.pages.fetched < page_budget
        {
            let asked_at = Instant::now();
            // After a failure single requests take over, and report the error if it lasts.
            let page = self.pages.next(source, &Object::new(), usize::MAX).await;
            self.failed = page.is_err();
            self.add(page.unwrap_or_default(), fields, asked_at);
        }
        self.by_key.get(&wanted).map(|position| &self.objects[*position])
    }

    /// From a complete listing: an object with these `fields`, which have the same names in every question.
    pub fn equal_to(&mut self, fields: &Object) -> Option<&Object> {
        let index = || self.objects.iter().map(|object| key_of(object, fields)).zip(0..).collect();
        self.by_value.get_or_insert_with(index).get(&key_of(fields, fields)).map(|position| &self.objects[*position])
    }

    fn add(&mut self, objects: impl IntoIterator<Item = Object>, fields: &Object, asked_at: Instant) {
        // A long listing would end before it could answer, and begin again. A look before a create must not grow older.
        if self.purpose != Purpose::Creates {
            self.ends += asked_at.elapsed();
        }
        for object in objects {
            self.by_key.entry(key_of(&object, fields)).or_insert(self.objects.len());
            self.objects.push(object);
        }
    }

    /// Takes all of its objects at once, for questions about these `fields`.
    pub fn fill(&mut self, objects: impl IntoIterator<Item = Object>, fields: &Object, asked_at: Instant) {
        self.add(objects, fields, asked_at);
        self.pages.done = true;
    }

    pub fn is_new(&self) -> bool {
        self.questions == 0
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

/// The object's values of these fields.
fn key_of(object: &Object, fields: &Object) -> String {
    fields.keys().map(|name| object.get(name).unwrap_or(&Value::Null).to_string()).collect()
}

type ByPurpose = HashMap<(Route, Purpose), Arc<AsyncMutex<Listing>>>;

#[derive(Default)]
struct State {
    for_reads: ByPurpose,
    for_creates: ByPurpose,
    writes_in_flight: usize,
}

#[derive(Default)]
pub struct Snapshots(Mutex<State>);

/// While one of these lives, no listing answers a read.
pub struct Suspension<'a>(&'a Snapshots);

impl Drop for Suspension<'_> {
    fn drop(&mut self) {
        self.0.state().writes_in_flight -= 1;
    }
}

impl Snapshots {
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

    pub async fn listing(&self, source: &Source<'_>, purpose: Purpose) -> Option<OwnedMutexGuard<Listing>> {
        let listing = {
            let mut state = self.state();
            let listings = match purpose {
                Purpose::Creates => &mut state.for_creates,
                _ if state.writes_in_flight > 0 => return None,
                _ => &mut state.for_reads,
            };
            let new = || Arc::new(Listing::new(source, purpose).into());
            listings.entry((source.route.clone(), purpose)).or_insert_with(new).clone()
        };
        let mut listing = listing.lock_owned().await;
        if listing.has_ended() {
            *listing = Listing::new(source, purpose);
        }
        Some(listing)
    }
}
