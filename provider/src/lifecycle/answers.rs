//! Compares the program's values with the platform's, which may normalise a value or substitute its own.
//!
//! State keeps our value as the input and the platform's as the output. While neither changes, there is no diff.

use crate::model::{Field, Operation, Properties, Value};

const LONGEST_SHOWN: usize = 60;
/// The tolerance for fractions: a platform is assumed to round to the nearest quarter at worst.
const ROUNDING: f64 = 0.125;

pub fn value_of(field: &Field, properties: &Properties) -> Value {
    field.bare_value(properties).unwrap_or(Value::Null)
}

/// Whether this is an empty or zero value, which some APIs omit from replies.
pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Text(text) => text.trim().is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        other => [Value::Null, Value::Bool(false), Value::Number(0.0)].contains(other),
    }
}

/// Whether the platform's value of this field equals the program's, up to normalisation and as far as reads can show.
pub fn agree(field: &Field, program: &Properties, platform: &Properties) -> bool {
    let (sent, answered) = (value_of(field, program), value_of(field, platform));
    match (sent.text(), answered.text()) {
        _ if !field.is_readable() || (sent == Value::Null && field.stands_when_left_out()) => true,
        (Some(sent), Some(answered)) if field.target().is_some() => sent == answered,
        (Some(sent), Some(answered)) if field.is_unreliable_in_replies && is_qualified_form(answered, sent) => true,
        _ => is_spelling(&sent, &answered),
    }
}

/// Whether `answered` is the full form of the image reference `sent`. A registry turns `shop:1` into
/// `registry.test/library/shop:1`, and may add the default tag and a digest.
fn is_qualified_form(answered: &str, sent: &str) -> bool {
    let answered = if sent.contains('@') { answered } else { answered.split('@').next().unwrap_or_default() };
    let names = [Some(answered), answered.strip_suffix(":latest")];
    names.into_iter().flatten().any(|name| name == sent || name.ends_with(&format!("/{sent}")))
}

fn is_spelling(sent: &Value, answered: &Value) -> bool {
    let words = |text: &str| text.split_whitespace().map(str::to_lowercase).collect::<Vec<_>>();
    match (sent, answered) {
        (Value::Text(sent), Value::Text(answered)) => words(sent) == words(answered),
        (Value::Number(sent), Value::Number(answered)) if sent.fract() != 0.0 => (sent - answered).abs() <= ROUNDING,
        (Value::List(sent), Value::List(answered)) if sent.len() == answered.len() => {
            sent.iter().zip(answered).all(|(sent, answered)| is_spelling(sent, answered))
        }
        (Value::Null, other) | (other, Value::Null) => is_blank(other),
        _ => sent == answered,
    }
}

/// Describes a mismatch for a message, such as `it was sent 512, and holds 64`.
pub fn contrast(field: &Field, program: &Properties, platform: &Properties) -> String {
    let is_secret = [program, platform].iter().any(|side| side.get(&field.name).is_some_and(Value::has_secret));
    let shown = |value: Value| match value.to_json().filter(|_| !is_secret).map(|json| json.to_string()) {
        _ if value == Value::Null => "no value".to_owned(),
        Some(text) if text.len() <= LONGEST_SHOWN => text,
        _ => "a value that is not shown here".to_owned(),
    };
    format!("it was sent {}, and holds {}", shown(value_of(field, program)), shown(value_of(field, platform)))
}

/// Warns if the platform's value is more than a normalised form of ours. A default for an omitted input is fine.
pub fn warn_unless_respelled(field: &Field, operation: &Operation, program: &Properties, platform: &Properties) {
    if !is_blank(&value_of(field, program)) && !agree(field, program, platform) {
        let contrast = contrast(field, program, platform);
        operation.warn(format!("the platform did not take {} as it is: {contrast}", field.name));
    }
}

/// Pulumi holds every number as a double, so a very large one may not be what the program or the platform had.
pub fn warn_of_rounding(field: &Field, operation: &Operation, properties: &Properties) {
    let is_inexact = |part: &Value| matches!(part, Value::Number(number) if number.abs() >= Value::MAX_EXACT_INTEGER);
    if field.is_readable() && properties.get(&field.name).is_some_and(|value| value.any(&is_inexact)) {
        operation.warn(format!(
            "{} has a number too large for Pulumi to hold exactly, so a write of it may change that number's last digits",
            field.name
        ));
    }
}
