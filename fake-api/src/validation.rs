//! Judges request bodies against the table of kinds.

use axum::http::StatusCode;
use serde_json::Value;

use crate::kinds::{BASE_IMAGE_VERSION, Field, Kind, Shape, WhenAbsent};
use crate::refusal::{Refusal, Result};
use crate::store::{Object, Store, text};

/// The body of a create, with defaults filled in.
pub fn new_object(store: &Store, kind: &Kind, mut body: Object) -> Result<Object> {
    for (name, value) in &body {
        check_value(store, declared(kind, name)?, value)?;
    }
    for field in kind.fields {
        if !body.contains_key(field.name) {
            let default = match field.when_absent {
                WhenAbsent::Refuse => return Err(Refusal::invalid(format!("{} is required", field.name))),
                WhenAbsent::Null => Value::Null,
                WhenAbsent::Text(text) => text.into(),
                WhenAbsent::Integer(number) => number.into(),
            };
            body.insert(field.name.into(), default);
        }
    }
    check_pairs(kind, &body)?;
    Ok(body)
}

pub fn patch(store: &Store, kind: &Kind, body: &Object) -> Result<()> {
    body.iter().try_for_each(|(name, value)| match declared(kind, name)? {
        field if field.mutable => check_value(store, field, value),
        _ => Err(Refusal::invalid(format!("{name} cannot be changed"))),
    })
}

fn declared<'a>(kind: &'a Kind, name: &str) -> Result<&'a Field> {
    let field = kind.fields.iter().find(|field| field.name == name);
    field.ok_or_else(|| Refusal::invalid(format!("{} have no field {name}", kind.collection)))
}

fn check_value(store: &Store, field: &Field, value: &Value) -> Result<()> {
    let optional = matches!(field.when_absent, WhenAbsent::Null);
    if optional && value.is_null() {
        return Ok(());
    }
    let (fits, wanted) = match field.shape {
        Shape::Text if optional => (value.is_string(), "a string".to_owned()),
        Shape::Text | Shape::Reference(_) => {
            (value.as_str().is_some_and(|text| !text.is_empty()), "a string that is not empty".to_owned())
        }
        Shape::OneOf(choices) => {
            (value.as_str().is_some_and(|text| choices.contains(&text)), format!("one of {}", choices.join(", ")))
        }
        Shape::Integer(least, most) => (
            value.as_i64().is_some_and(|number| (least..=most).contains(&number)),
            format!("an integer from {least} to {most}"),
        ),
        Shape::PositiveNumber => (value.as_f64().is_some_and(|number| number > 0.0), "a number above 0".to_owned()),
        Shape::TextList => (
            value.as_array().is_some_and(|items| !items.is_empty() && items.iter().all(Value::is_string)),
            "a list of at least one string".to_owned(),
        ),
        Shape::Object => (value.is_object(), "an object".to_owned()),
    };
    match (field.shape, value.as_str()) {
        _ if !fits => Err(Refusal::invalid(format!("{} must be {wanted}", field.name))),
        (Shape::Reference(collection), Some(id)) => check_reference(store, field.name, collection, id),
        _ => Ok(()),
    }
}

fn check_reference(store: &Store, field: &str, collection: &str, id: &str) -> Result<()> {
    let usable = match collection {
        "permissions" => store.newest(collection, &[("name", id)]).is_some(),
        "image-versions" if id == BASE_IMAGE_VERSION => true,
        "image-versions" => store.get(collection, id).is_some_and(|version| {
            version.text("status") == "ready"
                && store.get("images", version.text("image_id")).is_none_or(|image| !image.lag.deleting)
        }),
        _ => store.get(collection, id).is_some_and(|found| !found.lag.deleting),
    };
    if usable {
        return Ok(());
    }
    let message = format!("{field} {id} is not among the project's usable {collection}");
    Err(Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid_reference", message))
}

fn check_pairs(kind: &Kind, body: &Object) -> Result<()> {
    let has = |field| !text(body, field).is_empty();
    match kind.collection {
        "rules" if has("resource_id") && !has("resource_type") => {
            Err(Refusal::invalid("resource_id needs resource_type"))
        }
        "role-bindings" if text(body, "subject_type") != "public" && !has("subject_id") => {
            Err(Refusal::invalid("subject_id is required"))
        }
        _ => Ok(()),
    }
}
