//! Tells the engine what a call is doing. From Pulumi 3.144 on, stdout and stderr are hidden.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, timeout, timeout_at};
use tonic::transport::{Channel, Endpoint};

use super::proto::engine_client::EngineClient;
use super::proto::{LogRequest, LogSeverity};
use super::request_log::{self, RequestLog};
use super::trace::CallTrace;
use crate::api::{Event, Secrets};

/// The longest that a request's line waits for others.
const BATCH_WINDOW: Duration = Duration::from_millis(500);
/// An engine or collector that hangs must not hold up the work.
pub const SIDE_CALL_TIMEOUT: Duration = Duration::from_secs(2);

/// A channel to a `host:port` that the engine named. It connects on first use.
pub fn channel_to(address: &str) -> Option<Channel> {
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    Some(Endpoint::from_shared(format!("http://{address}")).ok()?.connect_lazy())
}

pub struct Reporter<'a> {
    pub engine: &'a RwLock<Option<Channel>>,
    pub requests: &'a RequestLog,
    pub urn: &'a str,
    pub secrets: &'a Secrets,
}

impl Reporter<'_> {
    /// Passes events on until the call has dropped its sender.
    pub async fn relay(&self, mut events: UnboundedReceiver<Event>, mut trace: Option<&mut CallTrace>) {
        let (mut writer, mut send_at) = (None, None);
        loop {
            let next = match send_at {
                Some(at) => timeout_at(at, events.recv()).await,
                None => Ok(events.recv().await),
            };
            match next {
                Ok(Some(Event::Request(request))) => {
                    let line = self.secrets.scrub(&request_log::line(&request));
                    writer.get_or_insert_with(|| self.requests.writer()).add(self.urn, line);
                    send_at.get_or_insert_with(|| Instant::now() + BATCH_WINDOW);
                    if let Some(trace) = &mut trace {
                        trace.add_request(&request, self.secrets);
                    }
                }
                Ok(Some(Event::Progress(message))) => self.log(LogSeverity::Info, self.urn, &message).await,
                Ok(Some(Event::Warning(message))) => self.log(LogSeverity::Warning, self.urn, &message).await,
                Ok(None) => break,
                Err(_) => {
                    send_at = Some(Instant::now() + BATCH_WINDOW);
                    self.send_requests().await;
                }
            }
        }
        if writer.take().map(drop).is_some() && self.requests.is_due() {
            self.send_requests().await;
        }
    }

    async fn send_requests(&self) {
        if let Some((urn, lines)) = self.requests.take() {
            self.log(LogSeverity::Debug, &urn, &lines).await;
        }
    }

    async fn log(&self, severity: LogSeverity, urn: &str, message: &str) {
        let (message, engine) =
            (self.secrets.scrub(message), self.engine.read().unwrap_or_else(PoisonError::into_inner).clone());
        match engine {
            Some(channel) => {
                // Progress is a status line, which the next one replaces.
                let ephemeral = severity == LogSeverity::Info;
                let request = LogRequest { severity: severity.into(), message, urn: urn.to_owned(), ephemeral };
                // Boxed, so that calls that log nothing do not carry its size.
                let _ =
                    Box::pin(async { timeout(SIDE_CALL_TIMEOUT, EngineClient::new(channel).log(request)).await }).await;
            }
            None if severity == LogSeverity::Warning => eprintln!("warning: {message}"),
            None => {}
        }
    }
}
