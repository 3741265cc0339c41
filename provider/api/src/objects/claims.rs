//! Keeps two creates of the same object in this process from both finding it absent.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

use crate::map::Object;

/// A lock that is held throughout a create. Its value says whether this process has tried the same create before.
pub type Claim = OwnedMutexGuard<bool>;

/// A project, a collection, and the fields that identify an object in it.
type Claimed = (String, String, Object);

#[derive(Default)]
pub struct Claims(Mutex<HashMap<Claimed, Arc<AsyncMutex<bool>>>>);

impl Claims {
    pub async fn take(&self, project: &str, collection: &str, identity: &Object) -> Claim {
        let key = (project.to_owned(), collection.to_owned(), identity.clone());
        let claim = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        claim.lock_owned().await
    }
}
