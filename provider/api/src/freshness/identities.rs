//! A shared index of a collection's list, used to prove that no object has certain values, such as a name.
//!
//! The first scan reads the whole list. If that is sorted newest first, later scans read only what was added since.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::Mutex as AsyncMutex;
use tokio::time::Instant;

use super::listings::{PageBudget, values_of};
use super::pages::Pages;
use super::source::Source;
use crate::map::{Object, created_at};

/// One index for each list (see `Source::list_key`) and each set of field names.
type Indexes = HashMap<([String; 3], Vec<String>), Arc<AsyncMutex<Index>>>;

#[derive(Default)]
pub struct Identities(Mutex<Indexes>);

impl Identities {
    /// A time, at most `max_age` ago, when the list had no object with these `fields`, ignoring letter case. `None`
    /// means unknown, so the caller must check for itself.
    pub async fn absent_at(
        &self,
        source: &Source<'_>,
        fields: &Object,
        max_age: Duration,
        budget: PageBudget,
    ) -> Option<Instant> {
        let asked_at = Instant::now();
        let key = (source.list_key(), fields.keys().cloned().collect());
        let index = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let mut index = index.lock().await;
        let wanted = identity_of(fields, fields);
        if index.seen.contains(&wanted) {
            return None;
        }
        if index.scan.began + max_age < asked_at {
            index.scan = Scan::default();
        }
        index.scan.questions += 1;
        // One page costs no more than the caller's own request would, and is often enough.
        let pages = budget.pages_for(index.scan.questions).max(usize::from(index.scan.questions > 1));
        while index.scan.state == State::Reading && index.scan.pages.fetched < pages && !index.seen.contains(&wanted) {
            index.read_page(source, fields).await;
        }
        (index.scan.state == State::Complete && !index.seen.contains(&wanted)).then_some(index.scan.began)
    }
}

/// Some APIs store names in lower case, so case is ignored.
fn identity_of(object: &Object, fields: &Object) -> String {
    values_of(object, fields).to_lowercase()
}

#[derive(Default)]
struct Index {
    /// The identities of all objects that any scan has met. Some may have been deleted since.
    seen: HashSet<String>,
    /// Every object older than this is in `seen`. `None` unless the list is known to be sorted newest first.
    complete_before: Option<Timestamp>,
    scan: Scan,
}

/// One pass over the list, from its start.
struct Scan {
    began: Instant,
    questions: usize,
    pages: Pages,
    /// The time of each object so far, in the list's order.
    times: Vec<Timestamp>,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Reading,
    Complete,
    /// Callers fall back to their own requests, which report the error if it persists.
    Failed,
}

impl Default for Scan {
    fn default() -> Self {
        Self { began: Instant::now(), questions: 0, pages: Pages::default(), times: Vec::new(), state: State::Reading }
    }
}

impl Index {
    async fn read_page(&mut self, source: &Source<'_>, fields: &Object) {
        // If the objects lack these fields, the API has other names for them, and a miss proves nothing.
        let has_a_field = |object: &Object| fields.keys().any(|field| object.contains_key(field));
        let page = self.scan.pages.next(source, &Object::new(), usize::MAX).await;
        let Some(page) = page.ok().filter(|page| page.first().is_none_or(has_a_field)) else {
            self.scan.state = State::Failed;
            return;
        };
        self.seen.extend(page.iter().map(|object| identity_of(object, fields)));
        let times = &mut self.scan.times;
        times.extend(page.iter().map(created_at));

        let has_reached_known = times.last().zip(self.complete_before).is_some_and(|(last, known)| *last < known);
        if self.scan.pages.done || (has_reached_known && is_newest_first(times)) {
            self.scan.state = State::Complete;
            self.complete_before = match is_newest_first(times) {
                true => settled_time(times, source.memory.writes.grace_period()).max(self.complete_before),
                false => None,
            };
            self.scan.times = Vec::new();
        }
    }
}

/// Equal times say nothing about a list's order, and an object with no time cannot be placed.
fn is_newest_first(times: &[Timestamp]) -> bool {
    times.first() > times.last() && times.first() < Some(&Timestamp::MAX) && times.is_sorted_by(|a, b| a >= b)
}

/// The newest of these `times` up to which the list is known to be complete. Objects within one grace period of the
/// newest may not be visible yet.
fn settled_time(times: &[Timestamp], grace_period: Duration) -> Option<Timestamp> {
    let limit = times.first()?.checked_sub(grace_period).ok()?;
    times.iter().copied().find(|time| *time < limit)
}
