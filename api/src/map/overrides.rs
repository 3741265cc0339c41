//! Reads a user's entries, and names the line of one that is wrong.

use std::ops::Range;

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::route::check_template;
use crate::{Error, Result};

/// What is wrong, and where in the text.
type Problem = (Range<usize>, String);

/// `allowed` has every key that may be set, each with a value of the right type.
pub fn apply(text: &str, allowed: &Value, entries: &mut Value) -> Result<()> {
    let table = DeTable::parse(text).map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()));
    table.and_then(|table| apply_table(table.get_ref(), &[], allowed, entries)).map_err(|(span, problem)| {
        let line = text.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1;
        Error::invalid(format!("line {line}: {problem}")).hint("schema/api-map.toml shows every entry")
    })
}

fn apply_table(
    table: &DeTable,
    parents: &[&str],
    allowed: &Value,
    entries: &mut Value,
) -> std::result::Result<(), Problem> {
    for (key, given) in table {
        let name: &str = key.get_ref();
        let path = [parents, &[name]].concat();
        let wrong = |problem: String| (key.span(), format!("{} {problem}", path.join(".")));
        let Some(built_in) = allowed.get(name) else {
            let known: Vec<_> = allowed.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect();
            return Err(wrong(format!("is not a known key; those are {}", known.join(", "))));
        };
        match given.get_ref() {
            DeValue::Table(table) if built_in.is_object() => apply_table(table, &path, built_in, &mut entries[name])?,
            given => entries[name] = entry(&path, given, built_in).map_err(wrong)?,
        }
    }
    Ok(())
}

fn entry(path: &[&str], given: &DeValue, built_in: &Value) -> std::result::Result<Value, String> {
    let must_be = |what: &str| format!("must be {what}");
    match built_in {
        Value::String(built_in) => {
            let text = given.as_str().ok_or_else(|| must_be("a string"))?;
            check_text(path, text, built_in).map(|()| text.into())
        }
        Value::Number(_) => given
            .as_integer()
            .and_then(|number| u16::from_str_radix(number.as_str(), number.radix()).ok())
            .filter(|number| *number > 0)
            .map(Value::from)
            .ok_or_else(|| must_be("a whole number from 1 to 65535")),
        Value::Array(_) => given
            .as_array()
            .and_then(|words| {
                words.iter().map(|word| word.get_ref().as_str().filter(|word| !word.is_empty())).collect()
            })
            .ok_or_else(|| must_be("a list of words")),
        _ => Err(must_be("a table")),
    }
}

fn check_text(path: &[&str], text: &str, built_in: &str) -> std::result::Result<(), String> {
    match path {
        [.., "replies", _] if text.is_empty() || text.starts_with('/') => Ok(()),
        [.., "replies", _] => Err("must be a JSON pointer, such as \"/data\", or \"\" for the whole reply".into()),
        [_, _, "route"] => check_template(text, built_in),
        [.., "filters", _] | ["paging", "offset"] => Ok(()),
        _ if text.is_empty() => Err("must not be empty".into()),
        _ => Ok(()),
    }
}
