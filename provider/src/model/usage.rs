//! What a run has done with one object, and which of its resources still need it.
//!
//! The engine treats each resource alone, so deleting one may delete an object that another still holds. Each object
//! therefore has a usage record, kept in a note (see `run_notes`) that all of the run's provider processes share.

use std::collections::BTreeSet;

use agentcloud_api::{Object, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::run_notes::{Note, digest};
use super::{Operation, Spec};

/// One object's usage record. Different provider versions share it, so fields may be added but never changed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// Digests of the URNs of the resources that have the object, and still declare it.
    pub keepers: BTreeSet<String>,
    /// The program has imported the object, or looks it up with `get`.
    pub was_looked_up: bool,
    pub adopted: bool,
    pub made: bool,
    pub revoked_ids: BTreeSet<String>,
}

impl Usage {
    pub fn is_held(&self) -> bool {
        self.adopted || !self.keepers.is_empty()
    }
}

/// Identifies one object, and names the file of its usage record.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key(String);

impl Key {
    /// A key from the inputs that no two objects share. References in `identity` must be bare IDs.
    pub fn by_identity(spec: &Spec, project: &str, identity: &Object) -> Self {
        let values: Vec<_> = spec.identity().map(|field| identity.get(field.key)).collect();
        Self(digest(json!([spec.id_type, project, values]).to_string()))
    }

    pub fn by_id(spec: &Spec, project: &str, bare_id: &str) -> Self {
        Self(digest(spec.canonical_id(project, bare_id)))
    }

    /// This key, scoped to one API, since a program may use several.
    pub fn at(&self, api_url: &str) -> Self {
        Self(digest(json!([self.0, api_url]).to_string()))
    }

    pub async fn note(&self, operation: &Operation) -> Result<Note<Usage>> {
        operation.run.notes.open(&self.0, &operation.call).await
    }

    pub async fn change(&self, operation: &Operation, change: impl FnOnce(&mut Usage)) -> Result<()> {
        let mut note = self.note(operation).await?;
        change(&mut note.content);
        note.save()
    }

    /// Records that this resource still holds the object.
    pub async fn keep(self, operation: &Operation) -> Result<()> {
        self.change(operation, |usage| _ = usage.keepers.insert(digest(&operation.urn))).await?;
        operation.remember(|memory| memory.kept.push(self));
        Ok(())
    }
}

/// Records that this resource no longer holds any of the objects that it kept.
pub async fn release(operation: &Operation) -> Result<()> {
    for key in operation.remember(|memory| std::mem::take(&mut memory.kept)) {
        key.change(operation, |usage| _ = usage.keepers.remove(&digest(&operation.urn))).await?;
        operation.run.keepers(|keepers| {
            if keepers.get(&key).is_some_and(|keeper| keeper.urn == operation.urn) {
                keepers.remove(&key);
            }
        });
    }
    Ok(())
}
