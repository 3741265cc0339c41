//! Declarations in YAML.

use anyhow::{Context, Result};
use serde_json::Value;

use super::declarations::{Declaration, Expression};
use super::literals::{escaped, in_any_member, multi_line};
use crate::running::yaml_document;

/// Words that some YAML parsers read as a boolean or null.
const NOT_TEXT: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];

/// YAML takes a key of more than 1,024 characters only after a question mark.
const LONGEST_PLAIN_KEY: usize = 1000;

pub fn cannot_express(value: &Value) -> Option<String> {
    in_any_member(value, &|key, value| match value {
        _ if key.to_lowercase().starts_with("fn::") => Some(format!("YAML takes the key {key} for a function")),
        Value::Null => Some(format!("YAML drops the null at {key}")),
        Value::Array(items) if items.contains(&Value::Null) => Some(format!("YAML drops the null in {key}")),
        _ => None,
    })
}

pub fn declare(declared: &Declaration) -> Vec<String> {
    let mut lines = vec![
        format!("{}:", declared.name),
        format!("  type: agentcloud:{}", declared.type_name),
        "  properties:".into(),
    ];
    for (input, expression) in &declared.inputs {
        match expression {
            Expression::Literal(value) => {
                lines.extend(entry(input, value, "    ").iter().map(|line| line.replace('$', "$$")))
            }
            Expression::Reference { resource, output, .. } => {
                lines.push(format!("    {input}: ${{{resource}.{output}}}"))
            }
        }
    }
    let option = declared.option("protect: true", "dependsOn: ", |name| format!("\"${{{name}}}\""));
    lines.extend(option.into_iter().flat_map(|option| ["  options:".into(), format!("    {option}")]));
    lines
}

fn inline(value: &Value) -> String {
    let is_word = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
            && !NOT_TEXT.contains(&text.to_lowercase().as_str())
    };
    match value {
        Value::String(text) if is_word(text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(object) => {
            let member = |(key, value): (&String, _)| {
                let key = inline(&key.as_str().into());
                format!("{}{key}: {}", if is_long(&key) { "? " } else { "" }, inline(value))
            };
            format!("{{{}}}", object.iter().map(member).collect::<Vec<_>>().join(", "))
        }
        other => escaped(other),
    }
}

/// Allows for the later escaping, which doubles each `$`.
fn is_long(key: &str) -> bool {
    key.len() + key.matches('$').count() > LONGEST_PLAIN_KEY
}

fn entry(key: &str, value: &Value, indent: &str) -> Vec<String> {
    let key = inline(&key.into());
    if is_long(&key) {
        return vec![format!("{indent}? {key}"), format!("{indent}: {}", inline(value))];
    }
    let start = format!("{indent}{key}:");
    let inner = format!("{indent}  ");
    // A block takes its indentation from its first line, and keeps one newline at most.
    let block = multi_line(value).filter(|text| !text.starts_with(char::is_whitespace) && !text.ends_with("\n\n"));
    match (block, value) {
        (Some(text), _) => {
            let lines = text.lines().map(|line| if line.is_empty() { String::new() } else { format!("{inner}{line}") });
            [format!("{start} {}", if text.ends_with('\n') { "|" } else { "|-" })].into_iter().chain(lines).collect()
        }
        (None, Value::Object(object)) if !object.is_empty() => {
            [start].into_iter().chain(object.iter().flat_map(|(key, value)| entry(key, value, &inner))).collect()
        }
        (None, _) => vec![format!("{start} {}", inline(value))],
    }
}

pub fn line_end(source: &str) -> &'static str {
    if source.contains("\r\n") { "\r\n" } else { "\n" }
}

/// The program's `resources`, and the rest of it.
fn parts_of(source: &str) -> Option<(serde_norway::Mapping, serde_norway::Mapping)> {
    let mut rest = yaml_document::parse(source).ok()?.as_mapping()?.clone();
    let resources = rest.remove("resources").filter(|resources| !resources.is_null());
    Some((resources.map_or(Some(Default::default()), |resources| resources.as_mapping().cloned())?, rest))
}

/// Adds the declarations that the program does not have yet.
pub fn add(source: &str, declarations: &[Declaration]) -> Result<String> {
    let present = parts_of(source).unwrap_or_default().0;
    let missing = declarations.iter().filter(|declared| !present.contains_key(declared.name));
    insert_resources(source, &missing.flat_map(declare).collect::<Vec<_>>())
}

/// Edits the text, since parsing and printing would lose the user's comments.
pub fn insert_resources(source: &str, added: &[String]) -> Result<String> {
    let lines: Vec<&str> = source.lines().collect();
    let last_key = lines.iter().rposition(|line| line.starts_with(char::is_alphabetic)).unwrap_or(0);
    let before = parts_of(source);
    let keeps_the_rest = |edited: &String| {
        let Some(((old, old_rest), (new, new_rest))) = before.as_ref().zip(parts_of(edited)) else { return false };
        let has_grown = added.is_empty() || new.len() > old.len();
        has_grown && *old_rest == new_rest && old.iter().all(|(name, resource)| new.get(name) == Some(resource))
    };
    // A final newline, or any line after it, would become part of a block of text that ends the program.
    let endings = [line_end(source), ""];
    let ways = [lines.len(), last_key].into_iter().flat_map(|place| endings.map(|ending| (place, ending)));
    ways.map(|(place, ending)| with_resources(&lines, added, place).join(line_end(source)) + ending)
        .find(keeps_the_rest)
        .context("cannot add to the program's `resources`; write it as a block, one entry per line")
}

/// If the program has no `resources` yet, they start at the line `place`.
fn with_resources(lines: &[&str], added: &[String], place: usize) -> Vec<String> {
    let mut lines: Vec<String> = lines.iter().map(|line| line.to_string()).collect();
    let heading = lines
        .iter()
        .position(|line| line.trim_start_matches('\u{feff}').starts_with("resources:"))
        .unwrap_or_else(|| {
            lines.insert(place, "resources:".into());
            place
        });
    lines[heading] = lines[heading].replacen(" {}", "", 1);
    let next = lines[heading + 1..].iter().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let indent =
        " ".repeat(next.map(|line| line.len() - line.trim_start().len()).filter(|width| *width > 0).unwrap_or(2));
    // Insert at the start, since the last entry may end in a block scalar whose lines look like comments.
    lines.splice(
        heading + 1..heading + 1,
        added.iter().map(|line| if line.is_empty() { String::new() } else { format!("{indent}{line}") }),
    );
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_reads_back_as_it_was() {
        for text in [
            "word",
            "No",
            "1_000",
            "",
            "a: b # c",
            "a\n\n  b\n",
            "a\nb",
            " a\nb",
            "a \nb",
            "a\nb\n\n",
            "a\r\nb",
            "#a\n---\n",
            "a\nb\u{2028}",
            &"k".repeat(1200),
        ] {
            let value = serde_json::json!({text: text, "list": [text, {text: 1}]});
            let written = entry("key", &value, "").join("\n") + "\n";
            assert_eq!(serde_norway::from_str::<Value>(&written).unwrap()["key"], value, "{written}");
        }
    }

    #[test]
    fn the_users_own_text_is_kept() {
        for (before, after) in [
            ("name: a", "name: a\nresources:\n  new: {}\n"),
            ("name: a\nabout: |\n  text", "name: a\nresources:\n  new: {}\nabout: |\n  text"),
            ("resources:\n  old: |\n    text", "resources:\n  new: {}\n  old: |\n    text"),
            ("name: a\n---\n", "resources:\n  new: {}\nname: a\n---\n"),
            ("resources: {} # none\noutputs: {}\n", "resources: # none\n  new: {}\noutputs: {}\n"),
            ("resources:\r\n# why\r\n    old: {}\r\n", "resources:\r\n    new: {}\r\n# why\r\n    old: {}\r\n"),
        ] {
            assert_eq!(insert_resources(before, &["new: {}".into()]).unwrap(), after);
        }
        assert!(insert_resources("resources: {old: {}}\n", &["new: {}".into()]).is_err());
    }
}
