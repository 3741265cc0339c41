//! Checks the API's error for an object that does not exist.

use heck::ToSnakeCase;
use serde_json::Value;

use crate::findings::{Entry, Finding, Standing, Subject};
use crate::guesses::{distance, means_not_found, place_of};
use crate::list::List;
use crate::probe::{Answer, Probe};
use agentcloud_api::Result;

const NO_SUCH_ID: &str = "check-api-no-such-object";

pub async fn check(lists: &[List], probe: &Probe<'_>) -> Result<Subject> {
    let mut subject = Subject::new("errors", "replies");
    let mut readable = None;
    for list in lists.iter().filter(|list| list.items.is_some()) {
        if let Some(answer) = list.get(probe, NO_SUCH_ID).await?.filter(|answer| answer.status != 405) {
            readable = Some((list, answer));
            break;
        }
    }
    if let Some((list, answer)) = readable {
        let known = &probe.map.errors.not_found;
        match (answer.status, answer.code(&list.endpoint)) {
            (status @ (404 | 410), _) => subject.add(Standing::Fits, format!("{status} for a missing object")),
            (_, Some(code)) if known.iter().any(|known| known == code) => {
                subject.add(Standing::Fits, "the code for a missing object")
            }
            (status, Some(code)) if means_not_found(code) => subject.findings.push(Finding::new(
                Standing::Differs,
                format!("a missing object gets {status} {code}, not 404"),
                Some(Entry::new("errors", "not_found", [&known[..], &[code.to_owned()]].concat())),
            )),
            (400 | 403 | 422, _) => {
                let refusal = answer.refusal(&list.endpoint);
                subject.add(Standing::Unseen, format!("a missing object's 404, as a made-up ID gets {refusal}"))
            }
            (status, _) => subject.add(Standing::Differs, format!("a missing object gets {status}, not 404")),
        }
        if !answer.is_success() {
            check_body(list, &answer, probe, &mut subject);
        }
    } else if let Some(list) = lists.iter().find(|list| list.first.status == 404 && list.first.body.is_object()) {
        check_body(list, &list.first, probe, &mut subject);
    }
    subject.add(Standing::Unseen, "the codes that mean \"busy\", which only a write gets");
    Ok(subject)
}

fn check_body(list: &List, answer: &Answer, probe: &Probe<'_>, subject: &mut Subject) {
    let mut replies = list.endpoint.replies.clone();
    for (what, key, assumed) in [
        ("the code's place", "error_code", &mut replies.error_code),
        ("the message's place", "error_message", &mut replies.error_message),
    ] {
        match place_of(&answer.body, key, assumed, Value::is_string) {
            Some(pointer) => subject.settle(what, key, assumed, &pointer),
            None => subject.add_unknown(format!("{what}: there is no text at {assumed:?}"), key, assumed),
        }
    }

    let assumed = &probe.map.errors.request_id_header;
    let names_a_request = |name: &&str| distance("request_id", name.to_snake_case().trim_start_matches("x_")).is_some();
    let in_body = place_of(&answer.body, "request_id", &replies.request_id, Value::is_string);
    match (in_body, answer.headers.keys().map(|name| name.as_str()).find(names_a_request)) {
        _ if answer.headers.contains_key(assumed) => subject.add(Standing::Fits, "the request ID's header"),
        (Some(pointer), _) => subject.settle("the request ID's place", "request_id", &mut replies.request_id, &pointer),
        (None, Some(name)) => subject.findings.push(Finding::new(
            Standing::Differs,
            format!("the request ID's header: {name:?}, not {assumed:?}"),
            Some(Entry::new("errors", "request_id_header", name)),
        )),
        (None, None) => subject.add(Standing::Note, "an error has no request ID"),
    }
}
