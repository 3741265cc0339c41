//! Creating an object exactly once, though replies get lost.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use reqwest::Method;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};
use tokio::time::Instant;

use crate::{Call, Collection, Error, Hint, Object, Request, Result, Route, id_of};

/// For the last look after a cancellation or a time-out.
const LAST_LOOK: Duration = Duration::from_millis(1500);

pub enum Creation {
    Made(Object),
    /// It was there before, and nothing was written.
    Existed(Object),
}

/// A collection, and the fields that identify an object in it.
type Claimed = (Route, Object);

/// Keeps two creates of the same object in this process from both finding it absent.
#[derive(Default)]
pub(crate) struct Claims(Mutex<HashMap<Claimed, Weak<AsyncMutex<()>>>>);

impl Claims {
    async fn take(&self, key: Claimed) -> OwnedMutexGuard<()> {
        let claim = {
            let mut claims = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            claims.retain(|_, claim| claim.strong_count() > 0);
            let claim = claims.get(&key).and_then(Weak::upgrade).unwrap_or_default();
            claims.insert(key, Arc::downgrade(&claim));
            claim
        };
        claim.lock_owned().await
    }
}

type Test<'t> = &'t (dyn Fn(&Object) -> bool + Sync);

impl Collection<'_> {
    /// Creates an object unless one has the same `identity` and still `exists`.
    /// With an `id` of the caller's choosing it is a PUT, else a POST.
    pub async fn create(
        &self,
        id: Option<&str>,
        body: Object,
        identity: &Object,
        exists: Test<'_>,
    ) -> Result<Creation> {
        let request = match id {
            Some(id) => Request::write(Method::PUT, self.route.id(id)?, Some(body)),
            None => Request::write(Method::POST, self.route.clone(), Some(body)),
        };
        let _claim = self.client.claims.take((self.route.clone(), identity.clone())).await;
        match self.find(identity, exists).await? {
            Some(object) => Ok(Creation::Existed(object)),
            None => self.send_exactly_once(&request, identity, exists).await,
        }
    }

    /// Posts to an action's route, which adds an object with these `fields` to this collection.
    /// `earlier` holds all that had those fields before.
    pub async fn add_through(
        &self,
        action: &Collection<'_>,
        body: Object,
        fields: &Object,
        earlier: &[Object],
    ) -> Result<Object> {
        let request = Request::write(Method::POST, action.route.clone(), Some(body));
        let is_new = |object: &Object| earlier.iter().all(|known| id_of(known) != id_of(object));
        let (Creation::Made(object) | Creation::Existed(object)) =
            self.send_exactly_once(&request, fields, &is_new).await?;
        Ok(object)
    }

    /// The caller has seen that no object has these `fields` and is `wanted`.
    async fn send_exactly_once(&self, request: &Request, fields: &Object, wanted: Test<'_>) -> Result<Creation> {
        let _writing = self.client.snapshots.suspend();
        let mut retries = self.client.retries();
        let mut reply_was_lost = false;
        loop {
            let error = match self.client.send_once(self.call, request, retries.attempt).await {
                Ok(object) if !id_of(&object).is_empty() => return Ok(Creation::Made(object)),
                Ok(_) => Error::odd_reply("has no id"),
                Err(error) => error,
            };
            reply_was_lost |= error.may_have_taken_effect();
            let worth_a_look = reply_was_lost || error.is_api_status(409);
            let giving_up = match retries.wait_after(error, self.call).await {
                Err(error) if !worth_a_look => return Err(error),
                waited => waited.err(),
            };
            match (self.look_again(fields, wanted).await, giving_up) {
                (Ok(Some(object)), _) if reply_was_lost => return Ok(Creation::Made(object)),
                (Ok(Some(object)), _) => return Ok(Creation::Existed(object)),
                (Ok(None), None) => {}
                (Ok(None), Some(error)) => return Err(error),
                (Err(error), None) | (Err(_), Some(error)) if reply_was_lost => {
                    return Err(error.hint(Hint::MayHaveBeenCreated));
                }
                (Err(error), None) | (Err(_), Some(error)) => return Err(error),
            }
        }
    }

    /// Looks even if the operation was stopped, since what it made must not become an orphan.
    async fn look_again(&self, fields: &Object, wanted: Test<'_>) -> Result<Option<Object>> {
        match self.find(fields, wanted).await {
            Err(_) if self.call.ensure_running().is_err() => {
                let call = Call {
                    deadline: Some(Instant::now() + LAST_LOOK),
                    cancellation: Default::default(),
                    ..self.call.clone()
                };
                let mut unstoppable = self.clone();
                unstoppable.call = &call;
                unstoppable.find(fields, wanted).await
            }
            looked => looked,
        }
    }
}
