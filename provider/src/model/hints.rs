//! Formats an error with its hint, worded for someone who runs Pulumi.

use agentcloud_api::{Error, Hint};

const CHECK_API: &str = "`agentcloud-infra check-api` shows how it differs from what is assumed";

pub fn explained(error: &Error) -> String {
    match &error.hint {
        Some(hint) => format!("{}\nhint: {}", error.message, in_words(hint)),
        None => error.message.clone(),
    }
}

pub fn in_words(hint: &Hint) -> String {
    match hint {
        Hint::Text(text) => text.clone(),
        Hint::NoUrl => "run `pulumi config set agentcloud:apiUrl URL`, or set AC_API_URL".into(),
        Hint::Unreachable => "check agentcloud:apiUrl or AC_API_URL, and any proxy variables".into(),
        Hint::Intercepted => "a proxy or a login page may be in the way; check agentcloud:apiUrl or AC_API_URL".into(),
        Hint::OddReply => format!("check that agentcloud:apiUrl or AC_API_URL names the API itself; {CHECK_API}"),
        Hint::OddError => format!(
            "check that agentcloud:apiUrl or AC_API_URL names the API itself; {CHECK_API}, such as in replies.error_code"
        ),
        Hint::Map(entries) => {
            format!("if the API is laid out otherwise, set {entries} in the file that AC_API_MAP names; {CHECK_API}")
        }
        Hint::NoCollection(table) => format!(
            "check projectId and the API's URL, which `agentcloud-infra check-api` does, and the route in [{table}] of the \
             API map; only if the whole project was deleted, drop the stack with `pulumi stack rm --force`"
        ),
        Hint::NotFound => "check projectId and the API's URL; if the object was deleted, run `pulumi refresh`; \
            if the API has another route for this, name it in the API map"
            .into(),
        Hint::RateLimited => "try again later, or with a lower --parallel".into(),
        Hint::OutOfTime => "the `customTimeouts` option sets how long it may take".into(),
    }
}
