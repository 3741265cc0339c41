//! Eventual consistency: a write may take a grace period to show in reads. Until then, a miss proves nothing.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use crate::Result;
use crate::http::Call;
use crate::map::{Object, id_of, time_of};

/// Most lag is short, so the first retry comes after a tenth of the grace period.
const EARLY_TRIES: u32 = 10;

#[derive(Default)]
struct History {
    made_at: Option<Instant>,
    /// The creation time on the API's clock, from the object's own field.
    created_at: Option<Timestamp>,
    /// When the object was last updated, and the fields that the update set.
    changed: Option<(Instant, Object)>,
    deleted_at: Option<Instant>,
}

impl History {
    fn last_write(&self) -> Option<Instant> {
        self.made_at.max(self.changed.as_ref().map(|(at, _)| *at)).max(self.deleted_at)
    }
}

#[derive(Default)]
struct Log {
    by_id: HashMap<String, History>,
    /// The time of the last update or delete, either of which may have dropped a reference to another object.
    released_at: Option<Instant>,
    /// The time of the last delete in each collection.
    deleted_at: HashMap<String, Instant>,
}

/// What this process has written, and when.
pub struct RecentWrites {
    grace_period: Duration,
    /// When the process started. Writes by others are assumed to be older than this.
    started: Instant,
    log: Mutex<Log>,
}

impl RecentWrites {
    pub fn new(grace_period: Duration, started: Instant) -> Self {
        Self { grace_period, started, log: Mutex::default() }
    }

    pub fn grace_period(&self) -> Duration {
        self.grace_period
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record_creation(&self, object: &Object) {
        let created_at = time_of(object, "created_at");
        let history = History { made_at: Some(Instant::now()), created_at, ..History::default() };
        self.log().by_id.insert(id_of(object).to_owned(), history);
    }

    pub fn record_change(&self, id: &str, fields: Object) {
        let mut log = self.log();
        log.by_id.entry(id.to_owned()).or_default().changed = Some((Instant::now(), fields));
        log.released_at = Some(Instant::now());
    }

    pub fn record_deletion(&self, collection: &str, id: &str) {
        let mut log = self.log();
        log.by_id.insert(id.to_owned(), History { deleted_at: Some(Instant::now()), ..History::default() });
        log.deleted_at.insert(collection.to_owned(), Instant::now());
        log.released_at = Some(Instant::now());
    }

    pub fn made_at(&self, id: &str) -> Option<Instant> {
        self.log().by_id.get(id)?.made_at
    }

    /// The API's own time for an object that this process has made.
    pub fn created_at(&self, id: &str) -> Option<Timestamp> {
        self.log().by_id.get(id)?.created_at
    }

    pub fn has_deleted(&self, id: &str) -> bool {
        self.log().by_id.get(id).is_some_and(|history| history.deleted_at.is_some())
    }

    pub fn has_written(&self, id: &str) -> bool {
        self.log().by_id.contains_key(id)
    }

    pub fn last_release(&self) -> Option<Instant> {
        self.log().released_at
    }

    pub fn last_deletion_in(&self, collection: &str) -> Option<Instant> {
        self.log().deleted_at.get(collection).copied()
    }

    /// The time of our last write to the object, or the start of the process if we have not written it.
    pub fn written_at(&self, id: &str) -> Instant {
        self.log().by_id.get(id).and_then(History::last_write).unwrap_or(self.started)
    }

    /// Whether reads may still miss a write that was made at `written_at`.
    pub fn may_lag(&self, written_at: Instant) -> bool {
        written_at.elapsed() < self.grace_period
    }

    /// Whether a read gave the object as it was before our last change.
    pub fn is_outdated(&self, object: &Object) -> bool {
        let log = self.log();
        let Some((at, written)) = log.by_id.get(id_of(object)).and_then(|history| history.changed.as_ref()) else {
            return false;
        };
        // A write-only field is never returned.
        self.may_lag(*at) && written.iter().any(|(name, written)| object.get(name).is_some_and(|read| read != written))
    }

    /// Waits until reads show everything that was written up to `written_at`.
    pub async fn catch_up(&self, call: &Call, written_at: Instant) -> Result<()> {
        pause_until(call, written_at + self.grace_period).await
    }

    /// Retries a read that began at `looked_at` and found nothing: once early in the grace period, and once at its end.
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
        for due in [self.grace_period / EARLY_TRIES, self.grace_period].map(|time| written_at + time) {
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

    /// Whether a write that was refused at `tried_at` should be retried, because the API may not yet have seen the
    /// write at `written_at` that it depends on. If so, this also waits until the retry is due.
    pub async fn is_worth_another_try(
        &self,
        call: &Call,
        written_at: Option<Instant>,
        tried_at: Instant,
    ) -> Result<bool> {
        let Some(end) = written_at.map(|at| at + self.grace_period).filter(|end| tried_at < *end) else {
            return Ok(false);
        };
        pause_until(call, end.min(Instant::now() + self.grace_period / EARLY_TRIES)).await.map(|()| true)
    }
}

async fn pause_until(call: &Call, due: Instant) -> Result<()> {
    if due <= Instant::now() { Ok(()) } else { call.unless_stopped(tokio::time::sleep_until(due)).await }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::with_field;

    const GRACE_PERIOD: Duration = Duration::from_secs(5);

    fn writes() -> RecentWrites {
        RecentWrites::new(GRACE_PERIOD, Instant::now())
    }

    #[tokio::test(start_paused = true)]
    async fn there_is_an_early_look_and_one_when_the_grace_period_ends() {
        let start = Instant::now();
        let looks = Mutex::new(vec![]);
        let look = || async {
            looks.lock().unwrap().push(start.elapsed().as_millis());
            Ok(None::<()>)
        };
        writes().look_again(&Call::default(), start, start, look).await.unwrap();
        assert_eq!(*looks.lock().unwrap(), [500, 5000]);
    }

    #[tokio::test(start_paused = true)]
    async fn one_grace_period_from_the_start_serves_all_that_others_wrote() {
        let writes = writes();
        let start = Instant::now();
        for id in ["a", "b"] {
            writes.catch_up(&Call::default(), writes.written_at(id)).await.unwrap();
        }
        assert_eq!(start.elapsed(), GRACE_PERIOD);
        writes.record_change("a", Object::new());
        writes.catch_up(&Call::default(), writes.written_at("b")).await.unwrap();
        assert_eq!(start.elapsed(), GRACE_PERIOD);
        writes.catch_up(&Call::default(), writes.written_at("a")).await.unwrap();
        assert_eq!(start.elapsed(), 2 * GRACE_PERIOD);
    }

    #[tokio::test(start_paused = true)]
    async fn another_value_than_ours_is_outdated_only_during_the_grace_period() {
        let writes = writes();
        let mut read = with_field("id", "a");
        writes.record_change("a", with_field("size", "large"));
        assert!(!writes.is_outdated(&read));
        read.extend(with_field("size", "small"));
        assert!(writes.is_outdated(&read));
        tokio::time::advance(GRACE_PERIOD).await;
        assert!(!writes.is_outdated(&read));
    }

    #[tokio::test(start_paused = true)]
    async fn a_refused_write_gets_its_last_try_when_the_grace_period_ends() {
        let writes = writes();
        let start = Instant::now();
        let call = Call::default();
        assert!(!writes.is_worth_another_try(&call, None, start).await.unwrap());
        let mut tries = 0;
        while writes.is_worth_another_try(&call, Some(start), Instant::now()).await.unwrap() {
            tries += 1;
        }
        assert_eq!((tries, start.elapsed()), (EARLY_TRIES, GRACE_PERIOD));
    }
}
