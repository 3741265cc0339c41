//! An error of the API with its next step, in the words of someone who runs this command.

use agentcloud_api::{Error, Hint};
use anyhow::anyhow;

pub fn explained(error: Error) -> anyhow::Error {
    let hint = match &error.hint {
        Some(Hint::Text(text)) => text,
        Some(Hint::NoUrl) => "set AC_API_URL, or agentcloud:apiUrl in the stack's config",
        Some(Hint::Unreachable) => "check AC_API_URL or agentcloud:apiUrl, and any proxy variables",
        Some(Hint::Intercepted) => "a proxy or a login page may be in the way; check AC_API_URL or agentcloud:apiUrl",
        Some(Hint::Map(entries)) => return anyhow!("{error}\nhint: set {entries} in the file that AC_API_MAP names"),
        Some(Hint::OddReply | Hint::OddError) => {
            "check that AC_API_URL or agentcloud:apiUrl names the API itself; \
             `agentcloud-infra check-api` shows how it differs from what is assumed"
        }
        Some(Hint::NotFound | Hint::NoCollection(_)) => "check the project's ID and the API's URL",
        Some(Hint::RateLimited) => "try again later",
        _ => return anyhow!("{error}"),
    };
    anyhow!("{error}\nhint: {hint}")
}
