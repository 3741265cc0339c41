//! Turns an HTTP response into JSON or an error. Decisions are made on the raw reply, and only what is shown is masked.

use std::time::{Duration, SystemTime};

use reqwest::Response;
use reqwest::header::{DATE, HeaderMap, LINK, RETRY_AFTER};
use serde_json::Value;
use url::Url;

use super::clock::read_time;
use super::redaction::Secrets;
use super::request::ErrorShape;
use super::transport::Transport;
use crate::error::Cause;
use crate::{Error, Hint, Kind, Result};

const REPLY_LIMIT: usize = 32 * 1024 * 1024;
/// Parsed JSON can take a hundred times the room of its text.
const MEMORY_LIMIT: usize = 200 * 1024 * 1024;
/// In `Retry-After` or a rate limit's reset, a number this large is a Unix time, not a delay in seconds.
const EARLIEST_TIME: f64 = 1e9;

/// A reply with a 2xx status.
pub struct Reply {
    pub status: u16,
    /// Null if the body was empty.
    pub body: Value,
    /// The next page of a list, from the `Link` header.
    pub next_link: Option<Url>,
    /// The error that the body's error code reports despite the 2xx. It counts only if the expected data is missing.
    pub embedded_error: Option<Error>,
    request_id: Option<String>,
    secrets: Secrets,
}

impl Reply {
    pub async fn read(
        mut response: Response,
        transport: &Transport,
        shape: &ErrorShape,
        secrets: &Secrets,
    ) -> Result<Self> {
        let bytes = read_bytes(&mut response, transport).await?;
        let status = response.status().as_u16();
        let headers = response.headers();
        let (body, fault) = match serde_json::from_slice(&bytes) {
            Ok(body) => (body, None),
            Err(_) if bytes.is_empty() => (Value::Null, None),
            Err(error) => (Value::Null, Some(if error.is_eof() { "was cut short" } else { "is not a JSON object" })),
        };
        let request_id = text_at(&body, &shape.request_id);
        let request_id = request_id.or_else(|| header(headers, &shape.request_id_header).map(str::to_owned));
        let next_link = next_link(headers, response.url());
        let mut reply = Self { status, body, next_link, embedded_error: None, request_id, secrets: secrets.clone() };
        if !response.status().is_success() {
            return Err(reply.refusal(headers, shape));
        }
        reply.embedded_error =
            text_at(&reply.body, &shape.code).filter(|code| code != "0").map(|_| reply.refusal(headers, shape));
        match fault {
            Some(fault) => Err(reply.odd(format!("({status}) {fault}"))),
            None => Ok(reply),
        }
    }

    pub fn odd(&self, problem: impl std::fmt::Display) -> Error {
        self.with_request_id(Error::odd_reply(problem))
    }

    fn with_request_id(&self, mut error: Error) -> Error {
        error.message.extend(self.request_id.as_ref().map(|id| format!(" (request ID {})", self.secrets.quote(id))));
        error
    }

    fn refusal(&self, headers: &HeaderMap, shape: &ErrorShape) -> Error {
        let code = text_at(&self.body, &shape.code);
        let message = text_at(&self.body, &shape.message);
        let is_among = |codes: &[String]| code.as_ref().is_some_and(|code| codes.contains(code));
        let is_not_found = self.status == 410 || (self.status < 500 && is_among(&shape.not_found));
        let status = if is_not_found { 404 } else { self.status };
        // If the map says that errors have no code, only the message tells the API's errors from a proxy's.
        let by_api = code.is_some() || (shape.code.is_empty() && message.is_some());

        let (kind, hint) = meaning_of(status);
        let quoted = |text: &Option<String>| self.secrets.quote(text.as_deref().unwrap_or_default());
        let (message, hint) = match status {
            _ if by_api => (
                format!(
                    "the API answered {}: {}",
                    format!("{} {}", self.status, quoted(&code)).trim_end(),
                    quoted(&message)
                ),
                hint,
            ),
            300..400 => {
                (format!("the server answered {status}, a redirect that is not followed"), Some(Hint::Intercepted))
            }
            _ => {
                // JSON may well be the API's own error, in another shape than the map's.
                let unexpected_body = if self.body.is_object() { Hint::OddError } else { Hint::Intercepted };
                let hint = if status < 429 { Some(unexpected_body) } else { hint };
                (format!("the server answered {}, not the API's own error body", self.status), hint)
            }
        };
        let cause = match is_among(&shape.busy) && (status == 409 || status < 300) {
            true => Cause::Busy,
            false => Cause::Answered { status, by_api, retry_after: retry_after(status, headers) },
        };
        self.with_request_id(Error { hint, ..Error::new(kind, message) }.caused_by(cause))
    }
}

/// The string or number at a JSON pointer, as text. An empty `pointer` means that the API has no such member.
fn text_at(body: &Value, pointer: &str) -> Option<String> {
    match body.pointer(pointer)? {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub async fn read_bytes(response: &mut Response, transport: &Transport) -> Result<Vec<u8>> {
    let too_large = |problem| Error::odd_reply(problem).caused_by(Cause::TooLarge);
    let mut bytes = Vec::new();
    let cut_short = |error| transport.failure("the reply was cut short", error);
    while let Some(chunk) = response.chunk().await.map_err(cut_short)? {
        if bytes.len() + chunk.len() > REPLY_LIMIT {
            return Err(too_large("is larger than 32 MiB"));
        }
        bytes.extend_from_slice(&chunk);
    }
    if parsed_size(&bytes) > MEMORY_LIMIT {
        Err(too_large("has too many parts to be held in memory"))
    } else {
        Ok(bytes)
    }
}

/// Estimates how many bytes this JSON would take in memory once parsed.
fn parsed_size(json: &[u8]) -> usize {
    let mut size = 0;
    let mut is_in_text = false;
    let mut is_escaped = false;
    for byte in json {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => is_in_text = !is_in_text,
            _ if is_in_text => {}
            b'{' => size += 700,
            b'[' | b':' => size += 130,
            b',' => size += 64,
            _ => {}
        }
    }
    size
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

pub fn date(headers: &HeaderMap) -> Option<SystemTime> {
    httpdate::parse_http_date(header(headers, DATE.as_str())?).ok()
}

/// The target of `<…>; rel="next"`, which may be relative to the `request`.
pub fn next_link(headers: &HeaderMap, request: &Url) -> Option<Url> {
    let links = headers.get_all(LINK).into_iter().filter_map(|value| value.to_str().ok());
    let is_next = |parameter: &str| {
        let relations = parameter.trim().to_ascii_lowercase();
        let relations = relations.strip_prefix("rel").unwrap_or_default();
        relations.split(|it: char| !it.is_ascii_alphabetic()).any(|relation| relation == "next")
    };
    let mut links = links.flat_map(|value| value.split('<')).filter_map(|link| link.split_once('>'));
    request.join(links.find(|(_, parameters)| parameters.split(';').any(is_next))?.0).ok()
}

fn retry_after(status: u16, headers: &HeaderMap) -> Option<Duration> {
    let of_rate_limit = |name: &str| header(headers, name).or_else(|| header(headers, &format!("x-{name}")));
    // If requests remain, the reset header describes a different limit from the one that refused this request.
    let is_spent =
        of_rate_limit("ratelimit-remaining").and_then(|left| left.parse::<f64>().ok()).is_none_or(|left| left <= 0.0);
    let reset = || of_rate_limit("ratelimit-reset").filter(|_| status == 429 && is_spent);
    let text = header(headers, RETRY_AFTER.as_str()).or_else(reset)?;
    let time = match text.parse::<f64>() {
        Ok(seconds) if seconds < EARLIEST_TIME => return Duration::try_from_secs_f64(seconds).ok(),
        _ => read_time(&text.into()).map(SystemTime::from).or_else(|| httpdate::parse_http_date(text).ok())?,
    };
    // An absolute time is on the API's clock, so it is measured from the reply's `Date`.
    Some(time.duration_since(date(headers).unwrap_or_else(SystemTime::now)).unwrap_or_default())
}

fn meaning_of(status: u16) -> (Kind, Option<Hint>) {
    match status {
        400 | 422 => (Kind::InvalidArgument, None),
        401 => (Kind::PermissionDenied, None),
        403 => (Kind::PermissionDenied, Some("check that the credential's roles allow this in the project".into())),
        404 => (Kind::NotFound, Some(Hint::NotFound)),
        408 => (Kind::DeadlineExceeded, Some("try again later".into())),
        409 | 423 => (Kind::FailedPrecondition, None),
        429 => (Kind::ResourceExhausted, Some(Hint::RateLimited)),
        500.. => (Kind::Unavailable, Some("try again later".into())),
        _ => (Kind::Unexpected, None),
    }
}
