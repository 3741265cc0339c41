//! Says where the platform's value differs from the program's.

use crate::model::{Equality, Value};

/// How many characters of a long value are shown, and how many of those come before the first difference.
const SHOWN: usize = 60;
const LEAD_IN: usize = 20;

/// Such as `it was sent 512, and holds 64`, or `at /required/0, it was sent "days", and holds "hours"`.
pub fn describe(equality: Equality, sent: &Value, held: &Value) -> String {
    describe_below(String::new(), equality, sent, held)
}

fn describe_below(mut place: String, equality: Equality, sent: &Value, held: &Value) -> String {
    if let Some((step, sent, held)) = first_differing_part(equality, sent, held) {
        return describe_below(format!("{place}/{step}"), equality, sent, held);
    }
    let mut skipped = 0;
    if let (Value::Text(sent), Value::Text(held)) = (sent, held)
        && sent.chars().count().max(held.chars().count()) > SHOWN
    {
        let common = sent.chars().zip(held.chars()).take_while(|(sent, held)| sent == held).count();
        place = format!("{place} character {}", common + 1).trim_start().to_owned();
        skipped = common.saturating_sub(LEAD_IN);
    }
    let place = if place.is_empty() { place } else { format!("at {place}, ") };
    format!("{place}it was sent {}, and holds {}", shown(sent, skipped), shown(held, skipped))
}

fn first_differing_part<'a>(
    equality: Equality,
    sent: &'a Value,
    held: &'a Value,
) -> Option<(String, &'a Value, &'a Value)> {
    match (sent, held) {
        (Value::Object(sent), Value::Object(held)) => sent.iter().find_map(|(key, sent)| {
            let held = held.get(key).unwrap_or(&Value::Null);
            // Each member is compared inside an object, since its key can decide how.
            let alone = |value: &Value| Value::Object([(key.clone(), value.clone())].into());
            (!equality.holds(&alone(sent), &alone(held))).then(|| (key.clone(), sent, held))
        }),
        (Value::List(sent), Value::List(held)) => (0..sent.len().max(held.len())).find_map(|index| {
            let [sent, held] = [sent, held].map(|items| items.get(index).unwrap_or(&Value::Null));
            (!equality.holds(sent, held)).then(|| (index.to_string(), sent, held))
        }),
        _ => None,
    }
}

fn shown(value: &Value, skipped: usize) -> String {
    match value {
        Value::Null => "no value".to_owned(),
        Value::Text(text) => serde_json::Value::from(excerpt(text, skipped)).to_string(),
        other => excerpt(&other.to_json().unwrap_or_default().to_string(), 0),
    }
}

fn excerpt(text: &str, skipped: usize) -> String {
    let mut rest = text.chars().skip(skipped);
    let part: String = rest.by_ref().take(SHOWN).collect();
    format!("{}{part}{}", if skipped > 0 { "…" } else { "" }, if rest.next().is_some() { "…" } else { "" })
}
