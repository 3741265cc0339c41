//! How a platform with certain quirks rewrites the values in a request before it stores them.

use serde_json::Value;

use crate::store::{Object, text};

const PATHS: [&str; 4] = ["dockerfile_path", "context_path", "working_dir", "healthcheck_path"];
const MODEL_ALIASES: [&str; 2] = ["sonnet", "opus"];

/// Rewrites paths, completes schemas, resolves a model's alias, and pins an image reference to a digest.
pub fn tidy(body: &mut Object) {
    for (name, value) in body {
        match (name.as_str(), &mut *value) {
            ("dockerfile_path", Value::String(path)) if !path.starts_with(['.', '/']) => path.insert_str(0, "./"),
            (name, Value::String(path)) if PATHS.contains(&name) && path == "." => *value = Value::Null,
            (name, Value::String(path)) if PATHS.contains(&name) && path.len() > 1 => {
                *path = path.trim_start_matches("./").trim_end_matches('/').to_owned();
            }
            ("model", Value::String(model)) if MODEL_ALIASES.contains(&model.as_str()) => *model += "-20260101",
            ("registry_ref", Value::String(reference)) if !reference.contains('@') => {
                let registry = if reference.contains('/') { "" } else { "registry.test/library/" };
                *reference = format!("{registry}{reference}@sha256:{:016x}", fastrand::u64(..));
            }
            ("input_schema", Value::Object(schema)) => tidy_schema(schema),
            _ => {}
        }
    }
}

fn tidy_schema(schema: &mut Object) {
    schema.retain(|_, value| !value.is_null());
    schema.entry("title").or_insert("Input".into());
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.sort_by_key(Value::to_string);
    }
}

/// Stores a user's ID in place of an e-mail address.
pub fn resolve_address(body: &mut Object) {
    if let Some((user, _)) = text(body, "subject_id").split_once('@') {
        body.insert("subject_id".into(), format!("usr_{}", user.to_lowercase()).into());
    }
}

/// Gives a rule that has no `resource_type` the one that its permission is about.
pub fn derive_resource_type(body: &mut Object) {
    if let Some((resource_type, _)) = text(body, "permission").split_once('.') {
        let resource_type = Value::from(resource_type);
        body.entry("resource_type").or_insert(resource_type);
    }
}
