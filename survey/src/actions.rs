//! The routes that are no collection: the token exchange, the backend and the deploy.

use std::sync::Arc;

use serde_json::Value;

use crate::expected::Type;
use crate::findings::{Standing, Subject};
use crate::guesses::{parameters, place_of};
use crate::probe::Probe;
use agentcloud_api::http::{Exchange, Identity};
use agentcloud_api::map::Endpoint;
use agentcloud_api::{Error, Kind, Object, Result};

/// Finds the object by its `main` field, and corrects `endpoint`. Says whether it was there.
fn find_object(reply: &Value, main: &str, endpoint: &mut Endpoint, subject: &mut Subject) -> bool {
    let mut is_found = false;
    for ours in [main.to_owned()].into_iter().chain(endpoint.fields.clone().into_keys().filter(|ours| ours != main)) {
        let (object, assumed) = (&mut endpoint.replies.object, endpoint.fields.entry(ours.clone()).or_default());
        let pointer = format!("{object}/{}", assumed.replace('~', "~0").replace('/', "~1"));
        let place = place_of(reply, &ours, &pointer, |value| Type::of_field(&ours).admits(value));
        match place.as_ref().and_then(|place| place.rsplit_once('/')).filter(|(at, _)| ours == main || at == object) {
            Some((at, name)) => {
                if ours == main {
                    subject.settle("the object's place", "replies.object", object, at);
                    is_found = true;
                }
                subject.settle(&ours, &format!("fields.{ours}"), assumed, &name.replace("~1", "/").replace("~0", "~"));
            }
            None if ours == main => subject.add_unknown(
                format!("{ours}: there is no text at {pointer:?}"),
                &format!("fields.{ours}"),
                assumed,
            ),
            None if ours == "expires_at" => {}
            None => subject.add(Standing::Note, format!("it has no {ours}, which can be done without")),
        }
    }
    is_found
}

/// Returns the exchanged token, so that the survey can go on with it.
pub async fn exchange(probe: Probe<'_>, subject: &mut Subject) -> Result<Arc<Identity>> {
    let (answer, mut endpoint) = (probe.exchange_token().await?, probe.map.actions.exchange.clone());
    if !answer.is_success() {
        let error = Error::new(Kind::Unexpected, format!("the API answered {} at {}", answer.status, endpoint.route));
        return Err(error.hint("check AC_API_URL, and the route in [actions.exchange]"));
    }
    subject.add(Standing::Fits, "the route");
    let is_found = find_object(&answer.body, "access_token", &mut endpoint, subject);
    match answer.body.pointer(&endpoint.replies.object).and_then(Value::as_object).filter(|_| is_found) {
        Some(object) => {
            let exchange =
                Exchange { access_token: Some("/access_token".into()), expires_in: None, ..probe.map.exchange()? };
            exchange.identity_in(&endpoint.object(object).into(), jiff::Timestamp::now())
        }
        None => Err(Error::new(Kind::Unexpected, "the reply has no access_token")
            .hint("name it in [actions.exchange], under replies.object and fields.access_token")),
    }
}

pub async fn backend(probe: &Probe<'_>, stack: &str) -> Result<Subject> {
    let (mut subject, mut endpoint) =
        (Subject::new("the backend", "actions.backend"), probe.map.actions.backend.clone());
    let mut assumed = endpoint.filters["stack"].clone();
    let query =
        |name: &str| Object::from_iter([(name.to_owned(), stack.into())].into_iter().filter(|_| !name.is_empty()));
    let (template, mut answer) = probe.find_route(&endpoint, stack, &query(&assumed)).await?;
    let (route, mut parameter) = (probe.route(&template, stack)?, assumed.clone());
    for name in parameters("stack", &assumed).into_iter().filter(|name| *name != assumed) {
        if matches!(answer.status, 400 | 422) {
            (answer, parameter) = (probe.get(&endpoint, &route, &query(&name)).await?, name);
        }
    }
    match answer.status {
        200..300 => {
            subject.settle("the route", "route", &mut endpoint.route, &template);
            subject.settle("the parameter stack", "filters.stack", &mut assumed, &parameter);
            find_object(&answer.body, "url", &mut endpoint, &mut subject);
        }
        403 => subject.add(Standing::Unseen, "everything, as the credential may not ask for it (403)"),
        404 => subject.add_unknown(format!("the route answers 404 for the stack {stack}"), "route", &template),
        status => subject.add(Standing::Differs, format!("the route answers {status}")),
    }
    Ok(subject)
}

/// `services` is the route at which services were found.
pub fn deploy(probe: &Probe<'_>, services: Option<&str>) -> Subject {
    let mut subject = Subject::new("the deploy", "actions.deploy");
    let is_given = !probe.map.given["actions"]["deploy"]["route"].is_null();
    match services.map(|route| format!("{route}/{{serviceId}}/deploy")) {
        Some(route) if !is_given && route != probe.map.actions.deploy.route => {
            subject.add_with(Standing::Unseen, "its route, which has likely moved with the services", "route", route)
        }
        _ => subject.add(Standing::Unseen, "all of it, as it is a write"),
    }
    subject
}
