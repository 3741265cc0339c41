//! Imported resources as declarations that refer to each other.
//!
//! `pulumi import` can print code, but it protects all resources or none, links by equal names as well as by IDs,
//! and does not link an image version to its image.

use std::collections::{BTreeSet, HashMap, HashSet};

use agentcloud_protocol::is_internal;
use serde_json::Value;

use crate::reading::schema::{ResourceSchema, Schema};
use crate::reading::state::Resource;

/// The only output that holds the ID of an object other than the resource's own.
const LATEST_VERSION: &str = "latestVersionId";

#[derive(Clone, Copy)]
pub enum Expression<'a> {
    Literal(&'a Value),
    Reference { resource: &'a str, output: &'a str, is_optional: bool },
}

pub struct Declaration<'a> {
    pub name: &'a str,
    pub type_name: &'a str,
    pub inputs: Vec<(&'a str, Expression<'a>)>,
    pub protect: bool,
    pub depends_on: BTreeSet<&'a str>,
}

impl<'a> Declaration<'a> {
    fn references(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.inputs.iter().filter_map(|(_, input)| {
            if let Expression::Reference { resource, output, .. } = input { Some((*resource, *output)) } else { None }
        })
    }

    /// The resources that it refers to or depends on.
    pub fn needs(&self) -> impl Iterator<Item = &'a str> {
        self.references().map(|(name, _)| name).chain(self.depends_on.iter().copied())
    }

    /// Its resource option, given the language's syntax for each. There is at most one, since no protected resource has
    /// `dependsOn`.
    pub fn option(&self, protect: &str, depends_on: &str, spell: impl Fn(&str) -> String) -> Option<String> {
        let dependencies = self.dependencies(spell).map(|names| format!("{depends_on}{names}"));
        self.protect.then(|| protect.to_owned()).or(dependencies)
    }

    /// `depends_on` as a list in code, if there is any.
    fn dependencies(&self, spell: impl Fn(&str) -> String) -> Option<String> {
        let names: Vec<String> = self.depends_on.iter().map(|name| spell(name)).collect();
        (!names.is_empty()).then(|| format!("[{}]", names.join(", ")))
    }
}

/// Returns the declarations in dependency order.
pub fn declare<'a>(resources: &'a [Resource], schema: &'a Schema) -> Vec<Declaration<'a>> {
    let typed = || resources.iter().filter_map(|resource| Some((resource, schema.resources.get(&resource.r#type)?)));
    let mut sources = HashMap::new();
    for (resource, of_type) in typed() {
        let reference = |output, is_optional| Expression::Reference { resource: resource.name(), output, is_optional };
        sources.insert(resource.id.as_str(), reference("id", false));
        let outputs = of_type.id_output().into_iter().chain([LATEST_VERSION]);
        sources.extend(outputs.filter_map(|output| {
            Some((resource.text_output(output)?, reference(output, !of_type.always_has(output))))
        }));
    }
    let mut waiting: Vec<_> = typed().map(|(resource, of_type)| declaration(resource, of_type, &sources)).collect();
    waiting.sort_by_key(|declared| (declared.type_name, declared.name));
    order_deletes(&mut waiting);

    let mut ordered = Vec::new();
    let mut done = HashSet::new();
    while !waiting.is_empty() {
        let is_ready = |declared: &Declaration| declared.needs().all(|name| done.contains(name));
        let mut ready: Vec<_> = waiting.extract_if(.., |declared| is_ready(declared)).collect();
        if ready.is_empty() {
            // No real project has a cycle. If one does, the language reports it, and no resource goes missing.
            ready.append(&mut waiting);
        }
        done.extend(ready.iter().map(|declared| declared.name));
        ordered.extend(ready);
    }
    ordered
}

fn declaration<'a>(
    resource: &'a Resource,
    of_type: &ResourceSchema,
    sources: &HashMap<&str, Expression<'a>>,
) -> Declaration<'a> {
    let type_name = resource.r#type.rsplit(':').next().unwrap_or_default();
    let expression = |(input, value): (&'a String, &'a Value)| match value
        .as_str()
        .filter(|_| of_type.is_reference(input))
        .and_then(|id| sources.get(id))
    {
        Some(reference) => (input.as_str(), *reference),
        None => (input.as_str(), Expression::Literal(value)),
    };
    // The stack's config names the project.
    let mut inputs: Vec<_> = resource
        .inputs
        .iter()
        .filter(|(input, _)| *input != "projectId" && !is_internal(input))
        .map(expression)
        .collect();
    inputs.sort_by_key(|(input, _)| !["name", "key"].contains(input));
    Declaration {
        name: resource.name(),
        type_name,
        inputs,
        protect: type_name == "Database",
        depends_on: BTreeSet::new(),
    }
}

/// An image cannot be deleted while a service runs it, and deleting a deployment stops nothing.
fn order_deletes(declarations: &mut [Declaration]) {
    let runs = |deployment: &Declaration<'_>| -> Option<(usize, usize)> {
        let source = |wanted: &str| {
            let (name, _) = deployment.references().find(|(_, output)| *output == wanted)?;
            declarations.iter().position(|declared| declared.name == name)
        };
        source("id").zip(source(LATEST_VERSION))
    };
    let pairs: Vec<_> = declarations
        .iter()
        .filter(|declared| declared.type_name == "ServiceDeploymentResource")
        .filter_map(runs)
        .collect();
    for (service, image) in pairs {
        let image = declarations[image].name;
        declarations[service].depends_on.insert(image);
    }
}
