//! Reads may show a write only after some seconds. Until then, what they lack proves nothing.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::call::Clock;
use crate::{Call, Object, Result, id_of};

const LONGEST_LAG: Duration = Duration::from_secs(5);

struct Write {
    at: Instant,
    /// The fields that it set.
    written: Object,
    is_creation: bool,
}

pub struct RecentWrites {
    lag: Duration,
    /// What this process has not written was written before this.
    started: Instant,
    by_id: Mutex<HashMap<String, Write>>,
}

impl RecentWrites {
    pub fn new(clock: Clock) -> Self {
        Self { lag: clock.scaled(LONGEST_LAG), started: Instant::now(), by_id: Mutex::default() }
    }

    fn by_id(&self) -> MutexGuard<'_, HashMap<String, Write>> {
        self.by_id.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record(&self, id: &str, written: Object) {
        self.by_id().insert(id.to_owned(), Write { at: Instant::now(), written, is_creation: false });
    }

    pub fn record_creation(&self, id: &str) {
        self.by_id().insert(id.to_owned(), Write { at: Instant::now(), written: Object::new(), is_creation: true });
    }

    /// When this process made the object, if that was its last write to it.
    pub fn made_at(&self, id: &str) -> Option<Instant> {
        self.by_id().get(id).filter(|write| write.is_creation).map(|write| write.at)
    }

    pub fn has(&self, id: &str) -> bool {
        self.by_id().contains_key(id)
    }

    pub fn started(&self) -> Instant {
        self.started
    }

    /// The latest time at which the object may have been written.
    pub fn written_at(&self, id: &str) -> Instant {
        self.by_id().get(id).map_or(self.started, |write| write.at)
    }

    /// Whether reads may still miss what was written then.
    pub fn may_lag(&self, written_at: Instant) -> bool {
        written_at.elapsed() < self.lag
    }

    /// Whether a read gave the object as it was before our last write.
    pub fn is_outdated(&self, object: &Object) -> bool {
        self.by_id().get(id_of(object)).is_some_and(|write| {
            // A write-only field is never returned.
            let differs = |(name, written)| object.get(name).is_some_and(|read| read != written);
            self.may_lag(write.at) && write.written.iter().any(differs)
        })
    }

    /// Returns once reads show all that was written by then.
    pub async fn outlast(&self, call: &Call, written_at: Instant) -> Result<()> {
        pause_until(call, written_at + self.lag).await
    }

    /// Looks again for what a read that began at `looked_at` did not show, for as long as lag may be the reason.
    pub async fn look_again<T, F>(
        &self,
        call: &Call,
        written_at: Instant,
        mut looked_at: Instant,
        look: impl Fn() -> F,
    ) -> Result<Option<T>>
    where
        F: Future<Output = Result<Option<T>>>,
    {
        // Most lag is short, so there is one early look.
        for due in [self.lag / 10, self.lag].map(|lag| written_at + lag) {
            if looked_at < due {
                pause_until(call, due).await?;
                looked_at = Instant::now();
                if let Some(found) = look().await? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }
}

async fn pause_until(call: &Call, due: Instant) -> Result<()> {
    call.pause(due.saturating_duration_since(Instant::now())).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn there_is_an_early_look_before_the_lag_is_over() {
        let (written_at, looks) = (Instant::now(), Mutex::new(0));
        let look = || async {
            *looks.lock().unwrap() += 1;
            Ok(None::<()>)
        };
        RecentWrites::new(Clock(0.3)).look_again(&Call::default(), written_at, written_at, look).await.unwrap();
        assert_eq!(*looks.lock().unwrap(), 2);
    }
}
