//! An error with its next step, in the words of someone who runs Pulumi.

use agentcloud_api::{Error, Hint};

pub fn explained(error: &Error) -> String {
    let hint = match &error.hint {
        None => return error.message.clone(),
        Some(Hint::Text(text)) => text,
        Some(Hint::NoUrl) => "run `pulumi config set agentcloud:apiUrl URL`, or set AC_API_URL",
        Some(Hint::Unreachable) => "check agentcloud:apiUrl or AC_API_URL, and any proxy variables",
        Some(Hint::Intercepted) => "a proxy or a login page may be in the way; check agentcloud:apiUrl or AC_API_URL",
        Some(Hint::OddReply) => {
            "check that agentcloud:apiUrl or AC_API_URL names the API itself; \
             `agentcloud-infra check-api` shows how it differs from what is assumed"
        }
        Some(Hint::NoCollection) => {
            "check projectId and the API's URL, which `agentcloud-infra check-api` does; \
             only if the whole project was deleted, \
             drop the stack with `pulumi stack rm --force`"
        }
        Some(Hint::NotFound) => "check projectId and the API's URL; if the object was deleted, run `pulumi refresh`",
        Some(Hint::RateLimited) => "try again later, or with a lower --parallel",
        Some(Hint::OutOfTime) => "the `customTimeouts` option sets how long it may take",
        Some(Hint::MayHaveBeenCreated) => {
            "the object may have been created; state keeps a note of it, and `pulumi up --refresh` finds out"
        }
    };
    format!("{}\nhint: {hint}", error.message)
}
