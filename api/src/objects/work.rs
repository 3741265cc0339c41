//! Work that the platform does after a write, as an object's status shows it.

use std::collections::HashSet;

use tokio::time::Instant;

use super::collection::Collection;
use super::wait::{self, Limit, Verdict};
use crate::map::{Object, Phase, id_of, status_of, text_of};
use crate::{Error, Kind, Result};

/// What counts as the end of the work, other than a failure.
#[derive(Clone, Copy)]
pub enum Goal {
    /// Any status that is neither in progress nor failed, as for a database.
    Settled,
    /// Only these statuses, by our names in the map's `words`. The first is the one that means success.
    Words(&'static [&'static str]),
}

impl Collection<'_> {
    /// Waits until the work on an object has ended. `noun` names the object, and `next_step` is the hint on failure.
    /// `look` reads the object, and `seen` always holds the last good result.
    pub async fn wait_for_work<F>(
        &self,
        (noun, goal, next_step): (&str, Goal, &str),
        limit: Limit,
        seen: &mut Object,
        look: impl Fn() -> F,
    ) -> Result<()>
    where
        F: Future<Output = Result<Option<Object>>>,
    {
        let (endpoint, writes) = (self.endpoint(), &self.source.memory.writes);
        let (began, mut has_caught_up, mut warned_of) = (Instant::now(), false, HashSet::new());
        let judge = |object: &Object| {
            let (what, status) = (format!("{noun} {}", id_of(object)), status_of(object));
            let standing = self.status_line(&what, object);
            // Only a poll that began after the grace period can show that the status will never appear.
            let is_late = std::mem::replace(&mut has_caught_up, !writes.may_lag(began));
            let mut warn = |meaning: &str, entries: &str| {
                if warned_of.insert(status.to_owned()) {
                    self.source
                        .call
                        .warn(format!("{standing}, which {meaning}; name that word in the API map's {entries}"));
                }
            };
            match (goal, self.phase(object)) {
                (Goal::Words(words), _) if words.contains(&status) => Verdict::Done(standing),
                (_, phase) if phase.has_failed() => Verdict::Failed(self.failure_of(&what, object).hint(next_step)),
                (_, Phase::Working) => Verdict::Pending(standing),
                (_, Phase::Missing) if endpoint.name_of("status").is_none() => Verdict::Done(standing),
                (_, Phase::Missing) if !is_late => Verdict::Pending(standing),
                (_, Phase::Missing) => Verdict::Failed(
                    Error::odd_reply(format!("has no status for {what}, so nothing shows whether it works"))
                        .hint(endpoint.map_hint("fields.status, or \"\" there if it has none,")),
                ),
                (Goal::Settled, Phase::Unknown) => {
                    warn("the map does not know, so it counts as ready", "[statuses]");
                    Verdict::Done(standing)
                }
                (Goal::Settled, _) => Verdict::Done(standing),
                (Goal::Words(words), _) => {
                    let entries = format!("[statuses], or as words.{} in [{}]", words[0], endpoint.table);
                    warn("is not known as success or as work, so the wait goes on", &entries);
                    Verdict::Pending(standing)
                }
            }
        };
        self.wait(limit, seen, look, judge).await?;
        // The API may briefly refuse references to an object that has just become ready, so it counts as newly created.
        if matches!(goal, Goal::Words(_)) {
            writes.record_creation(id_of(seen));
        }
        Ok(())
    }

    /// See `wait::until`.
    pub async fn wait<T, F>(
        &self,
        limit: Limit,
        seen: &mut T,
        look: impl Fn() -> F,
        judge: impl FnMut(&T) -> Verdict,
    ) -> Result<()>
    where
        F: Future<Output = Result<Option<T>>>,
    {
        wait::until(self.source.call, self.source.sender.scale, limit, seen, look, judge).await
    }

    /// Runs a read, and if the API is down, retries it within `limit`. The platform's work goes on during an outage.
    pub async fn despite_outage<T, F>(&self, limit: Limit, look: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let outage = match look().await {
            Err(error) if error.is_transient_for_reads() => error,
            looked => return looked,
        };
        let judge = |seen: &Option<T>| match seen {
            Some(_) => Verdict::Done("the API has answered".into()),
            None => Verdict::Pending("waiting for the API to answer".into()),
        };
        let mut seen = None;
        self.wait(limit, &mut seen, || async { Ok(Some(Some(look().await?))) }, judge).await?;
        seen.ok_or(outage)
    }

    /// The error for work that has failed, with the API's reason. `what` names the object.
    pub fn failure_of(&self, what: &str, object: &Object) -> Error {
        let reason = Some(text_of(object, "failure_reason")).filter(|reason| !reason.is_empty());
        let reason = self.source.call.secrets.quote(reason.unwrap_or("the API gave no reason"));
        Error::new(Kind::FailedPrecondition, reason).context(self.status_line(what, object))
    }

    /// A status line for the object, such as "deployment dep_1 is pending".
    pub fn status_line(&self, what: &str, object: &Object) -> String {
        match (status_of(object), self.phase(object)) {
            ("", _) => format!("{what} has no status yet"),
            (status, Phase::Unknown) => format!("{what} is {}", self.source.call.secrets.quote(status)),
            (word_of_the_map, _) => format!("{what} is {word_of_the_map}"),
        }
    }
}
