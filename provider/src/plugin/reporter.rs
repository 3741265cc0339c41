//! Tells the engine what a call is doing. From Pulumi 3.144 on, stdout and stderr are hidden.

use agentcloud_api::{Event, RequestRecord, Secrets};
use agentcloud_protocol::proto::engine_client::EngineClient;
use agentcloud_protocol::proto::{LogRequest, LogSeverity};
use tokio::sync::mpsc::UnboundedReceiver;
use tonic::transport::Channel;

use super::engine::SIDE_CALL_TIMEOUT;
use super::trace::CallTrace;

pub struct Reporter<'a> {
    pub engine: Option<Channel>,
    pub urn: &'a str,
    pub secrets: &'a Secrets,
}

impl Reporter<'_> {
    /// Passes events on until the call has dropped its sender.
    pub async fn relay(&self, mut events: UnboundedReceiver<Event>, mut trace: Option<&mut CallTrace>) {
        while let Some(event) = events.recv().await {
            match event {
                Event::Request(mut request) => {
                    request.route = self.secrets.scrub(&request.route);
                    if let Some(trace) = &mut trace {
                        trace.add_request(&request);
                    }
                    self.log(LogSeverity::Debug, line_for(&request), false).await;
                }
                Event::Progress(message) => self.log(LogSeverity::Info, self.secrets.scrub(&message), true).await,
                Event::Notice(message) => self.log(LogSeverity::Info, self.secrets.scrub(&message), false).await,
                Event::Warning(message) => self.log(LogSeverity::Warning, self.secrets.scrub(&message), false).await,
            }
        }
    }

    /// An `ephemeral` message is a status line, which the next one replaces.
    async fn log(&self, severity: LogSeverity, message: String, ephemeral: bool) {
        match self.engine.clone() {
            Some(channel) => {
                let request = LogRequest { severity: severity.into(), message, urn: self.urn.to_owned(), ephemeral };
                let _ = tokio::time::timeout(SIDE_CALL_TIMEOUT, EngineClient::new(channel).log(request)).await;
            }
            None if severity == LogSeverity::Warning => eprintln!("warning: {message}"),
            None => {}
        }
    }
}

fn line_for(RequestRecord { method, route, status, duration, attempt, .. }: &RequestRecord) -> String {
    let status = status.map_or_else(|| "no reply".to_owned(), |status| status.to_string());
    format!("{method} {route}: {status} in {} ms (attempt {attempt})", duration.as_millis())
}
