//! What wraps every call: config, deadline, cancellation, reporting and redaction.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use futures::future::BoxFuture;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tonic::metadata::MetadataMap;
use tonic::transport::Channel;
use tonic::{Response, Status};

use super::registry;
use super::replies::{self, Partial};
use super::reporter::{Reporter, channel_to};
use super::request_log::RequestLog;
use super::trace::{CallTrace, Tracer};
use crate::api::{Call, Secrets};
use crate::model::{Context, Failure, Properties, Session};

pub struct Host {
    pub version: &'static str,
    pub cancellation: CancellationToken,
    /// Newer engines go on to update after an import. Older ones fail on any diff.
    pub engine_updates_after_import: AtomicBool,
    session: RwLock<Arc<Session>>,
    engine: RwLock<Option<Channel>>,
    requests: RequestLog,
    tracer: Option<Tracer>,
    secrets: Secrets,
}

/// What the host needs to know of a call.
pub struct Envelope<'a> {
    pub method: &'static str,
    pub metadata: &'a MetadataMap,
    pub urn: &'a str,
    /// In seconds; 0 for none.
    pub timeout: f64,
    pub secrets: Secrets,
}

impl<'a> Envelope<'a> {
    /// Whatever is secret in `properties` is kept out of all that the call says.
    pub fn new(method: &'static str, metadata: &'a MetadataMap, urn: &'a str, properties: &[&Properties]) -> Self {
        let mut secrets = Secrets::default();
        for value in properties.iter().flat_map(|properties| properties.values()) {
            value.each_secret_text(&mut |text| secrets.add(text));
        }
        Self { method, metadata, urn, timeout: 0.0, secrets }
    }

    pub fn timeout(self, timeout: f64) -> Self {
        Self { timeout, ..self }
    }
}

impl Host {
    pub fn new(version: &'static str) -> Self {
        let session = Session::new(None, None, version);
        Self {
            version,
            cancellation: CancellationToken::new(),
            engine_updates_after_import: false.into(),
            tracer: Tracer::from_environment(&session.environment),
            session: Arc::new(session).into(),
            engine: None.into(),
            requests: RequestLog::default(),
            secrets: Secrets::default(),
        }
    }

    pub fn set_engine(&self, address: &str) {
        *self.engine.write().unwrap_or_else(PoisonError::into_inner) = channel_to(address);
    }

    pub fn set_session(&self, session: Session) {
        *self.session.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(session);
    }

    pub async fn serve<T, F>(
        &self,
        envelope: Envelope<'_>,
        work: impl FnOnce(Context) -> F,
    ) -> Result<Response<T>, Status>
    where
        F: Future<Output = Result<T, Failure<Partial>>>,
    {
        let (context, reporting) = self.begin(&envelope);
        let (result, trace) = tokio::join!(work(context), reporting);
        if let Some(trace) = trace {
            Box::pin(trace.finish(result.is_err())).await;
        }
        result.map(Response::new).map_err(|failure| replies::status(failure, &envelope.secrets))
    }

    /// The reporting ends once the context, and every copy of it, is dropped.
    fn begin<'a>(&'a self, envelope: &'a Envelope) -> (Context, BoxFuture<'a, Option<CallTrace>>) {
        let Envelope { method, metadata, urn, timeout, secrets } = envelope;
        let (sender, events) = tokio::sync::mpsc::unbounded_channel();
        let timeout = Duration::try_from_secs_f64(*timeout).ok().filter(|timeout| !timeout.is_zero());
        let call = Call {
            deadline: timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            cancellation: self.cancellation.clone(),
            secrets: secrets.joined_to(&self.secrets),
            events: Some(sender),
        };
        let context = Context {
            session: self.session.read().unwrap_or_else(PoisonError::into_inner).clone(),
            call,
            urn: (*urn).to_owned(),
            name: registry::split_urn(urn).1.to_owned(),
            project: String::new(),
            use_snapshots: false,
        };
        let traceparent = || metadata.get("traceparent").and_then(|value| value.to_str().ok());
        let mut trace = self.tracer.as_ref().map(|tracer| tracer.start(method, urn, traceparent()));
        let reporter = Reporter { engine: &self.engine, requests: &self.requests, urn, secrets };
        let reporting = async move {
            reporter.relay(events, trace.as_mut()).await;
            trace
        };
        (context, Box::pin(reporting))
    }
}
