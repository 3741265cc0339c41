//! What one provider process remembers for the length of a Pulumi run.
//!
//! The engine's calls about a resource are separate, and each carries only a part of what the next one needs.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use super::notes::RunNotes;
use super::object_key::ObjectKey;
use crate::model::ReplacedObject;

#[derive(Default)]
pub struct Run {
    pub(super) notes: RunNotes,
    /// Whether the engine can update a resource right after importing it. Older engines fail the import on any diff.
    pub updates_after_import: AtomicBool,
    /// Whether the user has been told that a revoked grant may have had a second holder.
    pub has_explained_revoking: AtomicBool,
    /// What is known about each resource, by URN.
    memories: Mutex<HashMap<String, Memory>>,
    declarers: Mutex<HashMap<ObjectKey, Declarer>>,
}

/// How far the engine has come with one resource.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Unseen,
    /// It was read by its ID alone, for an import or a `get`. It stays so through the import's Check, Diff and Update.
    Imported,
    /// It is in state and was checked, so the next Diff is about the program, and not about a refresh.
    Checked,
    Diffed,
    /// It was checked with no state, so it is about to be created.
    AwaitingCreate,
    Written,
    WriteFailed,
}

/// What the calls so far have shown about one resource.
#[derive(Default)]
pub struct Memory {
    pub stage: Stage,
    /// The objects that the resource is recorded as holding. They are released if it is replaced.
    pub kept: Vec<ObjectKey>,
    pub predecessor: Predecessor,
}

/// What is known of the object that a create replaces. The engine passes none of it to Check or Create.
#[derive(Clone, Default)]
pub struct Predecessor {
    /// The entry for that object.
    pub entry: Option<ReplacedObject>,
    /// The entries for the objects that it had itself replaced.
    pub earlier: Vec<ReplacedObject>,
    /// What the create is for. `None` if no Diff has compared the program with that object.
    pub intent: Option<Intent>,
}

/// Whether the program's `triggers` have changed since the last build or deployment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Triggers {
    #[default]
    Unchanged,
    /// The build or deployment in state was started for these triggers, but has not been seen to succeed.
    Pending,
    Changed,
}

/// What a call is for, beyond the values of the inputs.
#[derive(Clone, Default)]
pub struct Intent {
    pub triggers: Triggers,
    /// An earlier step has failed, and some of what it sent may have been carried out.
    pub is_retry: bool,
    /// The keys of the inputs that `ignoreChanges` leaves to others.
    pub ignored: Vec<&'static str>,
    /// The bare ID of the object that a create replaces.
    pub replaces: Option<String>,
}

/// A resource that has declared an object.
#[derive(Clone)]
pub struct Declarer {
    pub urn: String,
    pub is_new: bool,
}

impl Run {
    /// `engine` is the address of the engine, which tells one run from another.
    pub fn new(engine: Option<&str>) -> Self {
        Self { notes: RunNotes::new(engine), ..Self::default() }
    }

    /// Reads or changes what is known of a resource.
    pub fn memory<T>(&self, urn: &str, visit: impl FnOnce(&mut Memory) -> T) -> T {
        visit(self.memories.lock().unwrap_or_else(PoisonError::into_inner).entry(urn.to_owned()).or_default())
    }

    /// The resource that first declared this object, unless it is this one.
    pub fn other_declarer(&self, key: &ObjectKey, declarer: Declarer) -> Option<Declarer> {
        let mut declarers = self.declarers.lock().unwrap_or_else(PoisonError::into_inner);
        let first = declarers.entry(key.clone()).or_insert_with(|| declarer.clone());
        Some(first.clone()).filter(|first| first.urn != declarer.urn)
    }
}
