//! How features state what they expect: text with `*`, and partial JSON.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::{Json, members};

const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";
const SECRET: &str = "1b47061264138c4ac30d75fd1eb44270";
pub const UNKNOWN: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

pub fn secret(value: Json) -> Json {
    json!({SIGNATURE: SECRET, "value": value})
}

pub fn is_secret(value: &Json) -> bool {
    value[SIGNATURE] == SECRET
}

/// Copies a value, and replaces each part for which `change` returns something.
pub fn rewrite(value: &Json, change: &mut dyn FnMut(&Json) -> Option<Json>) -> Json {
    change(value).unwrap_or_else(|| match value {
        Json::Array(items) => items.iter().map(|item| rewrite(item, change)).collect(),
        Json::Object(object) => object.iter().map(|(key, item)| (key, rewrite(item, change))).collect(),
        leaf => leaf.clone(),
    })
}

pub fn revealed(value: &Json) -> Json {
    rewrite(value, &mut |part| is_secret(part).then(|| revealed(&part["value"])))
}

pub fn concealed(value: &Json) -> Json {
    rewrite(value, &mut |part| is_secret(part).then(|| "(secret)".into()))
}

/// `*` stands for any text.
pub fn glob(pattern: &str, text: &str) -> bool {
    let Some((first, later)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = later.rsplit_once('*').unwrap_or(("", later));
    let between = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between.and_then(|rest| middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

/// Objects may have more members, and null means absent. A secret fits only `(secret)` or `{fn::secret: …}`.
pub fn fits(expected: &Json, actual: &Json) -> bool {
    match (expected, actual) {
        (Json::String(word), _) if word == "(secret)" => is_secret(actual),
        (Json::String(word), _) if word == "(unknown)" => actual == UNKNOWN,
        (Json::Object(object), _) if object.contains_key("fn::secret") => {
            is_secret(actual) && fits(&object["fn::secret"], &actual["value"])
        }
        (Json::String(pattern), Json::String(text)) => text != UNKNOWN && glob(pattern, text),
        (Json::Number(expected), Json::Number(actual)) => expected.as_f64() == actual.as_f64(),
        (Json::Array(expected), Json::Array(actual)) => {
            expected.len() == actual.len()
                && expected.iter().zip(actual).all(|(expected, actual)| fits(expected, actual))
        }
        (Json::Object(_), Json::Object(_)) => members(expected).all(|(key, expected)| fits(expected, &actual[key])),
        _ => expected == actual,
    }
}

pub fn expect(expected: &Json, actual: &Json) -> Result<()> {
    ensure!(fits(expected, actual), "expected {expected}\n but found {actual}");
    Ok(())
}
