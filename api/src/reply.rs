//! Turns an HTTP response into an object or an error.

use std::time::{Duration, SystemTime};

use reqwest::Response;
use reqwest::header::RETRY_AFTER;
use serde_json::Value;

use crate::error::Cause;
use crate::transport::Transport;
use crate::{Error, Hint, Kind, Object, Result, Secrets};

const REPLY_LIMIT: usize = 32 * 1024 * 1024;

/// An empty body gives an empty object.
pub async fn read(mut response: Response, transport: &Transport, secrets: &Secrets) -> Result<Object> {
    let status = response.status().as_u16();
    let retry_after = response.headers().get(RETRY_AFTER).and_then(|value| parse_retry_after(value.to_str().ok()?));
    let mut body = Vec::new();
    while let Some(chunk) =
        response.chunk().await.map_err(|error| transport.failure("the reply was cut short", error))?
    {
        if body.len() + chunk.len() > REPLY_LIMIT {
            return Err(Error::odd_reply("is larger than 32 MiB"));
        }
        body.extend_from_slice(&chunk);
    }
    match serde_json::from_slice::<Object>(&body) {
        object if !(200..300).contains(&status) => Err(refusal(status, retry_after, object.ok(), secrets)),
        Ok(object) => Ok(object),
        Err(_) if body.is_empty() => Ok(Object::new()),
        Err(error) if error.is_eof() => Err(Error::odd_reply(format!("({status}) was cut short"))),
        Err(_) => Err(Error::odd_reply(format!("({status}) is not a JSON object"))),
    }
}

fn parse_retry_after(text: &str) -> Option<Duration> {
    let until = || Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    text.trim().parse().ok().map(Duration::from_secs).or_else(until)
}

fn refusal(status: u16, retry_after: Option<Duration>, body: Option<Object>, secrets: &Secrets) -> Error {
    let quote = |field| body.as_ref()?.get(field).and_then(Value::as_str).map(|text| secrets.quote(text));
    let (kind, hint) = match status {
        400 | 422 => (Kind::InvalidArgument, None),
        401 => (Kind::PermissionDenied, None),
        403 => (Kind::PermissionDenied, Some("check that the credential's roles allow this in the project".into())),
        404 => (Kind::NotFound, Some(Hint::NotFound)),
        409 => (Kind::FailedPrecondition, None),
        429 => (Kind::ResourceExhausted, Some(Hint::RateLimited)),
        500.. => (Kind::Unavailable, Some("try again later".into())),
        _ => (Kind::Unexpected, None),
    };
    let error_code = quote("error_code");
    let (message, hint) = match &error_code {
        Some(code) => (format!("the API answered {status} {code}: {}", quote("message").unwrap_or_default()), hint),
        None => {
            let what = if (300..400).contains(&status) {
                "a redirect that is not followed"
            } else {
                "not the API's own error body"
            };
            (format!("the server answered {status}, {what}"), if status < 429 { Some(Hint::Intercepted) } else { hint })
        }
    };
    let cause = Cause::Answered { status, by_api: error_code.is_some(), retry_after };
    Error { kind, message, hint, cause }
}
