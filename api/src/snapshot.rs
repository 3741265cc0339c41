//! Answers many reads of one collection from one listing.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Mutex as AsyncMutex;
use tokio::time::Instant;

use crate::collection::Pages;
use crate::{Collection, Object, Route, id_of};

const LIFETIME: Duration = Duration::from_secs(20);
/// Up to here, single reads cost less than a listing of unknown length.
const SINGLE_READS: usize = 4;
/// A listing gets this many pages, and one more for every few reads, so that a
/// small stack in a huge project does not pay for the whole project.
const FIRST_PAGES: usize = 10;
const READS_PER_FURTHER_PAGE: usize = 4;

#[derive(Default)]
struct Listing {
    reads: usize,
    pages: Pages,
    /// As JSON text, which takes a tenth of the memory.
    objects: BTreeMap<String, Box<str>>,
}

impl Listing {
    async fn add_page(&mut self, collection: &Collection<'_>) {
        let entry = |object: Object| (id_of(&object).to_owned(), serde_json::Value::from(object).to_string().into());
        match collection.next_page(&Object::new(), usize::MAX, &mut self.pages).await {
            Ok(page) => self.objects.extend(page.into_iter().map(entry)),
            // Single reads take over, and report the error if it lasts.
            Err(_) => self.pages.done = true,
        }
    }
}

#[derive(Default)]
struct State {
    listings: HashMap<Route, (Instant, Arc<AsyncMutex<Listing>>)>,
    writes_in_flight: usize,
}

#[derive(Default)]
pub(crate) struct Snapshots(Mutex<State>);

/// While one of these lives, no snapshot does.
pub(crate) struct Suspension<'a>(&'a Snapshots);

impl Drop for Suspension<'_> {
    fn drop(&mut self) {
        self.0.state().writes_in_flight -= 1;
    }
}

impl Snapshots {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends the snapshots of every collection, since a write can reach others: a role takes its rules with it.
    pub fn suspend(&self) -> Suspension<'_> {
        let mut state = self.state();
        state.listings.clear();
        state.writes_in_flight += 1;
        Suspension(self)
    }

    fn listing(&self, collection: &Collection) -> Option<Arc<AsyncMutex<Listing>>> {
        let mut state = self.state();
        if state.writes_in_flight > 0 {
            return None;
        }
        let fresh = || (Instant::now() + collection.client.scaled(LIFETIME), Arc::default());
        let entry = state.listings.entry(collection.route.clone()).or_insert_with(fresh);
        if entry.0 <= Instant::now() {
            *entry = fresh();
        }
        Some(entry.1.clone())
    }

    pub async fn look_up(&self, collection: &Collection<'_>, id: &str) -> Option<Object> {
        let listing = self.listing(collection)?;
        let mut listing = listing.lock().await;
        listing.reads += 1;
        let page_budget = match listing.reads {
            // Such a collection is listed in any case.
            _ if collection.list_only => usize::MAX,
            ..=SINGLE_READS => 0,
            reads => FIRST_PAGES + reads / READS_PER_FURTHER_PAGE,
        };
        while !listing.objects.contains_key(id) && !listing.pages.done && listing.pages.fetched < page_budget {
            listing.add_page(collection).await;
        }
        serde_json::from_str(listing.objects.get(id)?).ok()
    }

    pub async fn ids(&self, collection: &Collection<'_>) -> Option<Vec<String>> {
        let listing = self.listing(collection)?;
        let mut listing = listing.lock().await;
        while !listing.pages.done {
            listing.add_page(collection).await;
        }
        Some(listing.objects.keys().cloned().collect())
    }
}
