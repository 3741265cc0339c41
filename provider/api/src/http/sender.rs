//! Sends requests with authentication, rate limiting, and retries where those are safe.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use tokio::time::Instant;
use url::Url;

use super::auth::{Auth, Exchange, Identity};
use super::call::{Call, Event, RequestRecord};
use super::clock::{ApiClock, TimeScale};
use super::outage::Outage;
use super::pace::Pace;
use super::reply::{self, Reply};
use super::request::Request;
use super::retry::{LONGEST_RETRY_AFTER, Retries};
use super::route::Route;
use super::transport::Transport;
use crate::error::Cause;
use crate::{Environment, Result};

const REQUEST_TIMEOUT_SECONDS: f64 = 30.0;
/// The gap between requests after the first 429.
const FIRST_GAP: Duration = Duration::from_millis(20);

/// While the API is down, one read tries it this often.
const OUTAGE_PROBES: Duration = Duration::from_secs(2);

/// Each request in flight takes a file handle, and macOS gives a process 256 of them.
const MOST_IN_FLIGHT: usize = 96;

pub struct Sender {
    pub scale: TimeScale,
    pub clock: ApiClock,
    transport: Transport,
    auth: Auth,
    exchange: Exchange,
    pace: Pace,
    outage: Outage,
    in_flight: tokio::sync::Semaphore,
    owes_plain_http_warning: AtomicBool,
}

impl Sender {
    pub fn new(
        base: Url,
        environment: &Environment,
        user_agent: &str,
        headers: HeaderMap,
        exchange: Exchange,
    ) -> Result<Self> {
        let timeout = environment.positive_number("AC_REQUEST_TIMEOUT_SECONDS", REQUEST_TIMEOUT_SECONDS)?;
        let transport = Transport::new(base, environment, user_agent, headers, Duration::from_secs_f64(timeout))?;
        let auth = Auth::from_environment(environment)?;
        let scale = TimeScale(environment.positive_number("AC_WAIT_SCALE", 1.0)?);
        Ok(Self {
            scale,
            clock: ApiClock::default(),
            owes_plain_http_warning: transport.is_exposed().into(),
            transport,
            auth,
            exchange,
            pace: Pace::new(scale.scaled(FIRST_GAP)),
            outage: Outage::new(scale.scaled(OUTAGE_PROBES)),
            in_flight: tokio::sync::Semaphore::new(MOST_IN_FLIGHT),
        })
    }

    pub fn retries(&self, is_read: bool) -> Retries<'_> {
        Retries::new(self.scale, &self.pace, is_read)
    }

    pub fn below_base(&self, url: &Url) -> Result<(Route, String)> {
        self.transport.below_base(url)
    }

    /// Sends a request that is safe to repeat.
    pub async fn send(&self, call: &Call, request: &Request) -> Result<Reply> {
        // An operation that has sent a write must learn its outcome, so its reads bypass the circuit breaker.
        let may_give_up = request.is_read && !call.writes.were_sent();
        let mut retries = self.retries(request.is_read);
        loop {
            if may_give_up {
                self.outage.admit()?;
            }
            match self.send_once(call, request, retries.attempt).await {
                Err(error) => retries.wait_after(error, call).await.inspect_err(|error| self.outage.give_up(error))?,
                reply => return reply,
            }
        }
    }

    /// Repeats the request only after a 401, which changed nothing.
    pub async fn send_once(&self, call: &Call, request: &Request, attempt: usize) -> Result<Reply> {
        let _permit = call.unless_stopped(self.in_flight.acquire()).await?;
        let identity = self.identity_in_turn(call).await?;
        let mut reply = self.transmit(call, request, &identity, attempt).await;
        if reply.as_ref().is_err_and(|error| error.is_status(401)) && self.auth.discard(&identity).await {
            reply = self.transmit(call, request, &*self.identity_in_turn(call).await?, attempt).await;
        }
        if !request.is_read {
            call.writes.record(&reply);
        }
        reply
    }

    async fn turn(&self, call: &Call) -> Result<()> {
        call.announce_delay(self.pace.delay());
        call.unless_stopped(self.pace.turn()).await
    }

    /// The credential is taken as the request leaves, since a token can expire while it waits under a rate limit.
    async fn identity_in_turn(&self, call: &Call) -> Result<Arc<Identity>> {
        self.turn(call).await?;
        // However the exchange failed, the request that needed the credential was not sent, so the cause is local.
        let identity = call.unless_stopped(self.auth.identity(|bootstrap| self.exchange(call, bootstrap))).await?;
        identity.map_err(|error| if error.cause == Cause::Stopped { error } else { error.caused_by(Cause::Local) })
    }

    /// Exchanges the bootstrap token. That changes nothing, so it is retried like a read.
    async fn exchange(&self, call: &Call, bootstrap: Arc<Identity>) -> Result<Arc<Identity>> {
        let request = self.exchange.request_with(&bootstrap);
        let mut retries = self.retries(true);
        loop {
            self.turn(call).await?;
            match self.transmit(call, &request, &bootstrap, retries.attempt).await {
                Err(error) => retries.wait_after(error, call).await?,
                Ok(reply) => {
                    let identity = self.exchange.identity_in(&reply.body, self.clock.now());
                    return identity.map_err(|error| reply.embedded_error.unwrap_or(error));
                }
            }
        }
    }

    async fn transmit(&self, call: &Call, request: &Request, identity: &Identity, attempt: usize) -> Result<Reply> {
        if self.owes_plain_http_warning.swap(false, Ordering::Relaxed) {
            call.warn(format!(
                "{} is plain HTTP, so credentials and secrets travel unencrypted",
                self.transport.origin()
            ));
        }
        identity.add_to(&call.secrets);
        let started = SystemTime::now();
        let since = Instant::now();
        let mut status = None;
        let round_trip = async {
            let response = self.transport.send(request, identity.header()?).await?;
            status = Some(response.status().as_u16());
            reply::date(response.headers()).inspect(|date| self.clock.observe(*date, started));
            Reply::read(response, &self.transport, &request.errors, &call.secrets).await
        };
        // A write in flight runs to its end, so that its result can be recorded.
        let reply = if request.is_read { call.unless_stopped(round_trip).await.flatten() } else { round_trip.await };

        let method = request.method.clone();
        let route = request.route.as_str().to_owned();
        let duration = since.elapsed();
        call.report(Event::Request(RequestRecord { method, route, status, started, duration, attempt }));
        self.outage.observe(&request.route, reply.as_ref().err());
        match &reply {
            Ok(_) => {
                self.pace.succeeded(request.is_read);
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
