//! What one operation carries through all of its requests.

use std::time::{Duration, SystemTime};

use tokio::sync::mpsc::UnboundedSender;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::{Error, Hint, Kind, Result, Secrets};

/// One attempt at a request. It has no room for a body or a credential.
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
    Warning(String),
}

#[derive(Clone, Default)]
pub struct Call {
    pub deadline: Option<Instant>,
    pub cancellation: CancellationToken,
    pub secrets: Secrets,
    pub events: Option<UnboundedSender<Event>>,
}

impl Call {
    pub fn report(&self, event: Event) {
        if let Some(events) = &self.events {
            // With nobody listening there is nobody to tell.
            let _ = events.send(event);
        }
    }

    /// Runs the work, unless the operation is cancelled or runs out of time first.
    pub(crate) async fn interruptible<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.ensure_running()?;
        let out_of_time = async {
            match self.deadline {
                Some(deadline) => tokio::time::sleep_until(deadline).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            result = work => result,
            () = self.cancellation.cancelled() => Err(cancelled()),
            () = out_of_time => Err(timed_out()),
        }
    }

    pub(crate) fn ensure_running(&self) -> Result<()> {
        match self.deadline {
            _ if self.cancellation.is_cancelled() => Err(cancelled()),
            Some(deadline) if deadline <= Instant::now() => Err(timed_out()),
            _ => Ok(()),
        }
    }

    pub async fn pause(&self, duration: Duration) -> Result<()> {
        self.interruptible(async {
            tokio::time::sleep(duration).await;
            Ok(())
        })
        .await
    }
}

fn cancelled() -> Error {
    Error::new(Kind::Cancelled, "the operation was cancelled")
}

fn timed_out() -> Error {
    Error::new(Kind::DeadlineExceeded, "the operation timed out").hint(Hint::OutOfTime)
}
