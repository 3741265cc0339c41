//! The Pulumi schema, which follows from the declarations.

use heck::ToUpperCamelCase;
use serde_json::{Map, Value as Json, json};

use super::registry::FUNCTIONS;
use super::release::Release;
use crate::functions::{Function, Item};
use crate::lifecycle::config;
use crate::model::{Field, LeftOut, Shape, Spec, Target, Values};
use crate::resources::RESOURCES;

/// For each resource, a whole program in each language. `cargo generate` cuts them from `examples/`.
const EXAMPLES: &str = include_str!("../../../schema/examples.json");

/// What `GetSchema` answers.
pub fn of_release(release: Release) -> serde_json::Result<Json> {
    let mut schema = schema();
    schema["version"] = release.version.into();
    for (name, value) in serde_json::from_str::<Map<String, Json>>(release.schema_fields.unwrap_or("{}"))? {
        schema[name] = value;
    }
    Ok(schema)
}

/// The schema without the version and the other fields that a release adds.
pub fn schema() -> Json {
    let examples: Json = serde_json::from_str(EXAMPLES).expect("examples.json is JSON");
    let resources = RESOURCES.iter().map(|managed| managed.spec());
    let items = FUNCTIONS.iter().map(|listing| (item_token(&listing.item), item(&listing.item)));
    let enums = resources.clone().flat_map(|spec| &spec.inputs).filter_map(enumeration);
    let settings = properties(&config::variables(), output);
    json!({
        "name": "agentcloud",
        "displayName": "agentcloud",
        "description": "Manage an agentcloud project as code: its agents, jobs, services, data and access.",
        "keywords": ["pulumi", "agentcloud", "category/cloud", "kind/native"],
        "license": "Apache-2.0",
        "config": {"variables": settings},
        "provider": {"description": "Settings for a group of resources. Credentials come from the environment.", "inputProperties": settings},
        "resources": resources.map(|spec| (spec.token(), resource(spec, &examples[spec.name]))).collect::<Json>(),
        "functions": FUNCTIONS.iter().map(|listing| (listing.token(), function(listing))).collect::<Json>(),
        "types": items.chain(enums).collect::<Json>(),
        "language": {
            "nodejs": {"packageName": "@sl-testing/ac-pulumi", "respectSchemaVersion": true},
            "python": {"respectSchemaVersion": true, "pyproject": {"enabled": true}},
            // No Go module is published. The SDK is generated into a project, under a path that nobody can take.
            "go": {"respectSchemaVersion": true, "importBasePath": "example.com/pulumi-agentcloud/sdk/go/agentcloud"},
            "csharp": {"respectSchemaVersion": true, "namespaces": {"agentcloud": "AgentCloud"}, "packageReferences": {"Pulumi": "3.*"}},
            "java": {"basePackage": "com.pulumi", "buildFiles": "gradle"},
        },
    })
}

/// Wraps the example programs in Pulumi's markers, by which each SDK keeps only its own language.
fn example_usage(programs: &Json) -> String {
    let block =
        |(language, program): (&String, &Json)| format!("```{language}\n{}```\n", program.as_str().unwrap_or_default());
    let blocks: String = programs.as_object().into_iter().flatten().map(block).collect();
    ["{{% examples %}}\n## Example Usage\n{{% example %}}\n", &blocks, "{{% /example %}}\n{{% /examples %}}"].concat()
}

fn resource(spec: &Spec, examples: &Json) -> Json {
    let project = [Field::project_id()];
    let inputs = || spec.inputs.iter().chain(project);
    let filter = |field: &Field| typed(field, field.description);
    let mut resource = json!({
        "description": format!(
            "{}\n\n{}\n\n## Import\n\n```sh\npulumi import {} NAME {}\n```",
            spec.description, example_usage(examples), spec.token(), spec.canonical_id("<projectId>", "<id>"),
        ),
        "inputProperties": properties(inputs(), input),
        "requiredInputs": names(spec.inputs.iter().filter(|field| field.left_out == LeftOut::Refused)),
        "properties": properties(inputs().chain(&spec.outputs), output),
        "required": names(inputs().chain(&spec.outputs).filter(|field| field.is_always_set())),
        "listInputs": {"type": "object", "properties": properties(spec.identity().chain(project), filter)},
    });
    // `language.agentcloud` is for tools that know the provider only as a plugin. Pulumi ignores it.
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

fn enum_token(field: &Field) -> String {
    format!("agentcloud:index:{}", field.name.to_upper_camel_case())
}

/// The type of a field that takes one of a closed set of values.
fn enumeration(field: &Field) -> Option<(String, Json)> {
    let Values::OneOf(choices) = field.values else { return None };
    let values: Json =
        choices.iter().map(|choice| json!({"name": choice.to_upper_camel_case(), "value": choice})).collect();
    Some((enum_token(field), json!({"type": "string", "description": field.description, "enum": values})))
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
        notes += " It is write-only, so no refresh or import can read it.";
    }
    notes += &match field.left_out {
        LeftOut::Default(default) => format!(" The default is `{default}`."),
        LeftOut::Generated => " If it is left out, it is made from the resource's logical name.".into(),
        LeftOut::PlatformDefault => " If it is left out, the platform's value stands.".into(),
        LeftOut::NeededToCreate => " It is needed to create, and may be left out after an import.".into(),
        LeftOut::Refused | LeftOut::Cleared => String::new(),
    };
    let mut property = typed(field, &format!("{}{}{notes}", field.description, reference_note(field)));
    if let Values::OneOf(_) = field.values {
        property["oneOf"] = json!([{"type": "string"}, {"$ref": format!("#/types/{}", enum_token(field))}]);
    }
    if field.replaces() {
        property["willReplaceOnChanges"] = true.into();
    }
    if field.target().is_some() {
        property["language"] = json!({"agentcloud": {"reference": true}});
    }
    property
}
