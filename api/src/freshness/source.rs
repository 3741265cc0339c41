//! `Source`: all that a request to one collection needs, including what the process has learnt about the API.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use tokio::time::Instant;

use super::listings::Listings;
use super::recent_writes::RecentWrites;
use crate::http::{Call, Request, Sender, TimeScale};
use crate::map::{Address, ApiMap, Endpoint, Object, Parent, Phase, Verb, status_of};
use crate::{Error, Hint, Result};

/// What all of a process's operations share.
pub struct Memory {
    pub writes: RecentWrites,
    pub listings: Listings,
    /// The number of a list's first page, once a list has shown it.
    pub(super) first_page_number: OnceLock<usize>,
    /// The map entries that replies have confirmed, such as `collections.jobs.get`.
    proven: Mutex<HashSet<String>>,
}

impl Memory {
    /// Writes by others are assumed to be older than `started`.
    pub fn new(scale: TimeScale, started: Instant) -> Self {
        let (listings, first_page_number, proven) = Default::default();
        Self { writes: RecentWrites::new(scale, started), listings, first_page_number, proven }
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

    pub fn prove(&self, entry: &str) {
        let mut proven = self.memory.proven.lock().unwrap_or_else(PoisonError::into_inner);
        proven.insert(format!("{}.{entry}", self.endpoint.table));
    }

    pub fn has_proven(&self, entry: &str) -> bool {
        let proven = self.memory.proven.lock().unwrap_or_else(PoisonError::into_inner);
        proven.contains(&format!("{}.{entry}", self.endpoint.table))
    }

    /// Adds a hint that names the map entry to correct, where a wrong entry is a likely cause of the error.
    pub fn explain(&self, verb: Verb, error: Error) -> Error {
        let name = verb.name();
        match verb {
            Verb::Get if error.is_status(405) => error.hint(self.endpoint.map_hint("get = false, or get.route,")),
            _ if error.is_status(405) => error.hint(self.endpoint.map_hint(format!("{name}.method or {name}.route"))),
            // The list is read from the parent, so no read has confirmed that the create route exists.
            Verb::Create if error.is_status(404) && self.endpoint.is_inside_parent() => {
                error.hint(self.endpoint.map_hint("route, unless the parent was deleted,"))
            }
            Verb::Get | Verb::Delete if sounds_like_not_found(&error) => {
                error.hint(Hint::Map("errors.not_found, if that code means that the object does not exist,".into()))
            }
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
