//! The context that all requests of one operation share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use tokio::sync::mpsc::UnboundedSender;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::redaction::Secrets;
use crate::{Error, Result};

const NOTICEABLE: Duration = Duration::from_millis(1500);

/// One attempt at a request, for logs and traces. It holds no body or credential, so it cannot leak them.
pub struct RequestRecord {
    pub method: reqwest::Method,
    pub route: String,
    pub status: Option<u16>,
    pub started: SystemTime,
    pub duration: Duration,
    pub attempt: usize,
}

pub enum Event {
    Request(RequestRecord),
    Progress(String),
    /// Information for the user that is not a problem.
    Notice(String),
    Warning(String),
}

#[derive(Clone, Default)]
pub struct Call {
    pub deadline: Option<Instant>,
    pub cancellation: CancellationToken,
    pub secrets: Secrets,
    pub events: Option<UnboundedSender<Event>>,
    /// Whether the latest progress line says that a request is being delayed.
    pub shows_delay: Arc<AtomicBool>,
    pub writes: Arc<Writes>,
}

/// Whether an operation's writes reached the API and may have taken effect. This decides what a failure must record.
#[derive(Default)]
pub struct Writes {
    sent: AtomicBool,
    unrefused: AtomicBool,
    unanswered: AtomicBool,
}

impl Writes {
    pub(crate) fn record<T>(&self, reply: &Result<T>) {
        let error = reply.as_ref().err();
        self.sent.fetch_or(error.is_none_or(Error::came_after_sending), Ordering::Relaxed);
        self.unrefused.fetch_or(error.is_none_or(Error::may_have_taken_effect), Ordering::Relaxed);
        self.unanswered.fetch_or(error.is_some_and(Error::may_have_taken_effect), Ordering::Relaxed);
    }

    /// Records that a read has proved that the writes so far had no effect.
    pub(crate) fn had_no_effect(&self) {
        self.unrefused.store(false, Ordering::Relaxed);
    }

    /// Whether any write may have reached the API, whatever the answer was.
    pub fn were_sent(&self) -> bool {
        self.sent.load(Ordering::Relaxed)
    }

    /// Whether the reply to any write was lost, so that a retry may have carried it out twice.
    pub fn lost_a_reply(&self) -> bool {
        self.unanswered.load(Ordering::Relaxed)
    }

    /// Whether any write was accepted, or got no clear refusal.
    pub fn may_have_taken_effect(&self) -> bool {
        self.unrefused.load(Ordering::Relaxed)
    }
}

impl Call {
    pub fn report(&self, event: Event) {
        if let Some(events) = &self.events {
            // A send fails only if the receiver is gone, and then nobody needs the event.
            let _ = events.send(event);
        }
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.report(Event::Warning(message.into()));
    }

    /// Shows a status line, which the next one replaces.
    pub fn progress(&self, message: impl Into<String>) {
        self.report(Event::Progress(message.into()));
    }

    /// Explains a delay that the API has asked for, if it is long enough to be noticed.
    pub(crate) fn announce_delay(&self, delay: Duration) {
        if delay >= NOTICEABLE {
            self.show_delay(format!("waiting {:.0} s, as the API asks", delay.as_secs_f64()));
        }
    }

    pub(crate) fn show_delay(&self, message: String) {
        self.shows_delay.store(true, Ordering::Relaxed);
        self.progress(message);
    }

    /// The last progress line stays on display, so it must not be about a delay that is over.
    pub(crate) fn end_delay(&self) {
        if self.shows_delay.swap(false, Ordering::Relaxed) {
            self.progress("the API has answered");
        }
    }

    /// Runs the work, unless the operation is cancelled or runs out of time first.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        match self.deadline {
            _ if self.cancellation.is_cancelled() => return Err(Error::cancelled()),
            Some(deadline) if deadline <= Instant::now() => return Err(Error::out_of_time()),
            _ => {}
        }
        let out_of_time = async {
            match self.deadline {
                Some(deadline) => tokio::time::sleep_until(deadline).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            result = work => Ok(result),
            () = self.cancellation.cancelled() => Err(Error::cancelled()),
            () = out_of_time => Err(Error::out_of_time()),
        }
    }

    pub async fn pause(&self, duration: Duration) -> Result<()> {
        self.unless_stopped(tokio::time::sleep(duration)).await
    }
}
