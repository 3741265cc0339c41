//! Tells the engine what a call is doing. From Pulumi 3.144 on, stdout and stderr are hidden.

use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, timeout, timeout_at};
use tonic::transport::{Channel, Endpoint};

use super::proto::engine_client::EngineClient;
use super::proto::{LogRequest, LogSeverity};
use super::trace::CallTrace;
use crate::api::{Event, RequestRecord, Secrets};

/// Request lines wait this long for company, which saves calls to the engine.
const BATCH_WINDOW: Duration = Duration::from_millis(500);
/// An engine or collector that hangs must not hold up the work.
pub const SIDE_CALL_TIMEOUT: Duration = Duration::from_secs(2);

/// A channel to a `host:port` that the engine named. It connects on first use.
pub fn channel_to(address: &str) -> Option<Channel> {
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    Some(Endpoint::from_shared(format!("http://{address}")).ok()?.connect_lazy())
}

pub struct Reporter<'a> {
    pub engine: Option<Channel>,
    pub urn: &'a str,
    pub secrets: &'a Secrets,
}

impl Reporter<'_> {
    /// Passes events on until the call has dropped its sender.
    pub async fn relay(&self, mut events: UnboundedReceiver<Event>, mut trace: Option<&mut CallTrace>) {
        let mut lines: Vec<String> = Vec::new();
        let mut send_at = None;
        loop {
            let next = match send_at {
                Some(at) => timeout_at(at, events.recv()).await,
                None => Ok(events.recv().await),
            };
            match next {
                Ok(Some(Event::Request(request))) => {
                    lines.push(line(&request));
                    send_at.get_or_insert_with(|| Instant::now() + BATCH_WINDOW);
                    if let Some(trace) = &mut trace {
                        trace.add_request(&request, self.secrets);
                    }
                }
                Ok(Some(Event::Progress(message))) => self.log(LogSeverity::Info, &message, true).await,
                Ok(Some(Event::Warning(message))) => self.log(LogSeverity::Warning, &message, false).await,
                Ok(None) | Err(_) => {
                    if send_at.take().is_some() {
                        self.log(LogSeverity::Debug, &std::mem::take(&mut lines).join("\n"), false).await;
                    }
                    if next.is_ok() {
                        return;
                    }
                }
            }
        }
    }

    async fn log(&self, severity: LogSeverity, message: &str, ephemeral: bool) {
        let message = self.secrets.scrub(message);
        match &self.engine {
            Some(channel) => {
                let request = LogRequest { severity: severity.into(), message, urn: self.urn.to_owned(), ephemeral };
                let _ = timeout(SIDE_CALL_TIMEOUT, EngineClient::new(channel.clone()).log(request)).await;
            }
            None if severity == LogSeverity::Warning => eprintln!("warning: {message}"),
            None => {}
        }
    }
}

fn line(RequestRecord { method, route, status, duration, attempt, .. }: &RequestRecord) -> String {
    let status = status.map_or_else(|| "no reply".to_owned(), |status| status.to_string());
    format!("{method} {route}: {status} in {} ms (attempt {attempt})", duration.as_millis())
}
