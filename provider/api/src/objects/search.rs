//! The existence check of a create: finds the object in a list, before the request or after an unclear reply.
//!
//! A "namesake" is an object whose identifying fields equal those of the create, ignoring letter case.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use jiff::Timestamp;
use serde_json::Value;

use super::collection::Collection;
use crate::Result;
use crate::freshness::Predicate;
use crate::http::CLOCK_LEEWAY;
use crate::map::{Object, created_at, has_fields, id_of, text_of};

pub struct Search<'s> {
    pub fields: &'s Object,
    wanted: Predicate<'s>,
    /// When the search began, on the API's clock.
    began: Timestamp,
    /// The IDs of objects that existed before the create, and whose identity differs from ours only in letter case.
    older_namesakes: Mutex<HashSet<String>>,
    /// Whether a check has found a namesake that is being deleted, and may still hold the name.
    met_dying_namesake: AtomicBool,
}

fn is_same_but_for_case(ours: &Value, theirs: Option<&Value>) -> bool {
    match (ours, theirs.unwrap_or(&Value::Null)) {
        (Value::String(ours), Value::String(theirs)) => ours.to_lowercase() == theirs.to_lowercase(),
        (ours, theirs) => ours == theirs,
    }
}

impl<'s> Search<'s> {
    pub fn new(collection: &Collection<'_>, fields: &'s Object, wanted: Predicate<'s>) -> Self {
        Self {
            fields,
            wanted,
            began: collection.now(),
            older_namesakes: Mutex::default(),
            met_dying_namesake: false.into(),
        }
    }

    /// Whether a reply that has an ID is the object itself, rather than a record of an asynchronous operation.
    pub fn describes(&self, reply: &Object) -> bool {
        self.fields.iter().all(|(name, ours)| ours.is_null() || is_same_but_for_case(ours, reply.get(name)))
    }

    pub fn take_dying_namesake(&self) -> bool {
        self.met_dying_namesake.swap(false, Ordering::Relaxed)
    }

    pub fn has_met_dying_namesake(&self) -> bool {
        self.met_dying_namesake.load(Ordering::Relaxed)
    }

    fn is_namesake(&self, object: &Object) -> bool {
        self.fields.iter().all(|(name, ours)| is_same_but_for_case(ours, object.get(name)))
    }

    /// Whether the object did not exist before this create, and was not made by another create of this process.
    fn is_new(&self, collection: &Collection<'_>, object: &Object) -> bool {
        let was_there = self.older_namesakes.lock().unwrap_or_else(PoisonError::into_inner).contains(id_of(object));
        !was_there
            && !collection.has_made(id_of(object))
            && created_at(object).duration_since(self.began) >= -CLOCK_LEEWAY
    }

    /// The list filters. A name with capitals is left out, since the API may have stored it in lower case. Keys are
    /// always kept.
    fn filters(&self, collection: &Collection<'_>) -> Object {
        let mut filters = self.fields.clone();
        let may_be_lowered = |name: &str| ["name", "subject_id"].contains(&name) && !collection.endpoint().is_keyed();
        for (_, value) in filters.iter_mut().filter(|(name, _)| may_be_lowered(name)) {
            if value.as_str().is_some_and(|text| text.contains(char::is_uppercase)) {
                *value = Value::Null;
            }
        }
        filters
    }

    /// Runs the check once. `may_be_made` says whether a request that could have created the object has been sent.
    pub async fn look(&self, collection: &Collection<'_>, may_be_made: bool) -> Result<Option<Object>> {
        self.find(collection, may_be_made, || async { false }).await
    }

    /// The check before the create is sent. If the list turns out to be long, `is_absent` may avoid reading the rest.
    pub async fn look_unless<F: Future<Output = bool>>(
        &self,
        collection: &Collection<'_>,
        is_absent: impl FnOnce() -> F,
    ) -> Result<Option<Object>> {
        self.find(collection, false, is_absent).await
    }

    async fn find<F: Future<Output = bool>>(
        &self,
        collection: &Collection<'_>,
        may_be_made: bool,
        is_absent: impl FnOnce() -> F,
    ) -> Result<Option<Object>> {
        let writes = &collection.source.memory.writes;
        let is_it = |object: &Object| {
            let id = id_of(object);
            if !self.is_namesake(object) {
                false
            } else if collection.phase(object).is_absent()
                || (writes.has_deleted(id) && writes.may_lag(writes.written_at(id)))
            {
                self.met_dying_namesake.store(true, Ordering::Relaxed);
                false
            } else if has_fields(object, self.fields) || (may_be_made && self.is_new(collection, object)) {
                (self.wanted)(object)
            } else {
                self.older_namesakes.lock().unwrap_or_else(PoisonError::into_inner).insert(id.to_owned());
                false
            }
        };
        let parent = collection.endpoint().parent_in(self.fields);
        let filters = self.filters(collection);
        let found = match collection.endpoint().is_keyed() {
            true => collection.find_by_key(text_of(self.fields, "key"), &filters, &is_it).await,
            false => collection.find_unless(&filters, &is_it, |_| is_absent()).await,
        };
        match found {
            // The parent may be too new to show. If it is really missing, the create will report that.
            Err(error) if error.is_not_found() && !parent.is_empty() && writes.may_lag(writes.written_at(parent)) => {
                Ok(None)
            }
            found => found,
        }
    }

    /// The last resort after an accepted create: finds a new object whose fields match, ignoring any that it lacks.
    pub async fn look_loosely(&self, collection: &Collection<'_>) -> Result<Option<Object>> {
        let agrees =
            |object: &Object, name: &String, ours: &Value| match object.get(name).filter(|value| !value.is_null()) {
                Some(_) if ours.is_null() => name == "resource_type",
                Some(theirs) => is_same_but_for_case(ours, Some(theirs)),
                None => true,
            };
        let is_it = |object: &Object| {
            self.fields.iter().all(|(name, ours)| agrees(object, name, ours))
                && self.is_new(collection, object)
                && (self.wanted)(object)
        };
        let mut filters = self.filters(collection);
        filters.retain(|name, _| !["resource_type", "resource_id", "subject_id"].contains(&name.as_str()));
        collection.find_by(&filters, &is_it).await
    }
}
