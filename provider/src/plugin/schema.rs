//! The Pulumi schema, which follows from the declarations.

use serde_json::{Value as Json, json};

use super::registry::FUNCTIONS;
use crate::functions::{Function, Item};
use crate::lifecycle::config;
use crate::model::{Field, LeftOut, Shape, Spec, Target, Values, is_internal};
use crate::resources::RESOURCES;

/// It has no version: `GetSchema` and packaging add one.
pub fn schema() -> Json {
    let settings = properties(&config::variables(), output);
    json!({
        "name": "agentcloud",
        "displayName": "agentcloud",
        "description": "Manage an agentcloud project as code: its agents, jobs, services, data and access.",
        "keywords": ["pulumi", "agentcloud", "category/cloud", "kind/native"],
        "license": "Apache-2.0",
        "config": {"variables": settings},
        "provider": {"description": "Settings for a group of resources. Credentials come from the environment.", "inputProperties": settings},
        "resources": RESOURCES.iter().map(|managed| (managed.spec().token(), resource(managed.spec()))).collect::<Json>(),
        "functions": FUNCTIONS.iter().map(|listing| (listing.token(), function(listing))).collect::<Json>(),
        "types": FUNCTIONS.iter().map(|listing| (item_token(&listing.item), item(&listing.item))).collect::<Json>(),
        "language": {
            "nodejs": {"packageName": "@sl-testing/ac-pulumi", "respectSchemaVersion": true},
            "python": {"respectSchemaVersion": true, "pyproject": {"enabled": true}},
        },
    })
}

fn resource(spec: &Spec) -> Json {
    let project = [Field::project_id()];
    let inputs = || spec.inputs.iter().chain(project);
    let filter = |field: &Field| typed(field, field.description);
    let mut resource = json!({
        "description": format!(
            "{}\n\n## Import\n\n```sh\npulumi import {} NAME {}\n```",
            spec.description, spec.token(), spec.canonical_id("<projectId>", "<id>"),
        ),
        "inputProperties": properties(inputs(), input),
        "requiredInputs": names(spec.inputs.iter().filter(|field| field.left_out == LeftOut::Refused)),
        "properties": properties(inputs().chain(&spec.outputs).filter(|field| !is_internal(&field.name)), output),
        "required": names(inputs().chain(&spec.outputs).filter(|field| field.is_always_set())),
        "listInputs": {"type": "object", "properties": properties(spec.identity().chain(project), filter)},
    });
    // Tools that know the provider only as a plugin read what is under this name. Pulumi passes it by.
    if let Some(field) = spec.id_output() {
        resource["language"] = json!({"agentcloud": {"idOutput": field.name}});
    }
    resource
}

fn function(function: &Function) -> Json {
    let project = [Field::project_id()];
    let argument = |field: &Field| typed(field, &format!("{}{}", field.description, reference_note(field)));
    json!({
        "description": function.description,
        "inputs": {
            "properties": properties(function.arguments.iter().chain(project), argument),
            "required": names(function.arguments.iter().filter(|field| field.is_always_set())),
        },
        "outputs": {
            "properties": {
                "items": {"type": "array", "items": {"$ref": format!("#/types/{}", item_token(&function.item))}, "description": "What was found."},
                "truncated": {"type": "boolean", "description": "Whether there is more than `items` holds."},
            },
            "required": ["items", "truncated"],
        },
    })
}

fn item_token(item: &Item) -> String {
    format!("agentcloud:index:{}", item.name)
}

fn item(item: &Item) -> Json {
    json!({
        "type": "object",
        "description": item.description,
        "properties": properties(&item.fields, output),
        "required": names(item.fields.iter().filter(|field| field.is_always_set())),
    })
}

fn names<'a>(fields: impl Iterator<Item = &'a Field>) -> Json {
    fields.map(|field| field.name.as_str()).collect()
}

fn properties<'a>(fields: impl IntoIterator<Item = &'a Field>, describe: impl Fn(&Field) -> Json) -> Json {
    fields.into_iter().map(|field| (&field.name, describe(field))).collect()
}

fn typed(field: &Field, description: &str) -> Json {
    let mut property = match field.shape {
        Shape::Text => json!({"type": "string"}),
        Shape::Integer => json!({"type": "integer"}),
        Shape::Number => json!({"type": "number"}),
        Shape::TextList => json!({"type": "array", "items": {"type": "string"}}),
        Shape::AnyObject => json!({"type": "object", "additionalProperties": {"$ref": "pulumi.json#/Any"}}),
    };
    let assumed = if field.assumed { " Assumed: the platform's specification does not name it." } else { "" };
    property["description"] = format!("{description}{assumed}").into();
    if field.is_write_only() {
        property["secret"] = true.into();
    }
    property
}

fn output(field: &Field) -> Json {
    typed(field, field.description)
}

fn reference_note(field: &Field) -> &'static str {
    if matches!(field.target(), Some(Target::Resource(_) | Target::TypedBy(..))) {
        " It takes a bare or a canonical ID."
    } else {
        ""
    }
}

fn input(field: &Field) -> Json {
    let mut notes = String::new();
    if let Values::OneOf(choices) = field.values {
        notes += &format!(" One of `{}`.", choices.join("`, `"));
    }
    if field.is_write_only() {
        notes += " It is write-only, so a change made outside Pulumi does not show.";
    }
    notes += &match field.left_out {
        LeftOut::Default(default) => format!(" The default is `{default}`."),
        LeftOut::Generated => " If it is left out, it is made from the resource's logical name.".into(),
        LeftOut::PlatformDefault => " If it is left out, the platform's value stands.".into(),
        LeftOut::NeededToCreate => " It is needed to create, and may be left out after an import.".into(),
        LeftOut::Refused | LeftOut::Cleared => String::new(),
    };
    let mut property = typed(field, &format!("{}{}{notes}", field.description, reference_note(field)));
    if field.replaces() {
        property["willReplaceOnChanges"] = true.into();
    }
    if field.target().is_some() {
        property["language"] = json!({"agentcloud": {"reference": true}});
    }
    property
}
