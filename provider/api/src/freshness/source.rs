//! `Source`: all that a request to one collection needs, including what the process has learnt about the API.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};
use tokio::time::Instant;

use super::recent_writes::RecentWrites;
use crate::http::{Call, Request, Sender};
use crate::map::{Address, ApiMap, Endpoint, Object, Parent, Phase, Verb, status_of};
use crate::{Error, Hint, Result};

/// What replies have shown about one collection.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The route for one object has returned one, so its 404 is about the object and not about the route.
    GetRouteWorks,
    /// A reply had its next-page cursor at the place that the map gives.
    CursorIsMapped,
    /// A page without items can be trusted to mean an empty list.
    OmitsEmptyList,
    /// The list has had more than one page.
    ListIsLong,
    /// Repeating a delete answered 404 once the object was gone.
    RepeatedDeleteShowsEnd,
    /// The reply to a write had its object at a different place from the one in the map.
    WrapsObjectElsewhere,
}

/// A fact, with its collection's table name in the map.
type FactKey = (String, Fact);

/// What all of a process's operations share.
pub struct Memory {
    pub writes: RecentWrites,
    /// The number of a list's first page, once a list has shown it.
    pub(super) first_page_number: OnceLock<usize>,
    facts: Mutex<HashSet<FactKey>>,
    /// The lock that the first call to look into a fact holds. See `Source::first_goes_alone`.
    first_calls: Mutex<HashMap<FactKey, Arc<AsyncMutex<()>>>>,
}

impl Memory {
    /// Writes by others are assumed to be older than `started`.
    pub fn new(grace_period: Duration, started: Instant) -> Self {
        let writes = RecentWrites::new(grace_period, started);
        Self { writes, first_page_number: OnceLock::new(), facts: Mutex::default(), first_calls: Mutex::default() }
    }
}

#[derive(Clone)]
pub struct Source<'a> {
    pub sender: &'a Sender,
    pub map: &'a ApiMap,
    pub memory: &'a Memory,
    pub call: &'a Call,
    pub endpoint: &'a Endpoint,
    pub project: &'a str,
    /// The ID of the objects' parent, or `""` if it is not known.
    pub parent: String,
}

impl<'a> Source<'a> {
    pub fn address<'s>(&'s self, id: &'s str) -> Address<'s> {
        Address { project: self.project, parent: &self.parent, id }
    }

    pub fn request(&self, verb: Verb, id: &str, fields: Option<Object>) -> Result<Request> {
        self.endpoint.request(verb, &self.address(id), fields)
    }

    /// This source, narrowed to the parent that these `fields` name, if they name one.
    pub fn below(&self, fields: &Object) -> Self {
        match self.endpoint.parent_in(fields) {
            "" => self.clone(),
            parent => Self { parent: parent.to_owned(), ..self.clone() },
        }
    }

    pub fn of_parents(&self, parent: &Parent) -> Result<Self> {
        Ok(Self { endpoint: self.map.collection(parent.collection)?, parent: String::new(), ..self.clone() })
    }

    /// The parent that this verb's route needs, if its ID is not known.
    pub fn missing_parent(&self, verb: Verb) -> Option<&'static Parent> {
        self.endpoint.parent_on(verb).filter(|_| self.parent.is_empty())
    }

    /// Fills in the parent's ID and the key from the route, since the API's reply need not repeat them.
    pub fn completed(&self, mut object: Object, verb: Verb, id: &str) -> Object {
        let parent = self.endpoint.parent_on(verb).map(|parent| (parent.field, self.parent.as_str()));
        let key = self.endpoint.is_keyed().then_some(("key", id));
        for (field, value) in parent.into_iter().chain(key).filter(|(_, value)| !value.is_empty()) {
            if !object.is_empty() && object.get(field).is_none_or(|known| known.is_null()) {
                object.insert(field.into(), value.into());
                object.extend((field == "key").then(|| ("id".into(), value.into())));
            }
        }
        object
    }

    pub fn phase(&self, object: &Object) -> Phase {
        self.map.statuses.phase(status_of(object))
    }

    /// Names one list: its project, its collection and, if its route has one, its parent.
    pub fn list_key(&self) -> [String; 3] {
        let parent = self.endpoint.parent_on(Verb::List).map(|_| self.parent.clone()).unwrap_or_default();
        [self.project.to_owned(), self.endpoint.table.clone(), parent]
    }

    /// Records a fact about this collection. Returns whether it is new.
    pub fn learn(&self, fact: Fact) -> bool {
        self.memory.facts.lock().unwrap_or_else(PoisonError::into_inner).insert((self.endpoint.table.clone(), fact))
    }

    pub fn knows(&self, fact: Fact) -> bool {
        self.memory.facts.lock().unwrap_or_else(PoisonError::into_inner).contains(&(self.endpoint.table.clone(), fact))
    }

    /// For a costly read that may show a fact which makes it needless. The first caller gets a guard to hold during that
    /// read. Later callers wait until it is dropped, so that many calls in flight do not all pay to learn the same.
    pub async fn first_goes_alone(&self, fact: Fact) -> Result<Option<OwnedMutexGuard<()>>> {
        let key = (self.endpoint.table.clone(), fact);
        let first_call = match self.memory.first_calls.lock().unwrap_or_else(PoisonError::into_inner).entry(key) {
            Entry::Vacant(entry) => return Ok(entry.insert(Arc::default()).clone().try_lock_owned().ok()),
            Entry::Occupied(entry) => entry.get().clone(),
        };
        self.call.unless_stopped(first_call.lock()).await.map(|_| None)
    }

    /// Adds a hint that names the map entry to correct, where a wrong entry is a likely cause of the error.
    pub fn explain(&self, verb: Verb, error: Error) -> Error {
        let endpoint = self.endpoint;
        let entries = format!("{0}.route or {0}.method", verb.name());
        match verb {
            Verb::Get if error.is_status(405) => error.hint(endpoint.map_hint("get = false, or get.route,")),
            Verb::List if error.is_status(405) => error.hint(endpoint.map_hint(entries)),
            // If the list has a route of its own, no read has confirmed `route`.
            Verb::Create if endpoint.create.route == endpoint.route && endpoint.list.route != endpoint.route => {
                endpoint.explain_write("route", error)
            }
            Verb::Create => endpoint.explain_write(&entries, error),
            Verb::Get | Verb::Delete if sounds_like_not_found(&error) => {
                error.hint(Hint::Map("errors.not_found, if that code means that the object does not exist,".into()))
            }
            // The API's own 404 may be about the object, which the caller checks with a read.
            Verb::Update | Verb::Delete if !error.is_not_found() => endpoint.explain_write(&entries, error),
            _ => error,
        }
    }
}

/// Some APIs answer 400 for a missing object. This only picks a hint: it counts as a 404 only if the map says so.
fn sounds_like_not_found(error: &Error) -> bool {
    let letters: String = error.message.to_lowercase().chars().filter(char::is_ascii_lowercase).collect();
    let words = ["notfound", "nosuch", "exist", "unknown", "missing", "gone", "deleted", "invalidid"];
    (error.is_api_status(400) || error.is_api_status(422)) && words.iter().any(|word| letters.contains(word))
}
