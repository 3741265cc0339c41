//! The polling loop for all asynchronous work on the platform. A caller supplies only the read and the end condition.

use std::time::Duration;

use tokio::time::Instant;

use crate::error::Cause;
use crate::http::{Call, TimeScale};
use crate::{Error, Kind, Result};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_secs(1);
/// How many polls in a row may be refused or miss the object. Together they outlast the grace period of reads.
const MOST_REFUSED_POLLS: usize = 8;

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
    call: &Call,
    scale: TimeScale,
    limit: Limit,
    seen: &mut T,
    look: impl Fn() -> F,
    mut judge: impl FnMut(&T) -> Verdict,
) -> Result<()>
where
    F: Future<Output = Result<Option<T>>>,
{
    let (deadline, mut tries_left) = match limit {
        _ if call.deadline.is_some() => (None, usize::MAX),
        Limit::Time(time) => (Some(Instant::now() + scale.scaled(time)), usize::MAX),
        Limit::Tries(tries) => (None, tries),
    };
    let (mut pause, mut shown, mut bad_polls) = (FIRST_PAUSE, None, BadPolls::default());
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
        let poll = async {
            tries_left = tries_left.checked_sub(1).ok_or_else(Error::out_of_time)?;
            call.pause(scale.scaled(if let Limit::Tries(_) = limit { PAUSE_BETWEEN_TRIES } else { pause })).await?;
            look().await
        };
        let polled = match deadline {
            Some(deadline) => tokio::time::timeout_at(deadline, poll).await.unwrap_or(Err(Error::out_of_time())),
            None => poll.await,
        };
        pause = LONGEST_PAUSE.min(pause * 3 / 2);
        match polled.and_then(|found| found.ok_or(Error::new(Kind::FailedPrecondition, "the API no longer has it"))) {
            Ok(found) => (*seen, bad_polls) = (found, BadPolls::default()),
            Err(error) => bad_polls.tolerate(error).map_err(|error| error.context(standing))?,
        }
    }
}

/// The polls that have failed since the last good one.
#[derive(Default)]
struct BadPolls {
    refused: usize,
    last: Option<Error>,
}

impl BadPolls {
    /// Fails once too many polls were refused. Transient errors do not count, as the work goes on during an outage.
    fn tolerate(&mut self, error: Error) -> Result<()> {
        if error.cause == Cause::Stopped {
            return Err(self.last.iter().fold(error, Error::after));
        }
        self.refused += usize::from(!error.is_transient_for_reads());
        if self.refused > MOST_REFUSED_POLLS {
            return Err(error);
        }
        self.last = Some(error);
        Ok(())
    }
}
