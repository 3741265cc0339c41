//! Whether a request that failed is sent again, and when.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use tokio::time::Instant;

use super::call::Call;
use super::clock::TimeScale;
use super::pace::Pace;
use crate::error::Cause;
use crate::{Error, Result};

const RETRIES: usize = 6;
const FIRST_BACK_OFF: Duration = Duration::from_millis(200);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(5);
pub const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(300);
/// How long to retry while the API is busy or rate-limiting, unless the operation has a deadline of its own.
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Retries<'a> {
    back_off: ExponentialBackoff,
    pace: &'a Pace,
    is_read: bool,
    patient_until: Instant,
    /// `Pace::successes` at the last failure. If it has grown since, other requests are getting through.
    successes: u64,
    /// Failures that count towards `RETRIES`. "Busy" does not, nor does a 429 while other requests get through.
    failures: usize,
    pub attempt: usize,
}

impl<'a> Retries<'a> {
    pub fn new(scale: TimeScale, pace: &'a Pace, is_read: bool) -> Self {
        let back_off = ExponentialBuilder::new()
            .with_min_delay(scale.scaled(FIRST_BACK_OFF))
            .with_max_delay(scale.scaled(LONGEST_BACK_OFF))
            .without_max_times()
            .with_jitter()
            .build();
        let patient_until = Instant::now() + scale.scaled(PATIENCE);
        Self { back_off, pace, is_read, patient_until, successes: pace.successes(is_read), failures: 0, attempt: 1 }
    }

    /// Waits until the next attempt is due, or gives the error back if there is to be none.
    pub async fn wait_after(&mut self, mut error: Error, call: &Call) -> Result<()> {
        if !(error.is_transient() || self.is_read && error.is_transient_for_reads()) {
            return Err(error);
        }
        let asked = error.retry_after().unwrap_or_default();
        if let Some(reason) = self.reason_to_give_up(&error, asked, call) {
            error.message = format!("{} ({reason})", error.message);
            return Err(error);
        }
        self.attempt += 1;
        if error.cause == Cause::Busy {
            call.show_delay(format!("waiting, as {error}"));
        }
        call.announce_delay(asked);
        let delay = self.back_off.next().unwrap_or_default().max(asked);
        call.pause(delay).await.map_err(|stop| stop.after(&error))
    }

    fn reason_to_give_up(&mut self, error: &Error, asked: Duration, call: &Call) -> Option<String> {
        let successes = self.pace.successes(self.is_read);
        let others_got_through = std::mem::replace(&mut self.successes, successes) < successes;
        let is_spent = match error.cause {
            _ if asked > LONGEST_RETRY_AFTER => return Some(format!("it asks for a wait of {} s", asked.as_secs())),
            cause if cause == Cause::Busy || (error.is_status(429) && others_got_through) => {
                call.deadline.is_none() && Instant::now() >= self.patient_until
            }
            _ => {
                self.failures += 1;
                self.failures > RETRIES
            }
        };
        is_spent.then(|| format!("after {} attempts", self.attempt))
    }
}
