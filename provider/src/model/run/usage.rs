//! Which of a run's resources still need an object.
//!
//! The engine treats each resource alone, so deleting one may delete an object that another still holds. Each object
//! therefore has a usage record, in a note that all of the run's provider processes share.

use std::collections::BTreeSet;

use agentcloud_api::Result;
use serde::{Deserialize, Serialize};

use super::context::Operation;
use super::notes::Note;
use super::object_key::ObjectKey;
use crate::model::digest;

/// One object's usage record. An earlier release may serve the deletes of the same run, so fields may be added but
/// never changed. The sets hold resources, as `user` names them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// The resources that have the object, and still declare it.
    keepers: BTreeSet<String>,
    /// The resources that have imported the object, or look it up with `get`.
    readers: BTreeSet<String>,
    /// Whether there is any reader.
    was_looked_up: bool,
    /// The resources that had replaced the object, and now take it back.
    takers: BTreeSet<String>,
    /// The resources whose delete of the object has gone ahead.
    deleters: BTreeSet<String>,
    /// The IDs under which this run has revoked a grant.
    pub revoked_ids: BTreeSet<String>,
}

/// Names a resource together with its API, since two APIs may have the same project and object IDs.
fn user(operation: &Operation) -> String {
    format!("{}@{}", digest(&operation.urn), operation.session.api_digest)
}

fn at_same_api<'a>(users: &'a BTreeSet<String>, operation: &'a Operation) -> impl Iterator<Item = &'a String> {
    users.iter().filter(|user| user.split_once('@').is_none_or(|(_, api)| api == operation.session.api_digest))
}

impl Usage {
    pub fn is_held(&self, operation: &Operation) -> bool {
        at_same_api(&self.keepers, operation).next().is_some()
    }

    pub fn is_held_by_another(&self, operation: &Operation) -> bool {
        at_same_api(&self.keepers, operation).any(|keeper| *keeper != user(operation))
    }

    pub fn is_taken_back_by_another(&self, operation: &Operation) -> bool {
        at_same_api(&self.takers, operation).any(|taker| *taker != user(operation))
    }

    pub fn is_deleted_by_another(&self, operation: &Operation) -> bool {
        at_same_api(&self.deleters, operation).any(|deleter| *deleter != user(operation))
    }

    pub fn is_read(&self, operation: &Operation) -> bool {
        at_same_api(&self.readers, operation).next().is_some()
    }

    pub fn add_keeper(&mut self, operation: &Operation) {
        self.keepers.insert(user(operation));
    }

    pub fn add_reader(&mut self, operation: &Operation) {
        self.readers.insert(user(operation));
        self.was_looked_up = true;
    }

    pub fn add_taker(&mut self, operation: &Operation) {
        self.takers.insert(user(operation));
    }

    pub fn add_deleter(&mut self, operation: &Operation) {
        self.deleters.insert(user(operation));
    }
}

/// Opens the object's record, which stays locked until it is dropped. A call must not hold two records at once.
pub async fn open(key: &ObjectKey, operation: &Operation) -> Result<Note<Usage>> {
    operation.run.notes.open(&key.0, &operation.call).await
}

pub async fn change<T>(key: &ObjectKey, operation: &Operation, change: impl FnOnce(&mut Usage) -> T) -> Result<T> {
    let mut note = open(key, operation).await?;
    let result = change(&mut note.content);
    note.save().map(|()| result)
}

/// Records that this resource still holds the object, until it calls `release`.
pub async fn keep(key: &ObjectKey, operation: &Operation) -> Result<()> {
    operation.remember(|memory| memory.kept.push(key.clone()));
    change(key, operation, |usage| usage.add_keeper(operation)).await
}

/// Records that this resource no longer holds any of the objects that it kept.
pub async fn release(operation: &Operation) -> Result<()> {
    for key in operation.remember(|memory| std::mem::take(&mut memory.kept)) {
        change(&key, operation, |usage| usage.keepers.remove(&user(operation))).await?;
    }
    Ok(())
}
