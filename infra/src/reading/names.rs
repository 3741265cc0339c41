//! The names of the objects that resources refer to by ID.

use std::collections::HashMap;

use agentcloud_protocol::{Id, split_urn};
use heck::ToSnakeCase;
use serde_json::Value;

use super::engine_plan::EnginePlan;
use super::events::Events;
use super::kinds::{AGENT, IMAGE, Kind, ROLE, RULE_TARGETS, SERVICE, SUBJECTS};
use super::schema::{Schema, short_type};
use super::state::Resource;
use super::steps::Step;
use super::values::{UNKNOWN, is_unknown, redacted};

/// The object that an input refers to. An image version is represented by its image.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Referent {
    Existing(Kind, String),
    /// An object with no ID yet, identified by the URN of the resource that creates it.
    Planned(String),
}

pub struct Names<'a> {
    plan: Option<&'a EnginePlan>,
    known: HashMap<Referent, String>,
}

pub const VERSION: &str = "imageVersionId";

fn kind_of_type(token: &str) -> Option<Kind> {
    let id_type = short_type(token).to_snake_case();
    Kind::among(RULE_TARGETS, &id_type).or(Kind::among(&[ROLE], &id_type))
}

/// The type of object that an input takes the ID of.
fn kind_of_input(resource: &Resource, input: &str) -> Option<Kind> {
    match input {
        "roleId" => Some(ROLE),
        "serviceId" => Some(SERVICE),
        "agentConfigurationId" => Some(AGENT),
        VERSION => Some(IMAGE),
        "resourceId" => Kind::among(RULE_TARGETS, resource.text_input("resourceType")?),
        "subjectId" => Kind::among(SUBJECTS, resource.text_input("subjectType")?),
        _ => None,
    }
}

/// Its name on the platform, or in the program if that one is secret or not known yet.
fn name_of(resource: &Resource) -> String {
    let values = ["name", "key"].map(|name| resource.outputs.get(name).or(resource.inputs.get(name)));
    let known = values.into_iter().flatten().find(|value| !is_unknown(value)).and_then(Value::as_str);
    known.unwrap_or(resource.name()).to_owned()
}

/// An input as it may be shown. It is empty if it is not set.
pub fn shown_input(resource: &Resource, input: &str) -> String {
    resource.inputs.get(input).and_then(|value| Some(redacted(value).as_str()?.to_owned())).unwrap_or_default()
}

impl<'a> Names<'a> {
    /// The names come from the events, since those mask the text of config secrets and the state does not.
    pub fn of(events: &Events, plan: Option<&'a EnginePlan>, schema: &Schema) -> Self {
        let mut known = HashMap::new();
        for step in events.begun.iter().chain(&events.finished) {
            let Some(kind) = kind_of_type(&step.r#type) else { continue };
            for resource in step.old.iter().chain(&step.new) {
                let ids = resource.bare_id(schema).into_iter().chain(resource.text_output("latestVersionId"));
                for id in ids {
                    known.entry(Referent::Existing(kind, id.to_owned())).or_insert_with(|| name_of(resource));
                }
            }
            // Any write of an image may make a new version.
            if let Some(new) = step.new.as_ref().filter(|_| step.creates() || kind == IMAGE) {
                known.entry(Referent::Planned(step.urn.clone())).or_insert_with(|| name_of(new));
            }
        }
        Self { plan, known }
    }

    pub fn learn(&mut self, kind: Kind, names_by_id: HashMap<String, String>) {
        for (id, name) in names_by_id {
            self.known.entry(Referent::Existing(kind, id)).or_insert(name);
        }
    }

    pub fn get(&self, referent: &Referent) -> Option<&str> {
        self.known.get(referent).map(String::as_str)
    }

    pub fn referent(&self, resource: &Resource, input: &str) -> Option<Referent> {
        let kind = kind_of_input(resource, input)?;
        if !is_unknown(resource.inputs.get(input)?) {
            return Some(Referent::Existing(kind, resource.reference(input)?.to_owned()));
        }
        // The plan lists the resources that an unknown value is computed from.
        let sources = self.plan?.sources_of(&resource.urn, input);
        let mut of_the_kind = sources.filter(|urn| kind_of_type(split_urn(urn).0) == Some(kind));
        let only = of_the_kind.next().filter(|_| of_the_kind.next().is_none())?;
        Some(Referent::Planned(only.to_owned())).filter(|planned| self.known.contains_key(planned))
    }

    /// The name of what the input refers to, or else the input itself.
    pub fn label(&self, resource: &Resource, input: &str) -> String {
        match self.referent(resource, input) {
            Some(referent) if self.known.contains_key(&referent) => self.known[&referent].clone(),
            Some(Referent::Existing(_, id)) => id,
            _ => shown_input(resource, input),
        }
    }

    /// Adds the object's name to each of the step's values that is an ID.
    pub fn add_to(&self, step: &mut Step) {
        for change in &mut step.changes {
            let name = |resource: &Option<Resource>, value: &Option<Value>| {
                let shown = value.as_ref()?.as_str()?;
                let referent = self.referent(resource.as_ref()?, &change.property)?;
                let name = self.get(&referent)?;
                // The value that is shown may be masked, or be the platform's and not the program's.
                let is_wanted = match &referent {
                    Referent::Existing(_, id) => Id::split(shown).map_or(shown, |id| id.bare) == id && name != id,
                    Referent::Planned(_) => shown == UNKNOWN,
                };
                is_wanted.then(|| name.to_owned())
            };
            let old_name = name(&step.old, &change.old);
            change.new_name = name(&step.new, &change.new);
            change.old_name = old_name;
        }
    }
}
