//! Creating, changing and deleting objects, and what follows from each.

use serde_json::{Value, json};

use crate::activity;
use crate::kinds::Kind;
use crate::refusal::{Refusal, Result};
use crate::store::{Object, Store, new_id, object, text};
use crate::validation;

pub fn find<'a>(store: &'a Store, kind: &Kind, id: &str) -> Result<&'a Object> {
    store.get(kind.collection, id).ok_or_else(|| missing(kind, id))
}

pub fn missing(kind: &Kind, id: &str) -> Refusal {
    Refusal::not_found(format!("{id} is not among the project's {}", kind.collection))
}

fn exists(object: &&Object) -> bool {
    text(object, "status") != "deleted"
}

pub fn create(store: &mut Store, kind: &'static Kind, body: Object) -> Result<Object> {
    let mut fields = validation::new_object(store, kind, body)?;
    let is_twin = |other: &&Object| kind.unique.iter().all(|field| other.get(*field) == fields.get(*field));
    let namesakes = store.candidates(kind.collection, fields.get("name").and_then(Value::as_str), u64::MAX);
    if let Some(twin) = namesakes.map(|(_, other)| other).filter(is_twin).find(exists) {
        let code = if kind.unique == ["name"] { "name_taken" } else { "already_exists" };
        return Err(Refusal::conflict(code, format!("{} has this {}", text(twin, "id"), kind.unique.join(", "))));
    }
    let id = if kind.collection == "secrets" { text(&fields, "key").to_owned() } else { new_id(kind.id_prefix) };
    if kind.collection == "services" {
        fields.insert("service_url".into(), format!("https://{}.agentcloud.test", id.replace('_', "-")).into());
    }
    fields.insert("id".into(), id.as_str().into());
    let created = store.insert(kind, fields);
    if kind.collection == "images" {
        build_version(store, &id);
    }
    activity::record_creation(store, kind, &id);
    Ok(created)
}

pub fn update(store: &mut Store, kind: &'static Kind, id: &str, body: Object) -> Result<Object> {
    let before = find(store, kind, id)?.clone();
    validation::patch(store, kind, &body)?;
    let after = overwrite(store, kind, id, body)?;
    if kind.collection == "images" && after != before {
        build_version(store, id);
    }
    Ok(after)
}

/// Sets fields with no validation, as only the platform itself could.
pub fn overwrite(store: &mut Store, kind: &Kind, id: &str, fields: Object) -> Result<Object> {
    store.overwrite(kind.collection, id, fields).cloned().ok_or_else(|| missing(kind, id))
}

pub fn delete(store: &mut Store, kind: &Kind, id: &str) -> Result<()> {
    find(store, kind, id)?;
    if let Some(user) = user_of_image(store, id).filter(|_| kind.collection == "images") {
        return Err(Refusal::conflict("image_in_use", format!("{user} uses a version of {id}")));
    }
    remove(store, kind, id);
    Ok(())
}

/// Removes an object and whatever belongs to it, in use or not.
pub fn remove(store: &mut Store, kind: &Kind, id: &str) {
    store.remove_where(kind.collection, "id", id);
    let children: &[(&str, &str)] = match kind.collection {
        "roles" => &[("rules", "role_id"), ("role-bindings", "role_id")],
        "images" => &[("image-versions", "image_id")],
        "services" => &[("service-deployments", "service_id")],
        _ => &[],
    };
    for (collection, field) in children {
        store.remove_where(collection, field, id);
    }
    for connection in store.all_mut("slack-connections").filter(|slack| text(slack, "agent_configuration_id") == id) {
        connection.insert("agent_configuration_id".into(), Value::Null);
    }
    activity::forget(store, id);
}

fn build_version(store: &mut Store, image_id: &str) {
    store.insert(Kind::of("image-versions"), object(json!({"image_id": image_id, "status": "ready"})));
}

pub fn latest_version(store: &Store, image_id: &str) -> Value {
    let mut versions = store.all("image-versions");
    let ready = versions.find(|version| text(version, "image_id") == image_id && text(version, "status") == "ready");
    ready.map_or(Value::Null, |version| text(version, "id").into())
}

fn user_of_image<'a>(store: &'a Store, image_id: &str) -> Option<&'a str> {
    let versions = store.all("image-versions").filter(|version| text(version, "image_id") == image_id);
    let versions: Vec<&str> = versions.map(|version| text(version, "id")).collect();
    ["machines", "agent-configurations", "jobs", "service-deployments"]
        .into_iter()
        .flat_map(|collection| store.all(collection))
        .filter(|user| !matches!(text(user, "status"), "deleted" | "failed" | "superseded"))
        .find(|user| versions.contains(&text(user, "image_version_id")))
        .map(|user| text(user, "id"))
}
