//! What the provider keeps for the length of one Pulumi run.
//!
//! The engine's calls about a resource are separate, and each carries only a part of what the next one needs.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use super::run_notes::RunNotes;
use super::usage::Key;
use super::{Properties, State, Triggers, Value};

pub struct Run {
    pub(super) notes: RunNotes,
    /// Whether the engine can update a resource right after importing it. Older engines fail the import on any diff.
    pub updates_after_import: AtomicBool,
    progress: Mutex<Progress>,
    /// What is known about each resource, by URN.
    memories: Mutex<HashMap<String, Memory>>,
    declarers: Mutex<HashMap<Key, Declarer>>,
    keepers: Mutex<HashMap<Key, Arc<Keeper>>>,
}

/// How much of a program this provider has been shown.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    /// No program is running, as in a refresh or a destroy.
    #[default]
    NoProgram,
    /// The program uses this provider, but the engine has checked none of its resources.
    ProviderOnly,
    Resources,
}

/// What the calls so far have shown about one resource.
#[derive(Default)]
pub struct Memory {
    pub was_imported: bool,
    /// The resource's last Check came with old inputs, so it is in state.
    pub is_in_state: bool,
    pub was_warned_of_replacement: bool,
    /// Check has run, so the next Diff is about the program. Any other Diff is for a refresh or another's replacement.
    pub awaits_diff: bool,
    /// The resource was checked with no state, so the engine is about to create it.
    pub awaits_create: bool,
    /// The objects that the resource is recorded as holding. They are released if it is replaced.
    pub kept: Vec<Key>,
    pub predecessor: Predecessor,
    /// The partial state of its last write, if that failed. The engine does not pass it to an `onError` hook's retry.
    pub partial: Option<State>,
}

/// What Diff knew about the object that is being replaced. The engine passes none of it to Check or Create.
#[derive(Clone, Default)]
pub struct Predecessor {
    /// The replaced object, as an entry of the list in `lifecycle::replaced`.
    pub own: Option<Value>,
    /// The entries for the objects that it had itself replaced.
    pub earlier: Vec<Value>,
    /// A generated name that the replacement has to keep.
    pub name: Option<Value>,
    /// The replaced object has unfinished work, or its create was never confirmed.
    pub is_unfinished: bool,
    /// `None` if there is nothing to compare the program's triggers with.
    pub triggers: Option<Triggers>,
}

/// A resource that has declared an object.
#[derive(Clone)]
pub struct Declarer {
    pub urn: String,
    pub is_new: bool,
}

/// A resource that stays in the stack, and that this run has found or made up to date. It has secrets, so it is in no note.
pub struct Keeper {
    pub urn: String,
    pub name: String,
    pub id: String,
    pub outputs: Properties,
    pub inputs: Properties,
    /// The paths of `ignoreChanges`.
    pub ignored: Vec<String>,
}

impl Run {
    /// `engine` is the address of the engine, which tells one run from another.
    pub fn new(engine: Option<&str>) -> Self {
        let (updates_after_import, progress, memories, declarers, keepers) = Default::default();
        Self { notes: RunNotes::new(engine), updates_after_import, progress, memories, declarers, keepers }
    }

    /// Reads or changes what is known of a resource.
    pub fn memory<T>(&self, urn: &str, visit: impl FnOnce(&mut Memory) -> T) -> T {
        visit(self.memories.lock().unwrap_or_else(PoisonError::into_inner).entry(urn.to_owned()).or_default())
    }

    pub fn progress(&self) -> Progress {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn reach(&self, reached: Progress) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        *progress = reached.max(*progress);
    }

    /// Reads or changes which resource keeps each object.
    pub fn keepers<T>(&self, visit: impl FnOnce(&mut HashMap<Key, Arc<Keeper>>) -> T) -> T {
        visit(&mut self.keepers.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The resource that first declared this object, unless it is this one.
    pub fn other_declarer(&self, key: &Key, declarer: &Declarer) -> Option<Declarer> {
        let mut declarers = self.declarers.lock().unwrap_or_else(PoisonError::into_inner);
        let first = declarers.entry(key.clone()).or_insert_with(|| declarer.clone());
        Some(first.clone()).filter(|first| first.urn != declarer.urn)
    }
}
