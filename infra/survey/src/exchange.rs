//! Exchanges the bootstrap token, and checks the request and its reply against the map.

use std::sync::Arc;

use agentcloud_api::http::{Exchange, Identity};
use agentcloud_api::map::pointer_of;
use agentcloud_api::{Error, Kind, Result};
use serde_json::Value;

use crate::actions::find_object;
use crate::findings::{Standing, Subject};
use crate::guesses::parameters;
use crate::probe::Probe;

/// Returns the access token, for the rest of the survey. Findings go into `subject`, even if this fails.
pub async fn check(probe: Probe<'_>, subject: &mut Subject) -> Result<Arc<Identity>> {
    let mut endpoint = probe.map.actions.exchange.clone();
    let assumed = probe.map.exchange()?;
    let mut answer = probe.exchange_token(&assumed).await?;
    // The API may expect the token in the request's body.
    for name in parameters("bootstrap_token", "").into_iter().filter(|_| assumed.token_field.is_none()) {
        if !matches!(answer.status, 400 | 401 | 422) {
            break;
        }
        let other = probe.exchange_token(&Exchange { token_field: Some(pointer_of(&name)), ..assumed.clone() }).await?;
        if other.is_success() {
            subject.settle("the token's name in the body", "token_field", &mut endpoint.token_field, &name);
            answer = other;
        }
    }
    let answers = format!("the route answers {}", answer.refusal(&endpoint));
    match answer.status {
        200..300 => subject.add(Standing::Fits, "the route"),
        401 => return Err(probe.refused_credential(&endpoint.route)),
        400 | 422 => subject.add_unknown(answers, "token_field", &endpoint.token_field),
        _ => subject.add_unknown(answers, "route", &endpoint.route),
    }
    let is_found = answer.is_success() && find_object(&answer.body, "access_token", &mut endpoint, subject);
    let object = answer.body.pointer(&endpoint.replies.object).and_then(Value::as_object).filter(|_| is_found);
    let object = object.ok_or_else(|| Error::new(Kind::Unexpected, "the reply has no access token"))?;
    let exchange =
        Exchange { access_token: Some("/access_token".into()), expires_in: None, expires_at: None, ..assumed };
    exchange.identity_in(&endpoint.object(object).into(), jiff::Timestamp::now())
}
