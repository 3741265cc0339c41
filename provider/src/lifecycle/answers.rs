//! The platform may answer a write with another value than it was sent.
//!
//! State keeps ours as the input and the platform's as the output, and while neither moves, that is no change.

use crate::model::{Field, Operation, Properties, Value};

const LONGEST_SHOWN: usize = 60;
/// Half of a quarter, the coarsest fraction that a platform is taken to round to.
const ROUNDING: f64 = 0.125;

fn values(field: &Field, sides: [&Properties; 2]) -> [Value; 2] {
    sides.map(|properties| field.bare_value(properties).unwrap_or(Value::Null))
}

/// Whether the platform's value of this field is at most a spelling of the program's, as far as reads can show.
pub fn agree(field: &Field, program: &Properties, platform: &Properties) -> bool {
    let [sent, answered] = values(field, [program, platform]);
    !field.is_readable() || (sent == Value::Null && field.stands_when_left_out()) || is_spelling(&sent, &answered)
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

pub fn warn_unless_respelled(field: &Field, operation: &Operation, program: &Properties, platform: &Properties) {
    if agree(field, program, platform) {
        return;
    }
    let [sent, answered] = values(field, [program, platform]);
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
