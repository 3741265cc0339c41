//! Waits for asynchronous work, such as a build or a deployment, by polling the object's status.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use tokio::time::Instant;

use super::collection::Collection;
use super::wait::{self, Limit, Verdict};
use crate::error::Cause;
use crate::map::{Object, Phase, id_of, status_of, text_of};
use crate::{Error, Kind, Result};

/// A status that the map does not list may be transitional, so it gets this long to change.
const UNKNOWN_STATUS_WAIT: Duration = Duration::from_secs(60);

/// What counts as the end of the work, other than a failure.
#[derive(Clone, Copy)]
pub enum Goal {
    /// Any status in the map's `settled` list, which holds the final, successful ones. Databases use this.
    Settled,
    /// Only these statuses, by our names in the map's `words`. The first is the one that means success.
    Words(&'static [&'static str]),
}

impl Goal {
    /// The entries of the map that could say what a status means.
    fn entries(self, table: &str) -> String {
        match self {
            Self::Settled => "working, settled or failed in [statuses]".to_owned(),
            Self::Words(words) => format!("working or failed in [statuses], or words.{} in [{table}]", words[0]),
        }
    }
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
        let endpoint = self.endpoint();
        let writes = &self.source.memory.writes;
        let began = Instant::now();
        let mut has_caught_up = false;
        let mut warned_of = HashSet::new();
        // When each unknown status was first seen, since the last sign of work.
        let mut unknown_since = HashMap::new();
        let judge = |object: &Object| {
            let what = format!("{noun} {}", id_of(object));
            let status = status_of(object);
            let standing = self.status_line(&what, object);
            // Only a poll that began after the grace period can show that the status will never appear.
            let is_late = std::mem::replace(&mut has_caught_up, !writes.may_lag(began));
            match (goal, self.phase(object)) {
                (Goal::Words(words), _) if words.contains(&status) => Verdict::Done(standing),
                (_, phase) if phase.has_failed() => Verdict::Failed(self.failure_of(&what, object).hint(next_step)),
                (_, Phase::Working) => {
                    unknown_since.clear();
                    Verdict::Pending(standing)
                }
                (_, Phase::Missing) if endpoint.name_of("status").is_none() => Verdict::Done(standing),
                (_, Phase::Missing) if !is_late => Verdict::Pending(standing),
                (_, Phase::Missing) => Verdict::Failed(
                    Error::odd_reply(format!("has no status for {what}, so nothing shows whether it works"))
                        .hint(endpoint.map_hint("fields.status, or \"\" there if it has none,")),
                ),
                (Goal::Settled, Phase::Settled) => Verdict::Done(standing),
                (_, phase) => {
                    let advice = format!("name that word in the API map, as {}", goal.entries(&endpoint.table));
                    let since = unknown_since.entry(status.to_owned()).or_insert_with(Instant::now);
                    if phase == Phase::Unknown && since.elapsed() > self.source.sender.scale.scaled(UNKNOWN_STATUS_WAIT)
                    {
                        let problem = format!("{standing}, which the API map does not know, and it has not moved on");
                        return Verdict::Failed(Error::new(Kind::FailedPrecondition, problem).hint(advice));
                    }
                    if warned_of.insert(status.to_owned()) {
                        let problem = format!("{standing}, which is not known as success or as work");
                        self.source.call.warn(format!("{problem}, so the wait goes on; {advice}"));
                    }
                    Verdict::Pending(standing)
                }
            }
        };
        match self.wait(limit, seen, look, judge).await {
            Err(error) if error.cause == Cause::Missing => {
                let refusal = self.missing_get_route(id_of(seen)).await;
                let doing = format!("{noun} {} is listed, but cannot be read", id_of(seen));
                return Err(refusal.map_or(error, |refusal| refusal.context(doing)));
            }
            waited => waited?,
        }
        // The API may briefly refuse references to an object that has just become ready, so it counts as newly created.
        if matches!(goal, Goal::Words(_)) {
            writes.record_creation(seen);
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
        wait::until(&self.source, limit, seen, look, judge).await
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
            ("failed", _) => format!("{what} has failed"),
            (word_of_the_map, _) => format!("{what} is {word_of_the_map}"),
        }
    }
}
