//! Turns an HTTP response into JSON or an error.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use reqwest::Response;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

use crate::error::Cause;
use crate::map::{Endpoint, Errors, Replies};
use crate::transport::Transport;
use crate::{Error, Hint, Kind, Object, Result, Secrets};

const REPLY_LIMIT: usize = 32 * 1024 * 1024;
/// A `RateLimit-Reset` from here on is a Unix time, not a number of seconds to wait.
const EARLIEST_UNIX_TIME: Duration = Duration::from_secs(1_000_000_000);

/// A reply of success.
pub struct Reply {
    pub status: u16,
    /// Null if it was empty.
    pub body: Value,
    request_id: Option<String>,
}

impl Reply {
    pub async fn read(
        mut response: Response,
        transport: &Transport,
        (replies, errors): (&Replies, &Errors),
        secrets: &Secrets,
    ) -> Result<Self> {
        let bytes = read_bytes(&mut response, transport).await?;
        let (status, headers) = (response.status().as_u16(), response.headers());
        let (body, fault) = match serde_json::from_slice(&bytes) {
            Ok(body) => (body, None),
            Err(_) if bytes.is_empty() => (Value::Null, None),
            Err(error) => (Value::Null, Some(if error.is_eof() { "was cut short" } else { "is not a JSON object" })),
        };
        let quote = |pointer: &str| Some(secrets.quote(body.pointer(pointer)?.as_str()?));
        let in_header = || Some(secrets.quote(header(headers, &errors.request_id_header)?));
        let request_id = quote(&replies.request_id).or_else(in_header);
        if !response.status().is_success() {
            let code = quote(&replies.error_code);
            let is_busy = status == 409 && code.as_ref().is_some_and(|code| errors.busy.contains(code));
            let cause = Cause::Answered { status, by_api: code.is_some(), retry_after: retry_after(status, headers) };
            let mut error = refusal(status, code, quote(&replies.error_message));
            // JSON may well be the API's own error, in another shape than the map's.
            if body.is_object() && error.hint == Some(Hint::Intercepted) {
                error.hint = Some(Hint::OddReply);
            }
            return Err(with_request_id(error.caused_by(if is_busy { Cause::Busy } else { cause }), &request_id));
        }
        let reply = Self { status, body, request_id };
        match fault {
            Some(fault) => Err(reply.odd(format!("({status}) {fault}"))),
            None => Ok(reply),
        }
    }

    pub fn odd(&self, problem: impl std::fmt::Display) -> Error {
        with_request_id(Error::odd_reply(problem), &self.request_id)
    }

    /// The object that it holds, under our names. An empty reply gives an empty object.
    pub fn object(&self, endpoint: &Endpoint) -> Result<Object> {
        match self.body.pointer(&endpoint.replies.object) {
            Some(Value::Object(object)) => Ok(endpoint.object(object)),
            _ if self.body.is_null() => Ok(Object::new()),
            _ if self.body.is_object() => Err(self.odd(format!("has no object at {}", endpoint.replies.object))),
            _ => Err(self.odd(format!("({}) is not a JSON object", self.status))),
        }
    }
}

pub async fn read_bytes(response: &mut Response, transport: &Transport) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let cut_short = |error| transport.failure("the reply was cut short", error);
    while let Some(chunk) = response.chunk().await.map_err(cut_short)? {
        if bytes.len() + chunk.len() > REPLY_LIMIT {
            return Err(Error::odd_reply("is larger than 32 MiB"));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

fn with_request_id(mut error: Error, request_id: &Option<String>) -> Error {
    error.message.extend(request_id.as_ref().map(|id| format!(" (request ID {id})")));
    error
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

fn retry_after(status: u16, headers: &HeaderMap) -> Option<Duration> {
    let reset = || ["ratelimit-reset", "x-ratelimit-reset"].iter().find_map(|name| header(headers, name));
    let text = header(headers, RETRY_AFTER.as_str()).or_else(|| reset().filter(|_| status == 429))?;
    let until = |time: SystemTime| time.duration_since(SystemTime::now()).unwrap_or_default();
    match text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
        Some(wait) if wait < EARLIEST_UNIX_TIME => Some(wait),
        Some(since_epoch) => UNIX_EPOCH.checked_add(since_epoch).map(until),
        None => httpdate::parse_http_date(text).ok().map(until),
    }
}

fn refusal(status: u16, error_code: Option<String>, message: Option<String>) -> Error {
    let (kind, hint) = match status {
        400 | 422 => (Kind::InvalidArgument, None),
        401 => (Kind::PermissionDenied, None),
        403 => (Kind::PermissionDenied, Some("check that the credential's roles allow this in the project".into())),
        404 => (Kind::NotFound, Some(Hint::NotFound)),
        408 => (Kind::DeadlineExceeded, Some("try again later".into())),
        409 | 423 => (Kind::FailedPrecondition, None),
        429 => (Kind::ResourceExhausted, Some(Hint::RateLimited)),
        500.. => (Kind::Unavailable, Some("try again later".into())),
        _ => (Kind::Unexpected, None),
    };
    let (message, hint) = match error_code {
        Some(code) => (format!("the API answered {status} {code}: {}", message.unwrap_or_default()), hint),
        None => {
            let what = if (300..400).contains(&status) {
                "a redirect that is not followed"
            } else {
                "not the API's own error body"
            };
            (format!("the server answered {status}, {what}"), if status < 429 { Some(Hint::Intercepted) } else { hint })
        }
    };
    Error { hint, ..Error::new(kind, message) }
}
