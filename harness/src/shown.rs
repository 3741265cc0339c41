//! Compares each write that a command sent with the steps that Pulumi showed for it.
//!
//! It is an invariant of every scenario and of the model: a step writes only what its Diff showed, with the program's
//! values, and nothing that someone else made is changed or deleted.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use agentcloud_fake_api::Exchange;
use anyhow::{Result, bail, ensure};
use heck::{ToLowerCamelCase, ToSnakeCase};
use percent_encoding::percent_decode_str;
use serde_json::json;

use crate::agreement::IMAGE_SOURCE;
use crate::catalog::ResourceType;
use crate::outcome::{created_id, request_line};
use crate::pattern::{fits, revealed};
use crate::{Json, items, members, text};

const GRANTS: [&str; 2] = ["rules", "role-bindings"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Create,
    Update,
    Delete,
}

/// A step that the engine has carried out, or begun to.
#[derive(Clone)]
pub struct ShownStep {
    pub action: Action,
    pub kind: &'static ResourceType,
    /// The properties that Diff named.
    pub properties: Vec<String>,
    /// The program's values.
    pub inputs: Json,
    pub old_outputs: Json,
    /// The paths of `ignoreChanges`.
    pub ignored: Vec<String>,
}

impl ShownStep {
    fn is_about(&self, id: &str) -> bool {
        revealed(&self.old_outputs[self.kind.id_output]) == id
    }

    /// Whether `sent` is the program's value. Pulumi's events hide secrets, so there any value passes for one.
    fn has_value(&self, field: &str, sent: &Json) -> bool {
        let property = field.to_lower_camel_case();
        let is_hidden = self.inputs[&property].to_string().contains("[secret]");
        let is_left_to_others = self.ignored.iter().any(|path| path.starts_with(&property));
        is_hidden || is_left_to_others || is_same(&revealed(&self.inputs[&property]), sent)
    }

    fn has_values(&self, body: &Json) -> bool {
        members(body).all(|(field, sent)| self.has_value(field, sent))
    }

    /// An update that builds an image sends its whole source.
    fn names(&self, field: &str) -> bool {
        let property = field.to_lower_camel_case();
        let is_source = self.kind.name == "Image" && IMAGE_SOURCE.contains(&field) && !self.ignored.contains(&property);
        is_source || self.properties.iter().any(|path| path.split('[').next() == Some(&property))
    }
}

/// A reference is sent as a bare ID.
fn is_same(declared: &Json, sent: &Json) -> bool {
    let is_reference = declared
        .as_str()
        .zip(sent.as_str())
        .is_some_and(|(declared, sent)| declared.splitn(3, '/').nth(2) == Some(sent) && declared.starts_with("prj_"));
    is_reference || declared == sent || (!declared.is_string() && fits(declared, sent) && fits(sent, declared))
}

/// One command, and what its writes are compared with.
pub struct Command<'a> {
    pub steps: &'a [ShownStep],
    pub requests: &'a [Exchange],
    /// What the user was told.
    pub output: &'a str,
    /// The objects that someone else made, and that the stack has not imported.
    pub strangers: &'a BTreeSet<String>,
    /// The map has `update.whole`, so an update also sends back what it has just read.
    pub updates_whole: bool,
}

impl Command<'_> {
    pub fn ensure_it_wrote_only_what_it_showed(&self) -> Result<()> {
        let writes = self.requests.iter().enumerate().filter(|(_, request)| request.method != "GET");
        for (count, (at, request)) in writes.enumerate() {
            let Some((_, route)) = request.path.split_once("/v1/projects/") else { continue };
            let parts: Vec<_> =
                route.split('/').skip(1).map(|part| percent_decode_str(part).decode_utf8_lossy()).collect();
            let parts: Vec<&str> = parts.iter().map(AsRef::as_ref).collect();
            let earlier = &self.requests[..at];
            let was_shown = self.near_step(count).was_shown(request, &parts, earlier)?
                || self.was_shown(request, &parts, earlier)?;
            ensure!(was_shown, "no step showed {} {}", request_line(request), json!(request.body));
            if let [collection, id] = parts[..] {
                let is_a_strangers = self.strangers.contains(id) && !GRANTS.contains(&collection);
                ensure!(!is_a_strangers, "{} is about someone else's object", request_line(request));
            }
        }
        Ok(())
    }

    /// Writes come in about the order of their steps. Trying those first keeps the check linear in a large stack.
    fn near_step(&self, position: usize) -> Self {
        let around = position.saturating_sub(16)..self.steps.len().min(position + 16);
        Self { steps: self.steps.get(around).unwrap_or_default(), ..*self }
    }

    fn steps(&self, action: Action, collection: &str) -> impl Iterator<Item = &ShownStep> {
        self.steps.iter().filter(move |step| step.action == action && step.kind.collection == collection)
    }

    /// A grant, a build and a deployment are made by an update as well as by a create.
    fn makers(&self, collection: &str) -> impl Iterator<Item = &ShownStep> {
        self.steps(Action::Create, collection).chain(self.steps(Action::Update, collection))
    }

    fn was_shown(&self, request: &Exchange, route: &[&str], earlier: &[Exchange]) -> Result<bool> {
        let body = request.body.clone().unwrap_or_default();
        let is_below =
            |step: &ShownStep, field, parent: &str| step.has_value(field, &parent.into()) && step.has_values(&body);
        // The assumed API has no call that starts a build, so only the path on the wire shows one.
        let is_build = request.wire.as_ref().map_or(&request.path, |wire| &wire.path).ends_with("/builds");
        Ok(match (request.method.as_str(), route) {
            ("POST", ["roles", role, "rules"]) => self.makers("rules").any(|step| is_below(step, "role_id", role)),
            ("POST", ["services", service, "deploy"]) => {
                self.makers("service-deployments").any(|step| is_below(step, "service_id", service))
            }
            _ if is_build => self.makers("images").next().is_some(),
            ("POST", ["role-bindings"]) => self.makers("role-bindings").any(|step| step.has_values(&body)),
            ("POST", [collection]) => self.steps(Action::Create, collection).any(|step| step.has_values(&body)),
            ("PUT", ["secrets", key]) => {
                self.steps(Action::Create, "secrets").any(|step| is_below(step, "key", key))
                    || self.shows_update("secrets", key, &body, earlier)
            }
            ("PATCH", [collection, id]) => self.shows_update(collection, id, &body, earlier),
            ("DELETE", [.., collection, id]) if GRANTS.contains(collection) => {
                self.shows_revoking(collection, id, earlier)
            }
            ("DELETE", [collection, id]) => self.steps(Action::Delete, collection).any(|step| step.is_about(id)),
            // A request under a wrong route changes nothing.
            _ if request.status.is_none_or(|status| status >= 400) => true,
            _ => bail!("{} is no write that the harness knows", request_line(request)),
        })
    }

    fn shows_update(&self, collection: &str, id: &str, body: &Json, earlier: &[Exchange]) -> bool {
        let as_read = self.updates_whole.then(|| last_read(id, earlier)).flatten();
        let is_shown = |step: &ShownStep, field: &str, sent: &Json| match as_read {
            _ if step.names(field) => step.has_value(field, sent),
            // No read shows a write-only value, so the one in state is sent.
            Some(object) if object.get(field).is_none() => true,
            Some(object) => is_same(&object[field], sent),
            None => false,
        };
        let mut updates = self.steps(Action::Update, collection).filter(|step| step.is_about(id));
        let is_taken_back = self.output.lines().any(|line| line.contains(id) && line.contains("takes it back"));
        updates.any(|step| members(body).all(|(field, sent)| is_shown(step, field, sent)))
            || (is_taken_back && self.steps(Action::Create, collection).any(|step| step.has_values(body)))
    }

    /// A grant is identified by its fields, not its ID. The command may also revoke a wrong grant that it just made.
    fn shows_revoking(&self, collection: &str, id: &str, earlier: &[Exchange]) -> bool {
        let as_read = LazyCell::new(|| last_read(id, earlier));
        let has_same_value = |step: &ShownStep| {
            let inputs = members(&step.kind.schema()["inputProperties"]).filter(|(name, _)| *name != "projectId");
            let mut values = inputs.map(|(name, _)| (revealed(&step.old_outputs[name]), name.to_snake_case()));
            as_read.is_some_and(|grant| values.all(|(old, field)| is_same(&old, &grant[field])))
        };
        let may_have_made_it = |request: &Exchange| {
            let has_no_body =
                request.status == Some(204) && request.method == "POST" && request.path.ends_with(collection);
            created_id(request) == Some(id) || has_no_body
        };
        let mut revoking = self.steps(Action::Delete, collection).chain(self.steps(Action::Update, collection));
        revoking.any(|step| step.is_about(id) || has_same_value(step)) || earlier.iter().any(may_have_made_it)
    }
}

/// The object as the latest of these requests that read it showed it.
fn last_read<'a>(id: &str, requests: &'a [Exchange]) -> Option<&'a Json> {
    let replies = requests.iter().rev().filter(|request| request.method == "GET").flat_map(|request| &request.reply);
    replies.flat_map(|reply| items(&reply["items"]).iter().chain([reply])).find(|object| text(&object["id"]) == id)
}
