//! Validates requests and replies against `schema/openapi.yaml`.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use agentcloud_fake_api::Exchange;
use jsonschema::Validator;
use jsonschema::error::ValidationErrorKind;
use serde_json::json;

use crate::{Json, items, members, text};

static DOCUMENT: LazyLock<Json> =
    LazyLock::new(|| serde_norway::from_str(include_str!("../../schema/openapi.yaml")).expect("openapi.yaml is YAML"));
static VALIDATORS: LazyLock<Mutex<HashMap<String, Arc<Validator>>>> = LazyLock::new(Mutex::default);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difference {
    pub route: String,
    pub field: String,
    pub problem: String,
}

fn resolved(node: &Json) -> &Json {
    text(&node["$ref"]).strip_prefix('#').and_then(|pointer| DOCUMENT.pointer(pointer)).unwrap_or(node)
}

/// Pairs of field and problem. None quotes a value, which may be secret.
fn violations(schema: &Json, value: &Json) -> Vec<(String, String)> {
    let compile = || {
        let mut root = schema.clone();
        root["components"] = json!({"schemas": DOCUMENT["components"]["schemas"]});
        Arc::new(jsonschema::draft202012::new(&root).expect("openapi.yaml holds valid schemas"))
    };
    let validator = VALIDATORS.lock().unwrap().entry(schema.to_string()).or_insert_with(compile).clone();
    let describe = |error: jsonschema::ValidationError| {
        let path = error.instance_path().to_string();
        let parents: Vec<_> =
            path.split('/').filter(|part| !part.is_empty() && part.parse::<usize>().is_err()).collect();
        let below = |name: &str| [&parents[..], &[name]].concat().join(".");
        match error.kind() {
            ValidationErrorKind::Required { property } => vec![(below(text(property)), "is missing".into())],
            ValidationErrorKind::AdditionalProperties { unexpected } => {
                unexpected.iter().map(|name| (below(name), "is not described".into())).collect()
            }
            _ => vec![(parents.join("."), error.masked().to_string())],
        }
    };
    validator.iter_errors(value).flat_map(describe).collect()
}

fn body_violations(side: &str, described: &Json, body: Option<&Json>) -> Vec<(String, String)> {
    let found = match (&described["content"]["application/json"]["schema"], body) {
        (Json::Null, None) => vec![],
        (Json::Null, Some(_)) => vec![(String::new(), "has a body, where none is described".into())],
        (_, None) => vec![(String::new(), "has no JSON body".into())],
        (schema, Some(body)) => violations(schema, body),
    };
    found.into_iter().map(|(field, problem)| (format!("{side} {field}").trim().to_owned(), problem)).collect()
}

fn query_violations(operation: &Json, query: &str) -> Vec<(String, String)> {
    let mut schema = json!({"type": "object", "additionalProperties": false, "properties": {}});
    let parameters: Vec<_> = items(&operation["parameters"]).iter().map(resolved).collect();
    schema["required"] =
        parameters.iter().filter(|found| found["required"] == true).map(|found| found["name"].clone()).collect();
    for parameter in parameters {
        schema["properties"][text(&parameter["name"])] = parameter["schema"].clone();
    }
    let typed = |(name, value): (&str, &str)| match value.parse::<i64>() {
        Ok(number) if schema["properties"][name]["type"] == "integer" => (name.to_owned(), Json::from(number)),
        _ => (name.to_owned(), value.into()),
    };
    let given: Json = query
        .split('&')
        .filter(|pair| !pair.is_empty())
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
        .map(typed)
        .collect();
    violations(&schema, &given).into_iter().map(|(field, problem)| (format!("query {field}"), problem)).collect()
}

pub fn differences(exchange: &Exchange) -> Vec<Difference> {
    // Some scenarios misspell the path's prefix on purpose. The rest of the path still has to be valid.
    let path = &exchange.path[exchange.path.find("/v1/").unwrap_or(0)..];
    let matches = |template: &str| {
        template.split('/').count() == path.split('/').count()
            && template
                .split('/')
                .zip(path.split('/'))
                .all(|(wanted, part)| wanted == part || (wanted.starts_with('{') && !part.is_empty()))
    };
    let method = exchange.method.to_lowercase();
    let described = members(&DOCUMENT["paths"]).find(|(template, item)| matches(template) && item[&method].is_object());
    let Some((template, operation)) = described.map(|(template, item)| (template, &item[&method])) else {
        return vec![Difference {
            route: format!("{} {path}", exchange.method),
            field: "route".into(),
            problem: "is not described".into(),
        }];
    };

    let mut found = query_violations(operation, &exchange.query);
    found.extend(body_violations("request", &operation["requestBody"], exchange.body.as_ref()));
    if let Some(status) = exchange.status.filter(|_| !exchange.injected) {
        match resolved(&operation["responses"][if status < 400 { status.to_string() } else { "default".into() }]) {
            Json::Null => found.push((format!("status {status}"), "is not described".into())),
            response => found.extend(body_violations("reply", response, exchange.reply.as_ref())),
        }
    }
    let route = format!("{} {template}", exchange.method);
    found.into_iter().map(|(field, problem)| Difference { route: route.clone(), field, problem }).collect()
}
