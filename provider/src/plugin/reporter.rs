//! Tells the engine what a call is doing. From Pulumi 3.144 on, stdout and stderr are hidden.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, timeout, timeout_at};
use tonic::transport::{Channel, Endpoint};

use super::proto::engine_client::EngineClient;
use super::proto::{LogRequest, LogSeverity};
use super::request_log::RequestLog;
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
        let (writer, mut send_at) = (self.requests.writer(), Instant::now() + BATCH_WINDOW);
        loop {
            match timeout_at(send_at, events.recv()).await {
                Ok(Some(Event::Request(mut request))) => {
                    request.route = self.secrets.scrub(&request.route);
                    writer.add(self.urn, &request);
                    if let Some(trace) = &mut trace {
                        trace.add_request(&request);
                    }
                }
                Ok(Some(Event::Progress(message))) => self.say(LogSeverity::Info, &message).await,
                Ok(Some(Event::Warning(message))) => self.say(LogSeverity::Warning, &message).await,
                Ok(None) => break,
                Err(_) => {
                    send_at = Instant::now() + BATCH_WINDOW;
                    self.send_requests().await;
                }
            }
        }
        drop(writer);
        if self.requests.is_due() {
            self.send_requests().await;
        }
    }

    async fn say(&self, severity: LogSeverity, message: &str) {
        self.log(severity, self.urn.to_owned(), self.secrets.scrub(message)).await;
    }

    async fn send_requests(&self) {
        if let Some((urn, lines)) = self.requests.take() {
            self.log(LogSeverity::Debug, urn, lines).await;
        }
    }

    async fn log(&self, severity: LogSeverity, urn: String, message: String) {
        let engine = self.engine.read().unwrap_or_else(PoisonError::into_inner).clone();
        match engine {
            Some(channel) => {
                // Progress is a status line, which the next one replaces.
                let ephemeral = severity == LogSeverity::Info;
                let request = LogRequest { severity: severity.into(), message, urn, ephemeral };
                // Boxed, so that calls that log nothing do not carry its size.
                let _ =
                    Box::pin(async { timeout(SIDE_CALL_TIMEOUT, EngineClient::new(channel).log(request)).await }).await;
            }
            None if severity == LogSeverity::Warning => eprintln!("warning: {message}"),
            None => {}
        }
    }
}
