//! The platform's own spelling of the values that it is given.

use serde_json::Value;

use crate::kinds::{Kind, Shape, WhenAbsent};
use crate::settings::Settings;
use crate::store::Object;

/// Changes a request's body into what is stored. A value of the wrong shape is left for validation to refuse.
pub fn apply(settings: &Settings, kind: &Kind, body: &mut Object) {
    // Names, keys and IDs cannot be changed, or are references.
    for field in kind.fields.iter().filter(|field| settings.respell && field.mutable && !field.write_only) {
        let Some(value) = body.get_mut(field.name) else { continue };
        match (field.shape, value.as_str().map(str::trim), value.as_f64()) {
            (Shape::Text, Some(""), _) if matches!(field.when_absent, WhenAbsent::Null) => *value = Value::Null,
            (Shape::Text, Some(trimmed), _) => *value = trimmed.into(),
            (Shape::PositiveNumber, _, Some(number)) if number > 0.0 => {
                let rounded = (number * 4.0).round().max(1.0) / 4.0;
                if rounded != number {
                    *value = rounded.into();
                }
            }
            _ => {}
        }
    }
    if let (Some(most), Some(memory)) = (settings.max_memory_mb, body.get_mut("memory_mb"))
        && memory.as_u64().is_some_and(|asked| asked > most.get().into())
    {
        *memory = most.get().into();
    }
}

/// Spells a reply's whole numbers as `80.0`. What is nested is the user's own, and stays.
pub fn whole_numbers(settings: &Settings, reply: &mut Object) {
    for value in reply.values_mut().filter(|_| settings.respell) {
        if let Some(number) = value.as_f64() {
            *value = number.into();
        }
    }
}
