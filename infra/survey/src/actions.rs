//! Checks the routes that are not collections: the backend, the deploy and the build.

use agentcloud_api::map::{Endpoint, Verb, pointer_of};
use agentcloud_api::{Object, Result, with_field};
use serde_json::Value;

use crate::expected::Type;
use crate::findings::{Standing, Subject};
use crate::guesses::{distance, parameters, place_of, places};
use crate::list::List;
use crate::probe::{Answer, Probe};
use crate::routes::under_each_prefix;

const STACK: &str = "{stack}";
const OTHER_STACK: &str = "staging";

/// Locates the object in a reply by its `main` field, and corrects `endpoint` to match. Returns whether it was found.
pub fn find_object(reply: &Value, main: &str, endpoint: &mut Endpoint, subject: &mut Subject) -> bool {
    let mut found = Vec::new();
    for ours in [main.to_owned()].into_iter().chain(endpoint.fields.clone().into_keys().filter(|ours| ours != main)) {
        let object = &mut endpoint.replies.object;
        let assumed = endpoint.fields.entry(ours.clone()).or_default();
        let pointer = format!("{object}{}", pointer_of(assumed));
        let place = place_of(reply, &ours, &pointer, |value| Type::of_field(&ours).admits(value));
        match place.as_ref().and_then(|place| place.rsplit_once('/')).filter(|(at, _)| ours == main || at == object) {
            _ if assumed.is_empty() => continue,
            // The map's name for the field may itself be a JSON pointer.
            _ if assumed.starts_with('/') && place.as_ref() == Some(&pointer) => subject.add(Standing::Fits, &ours),
            Some((at, name)) => {
                if ours == main {
                    subject.settle("the object's place", "replies.object", object, at);
                }
                subject.settle(&ours, &format!("fields.{ours}"), assumed, &name.replace("~1", "/").replace("~0", "~"));
            }
            None if ours == main => {
                subject.add_unknown(
                    format!("{ours}: there is no text at {pointer:?}"),
                    &format!("fields.{ours}"),
                    assumed,
                );
                return false;
            }
            None => continue,
        }
        found.push(ours);
    }
    if endpoint.fields.len() > 1 && found.len() == 1 {
        subject.add(Standing::Note, "it has no expires_in or expires_at, so a token is used until it is refused");
    }
    true
}

pub async fn backend(probe: &Probe<'_>, stack: &str) -> Result<Subject> {
    let mut subject = Subject::new("the backend", "actions.backend");
    let mut endpoint = probe.map.actions.backend.clone();
    let mut assumed = endpoint.filters["stack"].clone();
    let ask = async |template: &str, name: &str, stack: &str| {
        let query = if name.is_empty() || template.contains(STACK) { Object::new() } else { with_field(name, stack) };
        probe.read(&probe.map.actions.backend, Verb::Get, &probe.route(template, "", stack)?, &query).await
    };
    let mut template = endpoint.route.clone();
    let mut parameter = assumed.clone();
    let mut answer = ask(&template, &parameter, stack).await?;
    for guess in backend_routes(probe, &endpoint.route) {
        if !answer.is_nothing_there(&endpoint) {
            break;
        }
        let other = ask(&guess, &parameter, stack).await?;
        if !other.is_nothing_there(&endpoint) {
            template = guess;
            answer = other;
        }
    }
    let has_parameter = !template.contains(STACK);
    for name in parameters("stack", &assumed).into_iter().filter(|name| has_parameter && *name != assumed) {
        if matches!(answer.status, 400 | 422) {
            answer = ask(&template, &name, stack).await?;
            parameter = name;
        }
    }
    // An API that ignores the parameter gives every stack one backend. If replies name the stack, test for that.
    let repeats = |answer: &Answer, stack: &str| places(&answer.body).iter().any(|(_, value)| *value == stack);
    if has_parameter && places(&answer.body).iter().any(|(pointer, _)| names_a_stack(pointer)) {
        for name in parameters("stack", &parameter) {
            if repeats(&ask(&template, &name, OTHER_STACK).await?, OTHER_STACK) {
                parameter = name;
                break;
            }
        }
    }
    let answers = format!("the route answers {} for the stack {stack}", answer.refusal(&endpoint));
    match answer.status {
        200..300 => {
            subject.settle("the route", "route", &mut endpoint.route, &template);
            if has_parameter {
                subject.settle("the parameter stack", "filters.stack", &mut assumed, &parameter);
            }
            find_object(&answer.body, "url", &mut endpoint, &mut subject);
        }
        403 => subject.add(Standing::Unseen, "everything, as the credential may not ask for it (403)"),
        _ if answer.is_nothing_there(&endpoint) => subject.add_unknown(answers, "route", &template),
        _ => subject.add(Standing::Differs, answers),
    }
    Ok(subject)
}

fn names_a_stack(pointer: &str) -> bool {
    pointer.rsplit('/').next().is_some_and(|name| distance("stack", name).is_some())
}

fn backend_routes(probe: &Probe<'_>, assumed: &str) -> Vec<String> {
    let mut routes = under_each_prefix(probe, assumed);
    let folders: Vec<String> =
        routes.iter().filter_map(|route| route.strip_suffix("/infra/backend")).map(Into::into).collect();
    for folder in folders {
        routes.extend(["infra/stacks", "stacks", "infra"].map(|stacks| format!("{folder}/{stacks}/{STACK}/backend")));
    }
    routes.split_off(1)
}

/// The route at which the collection was found.
fn route_of<'l>(lists: &'l [List], collection: &str) -> Option<&'l str> {
    let list = lists.iter().find(|list| list.expected.name == collection && list.items.is_some())?;
    Some(&list.endpoint.route)
}

pub fn deploy(probe: &Probe<'_>, lists: &[List]) -> Subject {
    let mut subject = Subject::new("the deploy", "actions.deploy");
    let is_given = !probe.map.given["actions"]["deploy"]["route"].is_null();
    match route_of(lists, "services").map(|route| format!("{route}/{{serviceId}}/deploy")) {
        Some(route) if !is_given && route != probe.map.actions.deploy.route => {
            subject.add_with(Standing::Unseen, "its route, which has likely moved with the services", "route", route)
        }
        _ => subject.add(Standing::Unseen, "all of it, as it is a write"),
    }
    if let Some(route) = route_of(lists, "service-deployments").filter(|it| !is_given && it.contains("{serviceId}")) {
        subject.add(Standing::Note, format!("it may also be a POST to {route:?}"));
    }
    subject
}

pub fn build(probe: &Probe<'_>, lists: &[List]) -> Subject {
    let mut subject = Subject::new("the build", "actions.build");
    let below_images = route_of(lists, "image-versions").filter(|route| route.contains("{imageId}"));
    let likely = below_images.map(|route| format!(", such as {route:?}")).unwrap_or_default();
    subject.add(
        Standing::Unseen,
        match probe.map.actions.build.route.is_empty() {
            true => format!("whether a write of an image starts one; if not, [actions.build] needs a route{likely}"),
            false => "all of it, as it is a write".into(),
        },
    );
    subject
}
