//! What wraps every call: config, deadline, cancellation, reporting and redaction.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tonic::metadata::MetadataMap;
use tonic::transport::Channel;
use tonic::{Response, Status};

use super::engine::channel_to;
use super::release::Release;
use super::replies;
use super::reporter::Reporter;
use super::trace::Tracer;
use crate::model::{FailedStep, Operation, Properties, Run, Session};
use agentcloud_api::{Call, Secrets};
use agentcloud_protocol::{is_internal, split_urn};

pub struct Host {
    pub release: Release,
    /// Cancels the work of this session and of any later one.
    pub shutdown: CancellationToken,
    /// An attached provider is cancelled at the end of each run, and then configured again.
    session: RwLock<(Arc<Session>, CancellationToken)>,
    engine: RwLock<Engine>,
    tracer: Option<Tracer>,
    secrets: Secrets,
}

/// The engine of the current run, identified by its address. It may configure the provider more than once.
#[derive(Clone)]
struct Engine {
    address: Option<String>,
    channel: Option<Channel>,
    run: Arc<Run>,
}

/// What the host needs to know of a call.
pub struct Envelope<'a> {
    pub method: &'static str,
    pub metadata: &'a MetadataMap,
    pub urn: &'a str,
    /// The call's timeout in seconds, or 0 for none.
    pub timeout: f64,
    pub secrets: Secrets,
}

impl<'a> Envelope<'a> {
    /// Collects the secrets in `properties`, so that they are masked in the call's logs and errors.
    pub fn new(method: &'static str, metadata: &'a MetadataMap, urn: &'a str, properties: &[&Properties]) -> Self {
        let mut secrets = Secrets::default();
        // A hidden property is secret only for its digests. The IDs beside them have to show in messages.
        for (_, value) in properties.iter().copied().flatten().filter(|(name, _)| !is_internal(name)) {
            value.each_secret_text(&mut |text| secrets.add(text));
        }
        Self { method, metadata, urn, timeout: 0.0, secrets }
    }

    pub fn timeout(self, timeout: f64) -> Self {
        Self { timeout, ..self }
    }
}

impl Host {
    pub fn new(release: Release) -> Self {
        let session = Session::new(None, None, release.version);
        let shutdown = CancellationToken::new();
        Self {
            release,
            tracer: Tracer::from_environment(&session.environment),
            session: (Arc::new(session), shutdown.child_token()).into(),
            shutdown,
            engine: Engine { address: None, channel: None, run: Run::new(None).into() }.into(),
            secrets: Secrets::default(),
        }
    }

    /// Begins a run, unless this engine has one under way.
    pub fn set_engine(&self, address: &str) {
        let mut engine = self.engine.write().unwrap_or_else(PoisonError::into_inner);
        if engine.address.as_deref() != Some(address) {
            let run = Run::new(Some(address)).into();
            *engine = Engine { address: Some(address.to_owned()), channel: channel_to(address), run };
        }
    }

    fn engine(&self) -> Engine {
        self.engine.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn run(&self) -> Arc<Run> {
        self.engine().run
    }

    pub fn begin_session(&self, session: Session) {
        *self.session.write().unwrap_or_else(PoisonError::into_inner) =
            (Arc::new(session), self.shutdown.child_token());
    }

    pub fn cancel_session(&self) {
        self.session.read().unwrap_or_else(PoisonError::into_inner).1.cancel();
    }

    pub async fn serve<T, F>(
        &self,
        envelope: Envelope<'_>,
        work: impl FnOnce(Operation) -> F,
    ) -> Result<Response<T>, Status>
    where
        F: Future<Output = Result<T, FailedStep>>,
    {
        let Envelope { method, metadata, urn, timeout, secrets } = envelope;
        let (sender, events) = tokio::sync::mpsc::unbounded_channel();
        let timeout = Duration::try_from_secs_f64(timeout).ok().filter(|timeout| !timeout.is_zero());
        let (session, cancellation) = self.session.read().unwrap_or_else(PoisonError::into_inner).clone();
        let call = Call {
            deadline: timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            cancellation,
            secrets: secrets.joined_to(&self.secrets),
            events: Some(sender),
            ..Call::default()
        };
        let Engine { channel: engine, run, .. } = self.engine();
        let operation = Operation { session, run, call, urn: urn.to_owned(), name: split_urn(urn).1.to_owned() };

        let traceparent = metadata.get("traceparent").and_then(|value| value.to_str().ok());
        let mut trace = self.tracer.as_ref().map(|tracer| tracer.start(method, urn, traceparent));
        let reporter = Reporter { engine, urn, secrets: &secrets };
        // The reporting ends once the operation, and every copy of it, is dropped.
        let (result, ()) = tokio::join!(work(operation), reporter.relay(events, trace.as_mut()));
        if let Some(trace) = trace {
            trace.finish(result.is_err()).await;
        }
        result.map(Response::new).map_err(|failure| replies::status(failure, &secrets))
    }
}
