//! Lists a project's objects, and chooses a resource name for each.

use std::collections::{HashMap, HashSet};

use agentcloud_protocol::Id;
use anyhow::{Context, Result};
use heck::ToSnakeCase;
use serde_json::Map;

use crate::reading::schema::{BINDING, DEPLOYMENT, RULE, Schema};
use crate::reading::state::{Resource, State};
use crate::running::plugin::{Plugin, all_of};

#[derive(Default)]
pub struct Object {
    pub token: String,
    pub id: String,
    /// Its name on the platform. An unnamed object gets a label made from its inputs.
    pub label: String,
    /// The name of the role or service that it belongs to.
    pub owner: Option<String>,
    pub name_in_program: String,
    /// True if it is not in the stack yet.
    pub is_free: bool,
    /// Fetched only if its label or its code needs it.
    pub resource: Resource,
    /// Why Pulumi cannot import it.
    pub unreadable: Option<String>,
}

/// For a type without names: a short word for it, and the inputs that make up its label. The first input is its owner.
fn described_by(token: &str) -> Option<(&'static str, &'static [&'static str])> {
    match token {
        RULE => Some(("rule", &["roleId", "permission", "resourceId"])),
        BINDING => Some(("binding", &["roleId", "subjectType", "subjectId"])),
        DEPLOYMENT => Some(("deployment", &["serviceId"])),
        _ => None,
    }
}

pub async fn take(plugin: &Plugin, schema: &Schema, types: &[&str], state: &State) -> Result<Vec<Object>> {
    let held = state.held_ids(schema);
    let mut objects = Vec::new();
    for (token, of_type) in schema.resources.iter().filter(|(token, _)| types.contains(&token.as_str())) {
        let listed = plugin.list(token, Map::new()).await?;
        let needs_reading = !of_type.is_named() || of_type.has_free_form_input();
        let to_read = listed.iter().map(|found| &found.id).filter(|id| needs_reading && !held.contains(*id));
        let reads = to_read.map(async |id| Ok((id.clone(), plugin.try_read(token, id).await?)));
        let mut read: HashMap<_, _> = all_of(reads).await?.into_iter().collect();
        for found in listed.into_iter().rev() {
            let resource = read.remove(&found.id);
            let has_gone = matches!(&resource, Some(Ok(resource)) if resource.id.is_empty());
            let is_free = !held.contains(&found.id) && !has_gone;
            let unreadable = resource.as_ref().and_then(|read| read.as_ref().err().cloned());
            let resource = resource.and_then(Result::ok).unwrap_or_default();
            objects.push(Object {
                token: token.clone(),
                id: found.id,
                label: found.name,
                is_free,
                resource,
                unreadable,
                ..Object::default()
            });
        }
    }

    // If the stack already deploys to a service, another deployment there is drift. Adopting it would make the two
    // resources undo each other.
    let deployments = state.resources.iter().filter(|held| held.r#type == DEPLOYMENT);
    let deployed: HashSet<_> = deployments.map(|held| held.reference("serviceId")).collect();
    for deployment in objects.iter_mut().filter(|object| object.token == DEPLOYMENT) {
        deployment.is_free &= !deployed.contains(&deployment.resource.reference("serviceId"));
    }
    describe(&mut objects)?;
    Ok(objects)
}

fn describe(objects: &mut [Object]) -> Result<()> {
    let bare_id = |object: &Object| Some(Id::split(&object.id)?.bare.to_owned());
    let names: HashMap<_, _> =
        objects.iter().filter_map(|object| Some((bare_id(object)?, object.label.clone()))).collect();
    for object in objects {
        let mut word = Id::split(&object.id).context("the plugin listed an ID that is not canonical")?.id_type;
        if let Some((short_word, inputs)) = described_by(&object.token) {
            let values = inputs.iter().filter_map(|input| object.resource.reference(input));
            let parts: Vec<&str> = values.map(|value| names.get(value).map_or(value, String::as_str)).collect();
            word = short_word;
            object.owner = parts.first().map(|owner| owner.to_string());
            object.label = parts.join(" ");
        }
        object.name_in_program = identifier(&format!("{word}_{}", object.label));
    }
    Ok(())
}

/// An identifier that is valid in every language. It relies on keywords having no underscore.
fn identifier(text: &str) -> String {
    let name = text.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_snake_case();
    if name.contains('_') { name } else { format!("adopted_{name}") }
}

/// Adds a number to each name that is taken, including names that collide only in TypeScript's camel case.
pub fn make_names_unique<'a>(objects: &mut [Object], taken: impl Iterator<Item = &'a str>) {
    let mut taken: HashSet<String> = taken.map(|name| name.replace('_', "")).collect();
    for name in objects.iter_mut().map(|object| &mut object.name_in_program) {
        let mut choices = [name.clone()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
        *name = choices.find(|choice| taken.insert(choice.replace('_', ""))).unwrap_or_default();
    }
}
