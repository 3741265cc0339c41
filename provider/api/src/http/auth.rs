//! Chooses the credential, and keeps it fresh.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::{AUTHORIZATION, COOKIE, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::clock::read_time;
use super::credential::{self, Form};
use super::redaction::Secrets;
use super::request::{Request, put_at};
use crate::{Environment, Error, Hint, Kind, Result};

const DEFAULT_SESSION_FILE: &str = ".agentcloud/session.cookie";
const LONGEST_EXPIRY_MARGIN: Duration = Duration::from_secs(30);

/// A credential that is ready to send.
pub struct Identity {
    form: Form,
    value: SecretString,
    renew_at: Option<Instant>,
}

impl Identity {
    fn new(form: Form, value: SecretString) -> Arc<Self> {
        Arc::new(Self { form, value, renew_at: None })
    }

    pub fn header(&self) -> Result<(HeaderName, HeaderValue)> {
        let (name, prefix) = if self.form == Form::Bearer { (AUTHORIZATION, "Bearer ") } else { (COOKIE, "") };
        let mut value = HeaderValue::try_from([prefix, self.value.expose_secret()].concat())
            .map_err(|_| Error::new(Kind::PermissionDenied, "the credential cannot be sent in a header"))?;
        value.set_sensitive(true);
        Ok((name, value))
    }

    pub fn add_to(&self, secrets: &Secrets) {
        let value = self.value.expose_secret();
        secrets.add_credential(value);
        if self.form == Form::Cookie {
            value
                .split(';')
                .filter_map(|cookie| cookie.split_once('='))
                .for_each(|(_, value)| secrets.add_credential(value));
        }
    }
}

/// How to exchange a bootstrap token. Each `Option` is a JSON pointer, or `None` if the API has no such member.
#[derive(Clone)]
pub struct Exchange {
    pub request: Request,
    /// Where the body repeats the bootstrap token.
    pub token_field: Option<String>,
    pub access_token: Option<String>,
    pub expires_in: Option<String>,
    pub expires_at: Option<String>,
}

impl Exchange {
    pub fn request_with(&self, bootstrap: &Identity) -> Request {
        let body = self.token_field.as_ref().map(|pointer| {
            let mut body = json!({});
            put_at(&mut body, pointer, bootstrap.value.expose_secret().into());
            body.to_string()
        });
        Request { body, ..self.request.clone() }
    }

    /// Reads the access token from the exchange's reply. `now` is on the API's clock. A token with no known expiry is
    /// used until it is refused.
    pub fn identity_in(&self, reply: &Value, now: Timestamp) -> Result<Arc<Identity>> {
        let member = |pointer: &Option<String>| reply.pointer(pointer.as_ref()?).filter(|value| !value.is_null());
        let token = member(&self.access_token).and_then(Value::as_str);
        let (Some(token), false) = (token, member(&self.expires_in).is_some_and(|seconds| !seconds.is_number())) else {
            let entries = "replies.object, fields.access_token or fields.expires_in in [actions.exchange]";
            return Err(Error::odd_reply("has no usable access_token and expires_in").hint(Hint::Map(entries.into())));
        };
        let until_its_end = || Some(member(&self.expires_at).and_then(read_time)?.duration_since(now).as_secs_f64());
        let seconds = member(&self.expires_in).and_then(Value::as_f64).or_else(until_its_end);
        let lasts = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let renew_at =
            lasts.and_then(|lasts| Instant::now().checked_add(lasts - (lasts / 10).min(LONGEST_EXPIRY_MARGIN)));
        Ok(Arc::new(Identity { form: Form::Bearer, value: token.into(), renew_at }))
    }
}

enum Source {
    Bootstrap(Arc<Identity>),
    Fixed(Arc<Identity>),
    File(PathBuf, Form),
}

pub struct Auth {
    source: Source,
    /// How messages name the source.
    pub origin: String,
    /// The lock is held while renewing, so concurrent operations share one exchange and its refusal.
    current: Mutex<Option<Result<Arc<Identity>>>>,
}

fn broken(origin: &str, problem: &str) -> Error {
    Error::new(Kind::PermissionDenied, format!("{origin} {problem}"))
}

impl Auth {
    pub fn from_environment(environment: &Environment) -> Result<Self> {
        let with = |origin: String, source| Ok(Self { source, origin, current: Mutex::new(None) });
        for (name, form) in [
            ("AC_BOOTSTRAP_TOKEN", Form::Bearer),
            ("AC_TOKEN", Form::Bearer),
            ("AC_TOKEN_FILE", Form::Bearer),
            ("AC_SESSION_COOKIE", Form::Cookie),
            ("AC_SESSION_FILE", Form::Cookie),
        ] {
            let Some(text) = environment.get(name) else { continue };
            if name.ends_with("_FILE") {
                return with(format!("{name} ({text})"), Source::File(text.into(), form));
            }
            let identity =
                Identity::new(form, credential::parse(text, form).map_err(|problem| broken(name, &problem))?);
            let source = if name == "AC_BOOTSTRAP_TOKEN" { Source::Bootstrap } else { Source::Fixed };
            return with(name.into(), source(identity));
        }
        match environment.get("HOME").map(|home| PathBuf::from(home).join(DEFAULT_SESSION_FILE)) {
            Some(path) if path.symlink_metadata().is_ok() => {
                with(path.display().to_string(), Source::File(path, Form::Cookie))
            }
            _ => Err(Error::new(Kind::PermissionDenied, "no credential is set").hint(format!(
                "set AC_BOOTSTRAP_TOKEN, AC_TOKEN, AC_TOKEN_FILE, AC_SESSION_COOKIE or AC_SESSION_FILE, \
                 or save a cookie in ~/{DEFAULT_SESSION_FILE}"
            ))),
        }
    }

    pub async fn identity<F>(&self, exchange: impl FnOnce(Arc<Identity>) -> F) -> Result<Arc<Identity>>
    where
        F: Future<Output = Result<Arc<Identity>>>,
    {
        let mut current = self.current.lock().await;
        match &*current {
            Some(Ok(identity)) if identity.renew_at.is_some_and(|at| at <= Instant::now()) => {}
            Some(known) => return known.clone(),
            None => {}
        }
        let renewed = match &self.source {
            Source::Fixed(identity) => Ok(identity.clone()),
            Source::Bootstrap(bootstrap) => {
                exchange(bootstrap.clone()).await.map_err(|error| error.context("cannot exchange AC_BOOTSTRAP_TOKEN"))
            }
            Source::File(path, form) => {
                let path = path.clone();
                let form = *form;
                // The file may be a pipe that blocks.
                let read = tokio::task::spawn_blocking(move || credential::read_file(&path, form)).await;
                let value = read.unwrap_or_else(|error| Err(format!("cannot be read: {error}")));
                value.map(|value| Identity::new(form, value)).map_err(|problem| broken(&self.origin, &problem))
            }
        };
        if renewed.as_ref().map_or_else(|error| error.is_api_status(401), |_| true) {
            *current = Some(renewed.clone());
        }
        renewed
    }

    /// Forgets a credential that got a 401. Returns whether its source can supply a new one.
    pub async fn discard(&self, rejected: &Arc<Identity>) -> bool {
        let mut current = self.current.lock().await;
        if matches!(&*current, Some(Ok(identity)) if Arc::ptr_eq(identity, rejected)) {
            *current = None;
        }
        !matches!(self.source, Source::Fixed(_))
    }
}
