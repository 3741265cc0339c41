//! The polling loop for all asynchronous work on the platform. A caller supplies only the read and the end condition.

use std::time::Duration;

use tokio::time::Instant;

use crate::error::Cause;
use crate::freshness::Source;
use crate::http::TimeScale;
use crate::{Error, Kind, Result};

const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_secs(1);
/// A pause is the time waited so far divided by this, so a poll comes at most a tenth of the work's time too late.
const PAUSE_DIVISOR: u32 = 10;
/// A wait fails only after this many consecutive polls were refused or missed the object, and only once the failures
/// have lasted this long beyond the grace period.
const REFUSED_POLLS: usize = 8;
const REFUSAL_TIME: Duration = Duration::from_secs(10);

/// How long to wait, unless the operation has a deadline of its own.
#[derive(Clone, Copy)]
pub enum Limit {
    /// Poll for this long, with growing pauses.
    Time(Duration),
    /// Poll this many more times, a second apart.
    Tries(usize),
}

/// What the latest poll means. Each text is a status line, such as "deployment dep_1 is pending".
pub enum Verdict {
    Pending(String),
    Done(String),
    Failed(Error),
}

/// Polls with `look`, which gives `None` for a missing object, until `judge` ends the wait. `seen` is judged first, so
/// finished work costs no request. It always holds the last good result, so that a failure can record it.
pub async fn until<T, F>(
    source: &Source<'_>,
    limit: Limit,
    seen: &mut T,
    look: impl Fn() -> F,
    mut judge: impl FnMut(&T) -> Verdict,
) -> Result<()>
where
    F: Future<Output = Result<Option<T>>>,
{
    let call = source.call;
    let scale = source.sender.scale;
    let began = Instant::now();
    let (deadline, mut tries_left) = match limit {
        _ if call.deadline.is_some() => (None, usize::MAX),
        Limit::Time(time) => (Some(began + scale.scaled(time)), usize::MAX),
        Limit::Tries(tries) => (None, tries),
    };
    let patience = source.memory.writes.grace_period() + scale.scaled(REFUSAL_TIME);
    let mut shown = None;
    let mut bad_polls = BadPolls::default();
    loop {
        let standing = match judge(seen) {
            Verdict::Pending(standing) => standing,
            Verdict::Failed(error) => return Err(error),
            Verdict::Done(outcome) => {
                // The last progress line stays on display, so a pending one is replaced by the outcome.
                shown.inspect(|_| call.progress(outcome));
                return Ok(());
            }
        };
        if shown.as_ref() != Some(&standing) {
            call.progress(shown.insert(standing.clone()).as_str());
        }
        let pause = match limit {
            Limit::Time(_) => pause_after(began.elapsed(), scale),
            Limit::Tries(_) => scale.scaled(PAUSE_BETWEEN_TRIES),
        };
        let poll = async {
            tries_left = tries_left.checked_sub(1).ok_or_else(Error::out_of_time)?;
            call.pause(pause).await?;
            look().await
        };
        let polled = match deadline {
            Some(deadline) => tokio::time::timeout_at(deadline, poll).await.unwrap_or(Err(Error::out_of_time())),
            None => poll.await,
        };
        let missing = || Error::new(Kind::FailedPrecondition, "the API no longer has it").caused_by(Cause::Missing);
        match polled.and_then(|found| found.ok_or_else(missing)) {
            Ok(found) => (*seen, bad_polls) = (found, BadPolls::default()),
            Err(error) => bad_polls.tolerate(error, patience).map_err(|error| error.context(standing))?,
        }
    }
}

fn pause_after(waited: Duration, scale: TimeScale) -> Duration {
    (waited / PAUSE_DIVISOR).clamp(scale.scaled(SHORTEST_PAUSE), scale.scaled(LONGEST_PAUSE))
}

/// The polls that have failed since the last good one.
#[derive(Default)]
struct BadPolls {
    refused: usize,
    first_refusal: Option<Instant>,
    last: Option<Error>,
}

impl BadPolls {
    /// Fails once too many polls were refused. Transient errors do not count, as the work goes on during an outage.
    fn tolerate(&mut self, error: Error, patience: Duration) -> Result<()> {
        if error.cause == Cause::Stopped {
            return Err(self.last.iter().fold(error, Error::after));
        }
        if !error.is_transient_for_reads() {
            self.refused += 1;
            let since = self.first_refusal.get_or_insert_with(Instant::now);
            if self.refused > REFUSED_POLLS && since.elapsed() > patience {
                return Err(error);
            }
        }
        self.last = Some(error);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_work_is_noticed_within_a_tenth_of_its_time_or_a_quarter_of_a_second() {
        for work in (1..=12_000).map(|tenths| Duration::from_millis(100) * tenths) {
            let mut waited = Duration::ZERO;
            while waited < work {
                waited += pause_after(waited, TimeScale(1.0));
            }
            assert!(waited - work <= (work / 10).max(Duration::from_millis(250)), "{waited:?} for {work:?}");
        }
    }
}
