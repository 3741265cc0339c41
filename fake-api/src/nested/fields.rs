//! Where the dialect `nested` keeps an object's fields.

use serde_json::{Value, json};

use super::routes::REPLACED;
use crate::kinds::{Kind, WhenAbsent};
use crate::refusal::{Refusal, Result};
use crate::store::Object;

/// The collection, the assumed field, and the member and the name within it that hold the field.
const MOVED: &[(&str, &str, &str, &str)] = &[
    ("services", "cpu", "resources", "cpu"),
    ("services", "memory_mb", "resources", "memory"),
    ("service-deployments", "status", "state", "phase"),
    ("service-deployments", "failure_reason", "state", "reason"),
    ("service-deployments", "image_version_id", "image_version", "id"),
];

/// No reply has these. Most are the parent, which only the route names.
const LEFT_OUT: &[(&str, &str)] = &[
    ("jobs", "input_schema"),
    ("images", "latest_version_id"),
    ("rules", "role_id"),
    ("role-bindings", "role_id"),
    ("image-versions", "image_id"),
    ("service-deployments", "service_id"),
    ("job-runs", "job_id"),
    ("agent-runs", "agent_id"),
    ("agent-runs", "agent_configuration_id"),
    ("messages", "agent_id"),
];

/// A member that no map names, and that a `PUT` has to send back.
const REVISION: &str = "revision";

fn moved_in(collection: &str) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    MOVED.iter().filter(move |(own, ..)| *own == collection).map(|&(_, field, member, name)| (field, member, name))
}

pub fn is_moved(collection: &str, field: &str) -> bool {
    moved_in(collection).any(|(moved, ..)| moved == field)
}

/// An assumed object, as the dialect shows it.
pub fn shown(collection: &str, assumed: &Value) -> Value {
    let Some(mut fields) = assumed.as_object().cloned() else { return assumed.clone() };
    fields.retain(|field, _| !LEFT_OUT.contains(&(collection, field)));
    if collection == "service-deployments" && fields.get("status").is_some_and(|status| status == "healthy") {
        fields.insert("status".into(), "live".into());
    }
    for (field, member, name) in moved_in(collection) {
        if let Some(value) = fields.remove(field) {
            fields.entry(member).or_insert_with(|| json!({}))[name] = value;
        }
    }
    fields.extend(REPLACED.contains(&collection).then(|| (REVISION.into(), 1.into())));
    fields.into()
}

/// A request's body, in the assumed terms.
pub fn assumed(collection: &str, mut body: Object) -> Result<Object> {
    if let Some(field) = body.keys().find(|field| is_moved(collection, field)) {
        return Err(Refusal::invalid(format!("there is no field {field}")));
    }
    for (field, member, name) in moved_in(collection) {
        let value = body.get_mut(member).and_then(|within| within.as_object_mut()?.remove(name));
        body.extend(value.map(|value| (field.to_owned(), value)));
    }
    body.retain(|member, rest| *rest != json!({}) || moved_in(collection).all(|(_, own, _)| own != member));
    Ok(body)
}

/// The change that makes an object what the body of a `PUT` says. What cannot be changed is ignored.
pub fn replacement(kind: &Kind, mut body: Object) -> Result<Object> {
    if !body.contains_key(REVISION) {
        return Err(Refusal::invalid(format!("{REVISION} is required")));
    }
    let mut change = Object::new();
    for field in kind.fields.iter().filter(|field| field.mutable) {
        let value = match (body.remove(field.name), field.when_absent) {
            (Some(value), _) => value,
            (None, WhenAbsent::Refuse) => return Err(Refusal::invalid(format!("{} is required", field.name))),
            (None, WhenAbsent::Null) => Value::Null,
            (None, WhenAbsent::Text(text)) => text.into(),
            (None, WhenAbsent::Integer(number)) => number.into(),
        };
        change.insert(field.name.into(), value);
    }
    Ok(change)
}
