//! The platform may answer a write with another value than it was sent.
//!
//! State keeps ours as the input and the platform's as the output, and while neither moves, that is no change.

use crate::model::{Field, Operation, Properties, Value};

const LONGEST_SHOWN: usize = 60;
/// Half of a quarter, the coarsest fraction that a platform is taken to round to.
const ROUNDING: f64 = 0.125;

/// Warns if the platform's value of this field is more than a spelling of the program's.
pub fn warn_unless_respelled(field: &Field, operation: &Operation, program: &Properties, platform: &Properties) {
    let [sent, answered] = [program, platform].map(|properties| field.bare_value(properties).unwrap_or(Value::Null));
    if !field.is_readable() || (sent == Value::Null && field.stands_when_left_out()) || is_spelling(&sent, &answered) {
        return;
    }
    let is_secret = [program, platform].iter().any(|side| side.get(&field.name).is_some_and(Value::has_secret));
    let shown = |value: &Value| match value.to_json().filter(|_| !is_secret).map(|json| json.to_string()) {
        _ if *value == Value::Null => "no value".to_owned(),
        Some(text) if text.len() <= LONGEST_SHOWN => text,
        _ => "a value that is not shown here".to_owned(),
    };
    let (name, sent, answered) = (&field.name, shown(&sent), shown(&answered));
    operation.warn(format!("the platform did not take {name} as it is: it was sent {sent}, and holds {answered}"));
}

fn is_spelling(sent: &Value, answered: &Value) -> bool {
    let words = |text: &str| text.split_whitespace().map(str::to_lowercase).collect::<Vec<_>>();
    match (sent, answered) {
        (Value::Text(sent), Value::Text(answered)) => words(sent) == words(answered),
        (Value::Number(sent), Value::Number(answered)) if sent.fract() != 0.0 => (sent - answered).abs() <= ROUNDING,
        (Value::List(sent), Value::List(answered)) if sent.len() == answered.len() => {
            sent.iter().zip(answered).all(|(sent, answered)| is_spelling(sent, answered))
        }
        (Value::Null, other) | (other, Value::Null) => match other {
            Value::Text(text) => text.trim().is_empty(),
            Value::Object(members) => members.is_empty(),
            other => *other == Value::Null,
        },
        _ => sent == answered,
    }
}
