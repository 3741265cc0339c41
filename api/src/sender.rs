//! Sends requests: with a credential, at the pace that the API allows, and again where that is safe.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use reqwest::Method;
use tokio::time::Instant;
use url::Url;

use crate::auth::{Auth, Identity};
use crate::call::Clock;
use crate::error::Cause;
use crate::map::ApiMap;
use crate::pace::Pace;
use crate::reply::Reply;
use crate::request::Request;
use crate::retry::{LONGEST_RETRY_AFTER, Retries};
use crate::route::Route;
use crate::transport::Transport;
use crate::{Call, Environment, Event, RequestRecord, Result};

const REQUEST_TIMEOUT_SECONDS: f64 = 30.0;
/// Between requests, after the first 429.
const FIRST_GAP: Duration = Duration::from_millis(20);

pub struct Sender {
    pub map: ApiMap,
    pub clock: Clock,
    transport: Transport,
    auth: Auth,
    pace: Pace,
    owes_plain_http_warning: AtomicBool,
}

impl Sender {
    pub fn new(base: Url, environment: &Environment, user_agent: &str) -> Result<Self> {
        let map = ApiMap::from_environment(environment)?;
        let timeout = environment.positive_number("AC_REQUEST_TIMEOUT_SECONDS", REQUEST_TIMEOUT_SECONDS)?;
        let transport = Transport::new(base, environment, user_agent, Duration::from_secs_f64(timeout))?;
        let auth = Auth::from_environment(environment)?;
        let clock = Clock(environment.positive_number("AC_WAIT_SCALE", 1.0)?);
        let owes_plain_http_warning = transport.is_exposed().into();
        Ok(Self { map, clock, transport, auth, pace: Pace::new(clock.scaled(FIRST_GAP)), owes_plain_http_warning })
    }

    pub fn retries(&self, is_read: bool) -> Retries<'_> {
        Retries::new(self.clock, &self.pace, is_read)
    }

    /// Sends a request that is safe to repeat.
    pub async fn send(&self, call: &Call, request: &Request<'_>) -> Result<Reply> {
        self.with_retries(call, request.is_read(), |attempt| self.send_once(call, request, attempt)).await
    }

    async fn with_retries<F>(&self, call: &Call, is_read: bool, send: impl Fn(usize) -> F) -> Result<Reply>
    where
        F: Future<Output = Result<Reply>>,
    {
        let mut retries = self.retries(is_read);
        loop {
            match send(retries.attempt).await {
                Err(error) => retries.wait_after(error, call).await?,
                reply => return reply,
            }
        }
    }

    /// Repeats the request only after a 401, which changed nothing.
    pub async fn send_once(&self, call: &Call, request: &Request<'_>, attempt: usize) -> Result<Reply> {
        let identity = self.identity(call).await?;
        let mut reply = self.transmit(call, request, &identity, attempt).await;
        if reply.as_ref().is_err_and(|error| error.is_status(401)) && self.auth.discard(&identity).await {
            reply = self.transmit(call, request, &*self.identity(call).await?, attempt).await;
        }
        if !request.is_read() {
            call.writes.record(&reply);
        }
        reply
    }

    async fn identity(&self, call: &Call) -> Result<Arc<Identity>> {
        let exchange = async |bootstrap: Arc<Identity>| {
            let endpoint = &self.map.actions.exchange;
            let request = Request::write(endpoint, Method::POST, Route::fill(&endpoint.route, "", "")?, None);
            // It changes nothing, so it is repeated as freely as a read.
            let reply = self.with_retries(call, true, |attempt| self.transmit(call, &request, &bootstrap, attempt));
            reply.await?.object(endpoint)
        };
        // The request that needs the credential was not sent, whatever befell the exchange.
        let identity = call.unless_stopped(self.auth.identity(exchange)).await?;
        identity.map_err(|error| if error.cause == Cause::Stopped { error } else { error.caused_by(Cause::Local) })
    }

    async fn transmit(&self, call: &Call, request: &Request<'_>, identity: &Identity, attempt: usize) -> Result<Reply> {
        call.announce_delay(self.pace.delay());
        call.unless_stopped(self.pace.turn()).await?;
        if self.owes_plain_http_warning.swap(false, Ordering::Relaxed) {
            call.warn(format!(
                "{} is plain HTTP, so credentials and secrets travel unencrypted",
                self.transport.origin()
            ));
        }
        identity.add_to(&call.secrets);
        let (started, since, mut status) = (SystemTime::now(), Instant::now(), None);
        let round_trip = async {
            let response = self.transport.send(request, identity.header()?).await?;
            status = Some(response.status().as_u16());
            Reply::read(response, &self.transport, (&request.endpoint.replies, &self.map.errors), &call.secrets).await
        };
        // A write in flight runs to its end, so that its result can be recorded.
        let reply = if request.is_read() { call.unless_stopped(round_trip).await.flatten() } else { round_trip.await };

        let (method, route, duration) = (request.method.clone(), request.route.as_str().to_owned(), since.elapsed());
        call.report(Event::Request(RequestRecord { method, route, status, started, duration, attempt }));
        match &reply {
            Ok(_) => {
                self.pace.succeeded(request.is_read());
                call.end_delay();
            }
            Err(error) if error.is_status(429) => self
                .pace
                .refused(since, error.retry_after().filter(|wait| *wait <= LONGEST_RETRY_AFTER).unwrap_or_default()),
            Err(_) => {}
        }
        reply.map_err(|error| match error.is_status(401) {
            true => error.hint(format!("check the credential in {}", self.auth.origin)),
            false => error,
        })
    }
}
