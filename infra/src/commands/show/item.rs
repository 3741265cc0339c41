//! What `show` lists, in the form that its JSON result has.

use agentcloud_api::{Object, Secrets, id_of, text_of};
use heck::ToLowerCamelCase;
use serde_json::Value;

/// Fields that a running program may have written, and that may therefore contain a secret.
const FREE_TEXT: [&str; 3] = ["content", "failureReason", "message"];

/// An object's fields, named as in the provider's functions. A missing field is empty, as it is there.
pub fn item(object: &Object, name_of_id: &str, fields: &[&str]) -> Value {
    let fields =
        fields.iter().chain(&["created_at"]).map(|field| (field.to_lower_camel_case(), text_of(object, field)));
    fields.chain([(name_of_id.to_owned(), id_of(object))]).collect()
}

pub fn has_free_text(item: &Value) -> bool {
    FREE_TEXT.iter().any(|member| item[member].as_str().is_some_and(|text| !text.is_empty()))
}

pub fn mask(item: &mut Value, secrets: &Secrets) {
    for member in FREE_TEXT {
        if let Some(Value::String(text)) = item.get_mut(member) {
            *text = secrets.scrub(text);
        }
    }
}
