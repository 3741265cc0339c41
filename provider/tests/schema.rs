use std::path::{Path, PathBuf};

use agentcloud_provider::plugin::schema;
use serde_json::{Value, json};

fn repository() -> PathBuf {
    Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("..")
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

#[test]
fn the_checked_in_schema_is_current() {
    let checked_in = std::fs::read_to_string(repository().join("schema/schema.json")).unwrap();
    assert!(checked_in == format!("{:#}\n", schema()), "schema/schema.json is stale: run `cargo generate`");
}

#[test]
fn every_property_is_described() {
    fn count(node: &Value) -> usize {
        let own = ["properties", "inputProperties", "variables"].iter().flat_map(|section| members(&node[section]));
        let described =
            own.inspect(|(name, property)| assert!(property["description"].as_str().unwrap().ends_with('.'), "{name}"));
        described.count() + members(node).map(|(_, child)| count(child)).sum::<usize>()
    }
    assert!(count(&schema()) > 200);
}

/// What a program written against `released` could trip over in `current`.
fn breaks(path: &str, released: &Value, current: &Value) -> Vec<String> {
    let lacking = |all: &Value, some: &Value, problem: &str| -> Vec<String> {
        let is_in_some = |name: &&Value| some.as_array().is_some_and(|names| names.contains(name));
        all.as_array()
            .into_iter()
            .flatten()
            .filter(|name| !is_in_some(name))
            .map(|name| format!("{path}: {name} {problem}"))
            .collect()
    };
    match released {
        _ if path.ends_with("/requiredInputs") || path.ends_with("/inputs/required") => {
            lacking(current, released, "became required")
        }
        Value::Array(_) if path.ends_with("/required") => lacking(released, current, "may now be absent"),
        Value::String(_) if path.ends_with("/description") => vec![],
        _ if path == "/keywords" => vec![],
        _ if current.is_null() => vec![format!("{path} is gone")],
        Value::Object(_) => {
            members(released).flat_map(|(key, value)| breaks(&format!("{path}/{key}"), value, &current[key])).collect()
        }
        _ if released != current => vec![format!("{path} changed")],
        _ => vec![],
    }
}

#[test]
fn nothing_released_is_dropped_retyped_or_made_required() {
    let releases: Vec<_> = std::fs::read_dir(repository().join("harness/fixtures/releases")).unwrap().collect();
    assert!(!releases.is_empty());
    for release in releases {
        let released =
            serde_json::from_slice(&std::fs::read(release.unwrap().path().join("schema.json")).unwrap()).unwrap();
        assert_eq!(breaks("", &released, &schema()), [""; 0]);
    }
}

#[test]
fn each_kind_of_break_is_noticed() {
    for (pointer, value, problem) in [
        ("/resources/agentcloud:index:Job", json!(null), "is gone"),
        ("/resources/agentcloud:index:ProjectRole/inputProperties/description", json!(null), "is gone"),
        ("/resources/agentcloud:index:Service/properties/port/type", json!("string"), "changed"),
        ("/resources/agentcloud:index:Database/requiredInputs", json!(["name"]), "became required"),
        ("/resources/agentcloud:index:Secret/required", json!(["key"]), "may now be absent"),
        ("/functions/agentcloud:index:messages/inputs/required", json!(["runId"]), "became required"),
        ("/config/variables/environment", json!(null), "is gone"),
    ] {
        let mut current = schema();
        *current.pointer_mut(pointer).unwrap() = value;
        let found = breaks("", &schema(), &current);
        assert!(found.len() == 1 && found[0].ends_with(problem), "{pointer}: {found:?}");
    }
}
