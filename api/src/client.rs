//! Sends requests: with a credential, a time-out, and retries where they are safe.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use reqwest::Method;
use url::Url;

use crate::auth::{Auth, Identity};
use crate::create_once::Claims;
use crate::snapshot::Snapshots;
use crate::transport::Transport;
use crate::{
    Call, Environment, Error, Event, Hint, Object, Request, RequestRecord, Result, Route, parse_base_url, reply,
};

const REQUEST_TIMEOUT_SECONDS: f64 = 30.0;
const RETRIES: usize = 6;
const FIRST_BACK_OFF: Duration = Duration::from_millis(200);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(5);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60);

pub struct Client {
    transport: Transport,
    auth: Auth,
    wait_scale: f64,
    owes_plain_http_warning: AtomicBool,
    pub(crate) snapshots: Snapshots,
    pub(crate) claims: Claims,
}

impl Client {
    /// With no `configured_url`, `AC_API_URL` supplies it.
    pub fn new(configured_url: Option<Url>, environment: &Environment, user_agent: &str) -> Result<Self> {
        let base = match (configured_url, environment.get("AC_API_URL")) {
            (Some(url), _) => url,
            (None, Some(url)) => parse_base_url(url, "AC_API_URL")?,
            (None, None) => return Err(Error::invalid("the API's URL is not set").hint(Hint::NoUrl)),
        };
        let timeout = environment.positive_number("AC_REQUEST_TIMEOUT_SECONDS", REQUEST_TIMEOUT_SECONDS)?;
        let transport = Transport::new(base, environment, user_agent, Duration::from_secs_f64(timeout))?;
        Ok(Self {
            auth: Auth::from_environment(environment)?,
            wait_scale: environment.positive_number("AC_WAIT_SCALE", 1.0)?,
            owes_plain_http_warning: transport.is_exposed().into(),
            transport,
            snapshots: Snapshots::default(),
            claims: Claims::default(),
        })
    }

    /// A built-in wait, as `AC_WAIT_SCALE` stretches or shortens it.
    pub fn scaled(&self, wait: Duration) -> Duration {
        wait.mul_f64(self.wait_scale)
    }

    /// Sends a request that is safe to repeat.
    pub async fn send(&self, call: &Call, request: &Request) -> Result<Object> {
        self.with_retries(call, |attempt| self.send_once(call, request, attempt)).await
    }

    async fn with_retries<F>(&self, call: &Call, send: impl Fn(usize) -> F) -> Result<Object>
    where
        F: Future<Output = Result<Object>>,
    {
        let mut retries = self.retries();
        loop {
            match send(retries.attempt).await {
                Err(error) => retries.wait_after(error, call).await?,
                reply => return reply,
            }
        }
    }

    /// Repeats the request only after a 401, which changed nothing.
    pub(crate) async fn send_once(&self, call: &Call, request: &Request, attempt: usize) -> Result<Object> {
        let identity = self.identity(call).await?;
        let mut reply = self.transmit(call, request, &identity, attempt).await;
        if reply.as_ref().is_err_and(|error| error.is_api_status(401)) && self.auth.discard(&identity).await {
            reply = self.transmit(call, request, &*self.identity(call).await?, attempt).await;
        }
        reply
    }

    async fn identity(&self, call: &Call) -> Result<Arc<Identity>> {
        let exchange = async |bootstrap: Arc<Identity>| {
            let request = Request::write(Method::POST, Route::exchange(), None);
            self.with_retries(call, |attempt| self.transmit(call, &request, &bootstrap, attempt)).await
        };
        // The request that needs the credential was not sent, whatever befell the exchange.
        call.interruptible(self.auth.identity(exchange))
            .await
            .map_err(|error| error.caused_by(crate::error::Cause::Local))
    }

    async fn transmit(&self, call: &Call, request: &Request, identity: &Identity, attempt: usize) -> Result<Object> {
        call.ensure_running()?;
        if self.owes_plain_http_warning.swap(false, Ordering::Relaxed) {
            let origin = self.transport.origin();
            call.report(Event::Warning(format!(
                "{origin} is plain HTTP, so credentials and secrets travel unencrypted"
            )));
        }
        identity.add_to(&call.secrets);
        let (started, clock, mut status) = (SystemTime::now(), Instant::now(), None);
        let round_trip = async {
            let response = self.transport.send(request, identity.header()?).await?;
            status = Some(response.status().as_u16());
            reply::read(response, &self.transport, &call.secrets).await
        };
        // A write in flight runs to its end, so that its result can be recorded.
        let reply = if request.method == Method::GET { call.interruptible(round_trip).await } else { round_trip.await };

        let (method, route) = (request.method.clone(), request.route.as_str().to_owned());
        call.report(Event::Request(RequestRecord {
            method,
            route,
            status,
            started,
            duration: clock.elapsed(),
            attempt,
        }));
        reply.map_err(|error| match error.is_api_status(401) {
            true => error.hint(format!("check the credential in {}", self.auth.origin)),
            false => error,
        })
    }

    pub(crate) fn retries(&self) -> Retries {
        let builder = ExponentialBuilder::new()
            .with_min_delay(self.scaled(FIRST_BACK_OFF))
            .with_max_delay(self.scaled(LONGEST_BACK_OFF))
            .with_max_times(RETRIES)
            .with_jitter();
        Retries { back_off: builder.build(), attempt: 1 }
    }
}

pub(crate) struct Retries {
    back_off: ExponentialBackoff,
    pub attempt: usize,
}

impl Retries {
    /// Waits until the next attempt is due, or gives the error back if there is to be none.
    pub async fn wait_after(&mut self, mut error: Error, call: &Call) -> Result<()> {
        if !error.is_transient() {
            return Err(error);
        }
        let asked = error.retry_after().unwrap_or_default();
        let giving_up = match self.back_off.next() {
            _ if asked > LONGEST_RETRY_AFTER => format!("it asks for a wait of {} s", asked.as_secs()),
            None => format!("after {} attempts", self.attempt),
            Some(delay) => {
                self.attempt += 1;
                let interrupted =
                    |stop: Error| Error { message: format!("{}, after: {}", stop.message, error.message), ..stop };
                return call.pause(delay.max(asked)).await.map_err(interrupted);
            }
        };
        error.message = format!("{} ({giving_up})", error.message);
        Err(error)
    }
}
