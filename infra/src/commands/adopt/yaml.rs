//! Declarations in YAML.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::declarations::{Declaration, Expression};
use super::literals::{escaped, in_any_member, multi_line};

/// Words that some YAML reader takes for something else than text.
const NOT_TEXT: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];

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
        other => escaped(other),
    }
}

fn entry(key: &str, value: &Value, indent: &str) -> Vec<String> {
    let (start, inner) = (format!("{indent}{}:", inline(&key.into())), format!("{indent}  "));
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

fn resources_of(source: &str) -> Option<serde_norway::Mapping> {
    #[derive(serde::Deserialize)]
    struct Program {
        resources: serde_norway::Mapping,
    }
    serde_norway::from_str::<Program>(source.trim_start_matches('\u{feff}')).ok().map(|program| program.resources)
}

/// Adds those that the program does not have yet.
pub fn add(source: &str, declarations: &[Declaration]) -> Result<String> {
    let present = resources_of(source).unwrap_or_default();
    let missing = declarations.iter().filter(|declared| !present.contains_key(declared.name));
    insert_resources(source, &missing.flat_map(declare).collect::<Vec<_>>())
}

/// Edits the text, since parsing and printing would lose the user's comments.
pub fn insert_resources(source: &str, added: &[String]) -> Result<String> {
    let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
    let heading = lines
        .iter()
        .position(|line| line.trim_start_matches('\u{feff}').starts_with("resources:"))
        .unwrap_or_else(|| {
            lines.push("resources:".into());
            lines.len() - 1
        });
    lines[heading] = lines[heading].replacen(" {}", "", 1);
    let next = lines[heading + 1..].iter().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let indent =
        " ".repeat(next.map(|line| line.len() - line.trim_start().len()).filter(|width| *width > 0).unwrap_or(2));
    // In front, since the last entry may end in a block of text whose lines look like comments.
    lines.splice(
        heading + 1..heading + 1,
        added.iter().map(|line| if line.is_empty() { String::new() } else { format!("{indent}{line}") }),
    );

    let edited = lines.join(line_end(source)) + line_end(source);
    ensure!(
        resources_of(&edited).is_some(),
        "cannot add to the program's `resources`; write it as a block, one entry per line"
    );
    Ok(edited)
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
        ] {
            let value = serde_json::json!({text: text, "list": [text]});
            let written = entry("key", &value, "").join("\n") + "\n";
            assert_eq!(serde_norway::from_str::<Value>(&written).unwrap()["key"], value, "{written}");
        }
    }

    #[test]
    fn the_users_own_text_is_kept() {
        for (before, after) in [
            ("name: a", "name: a\nresources:\n  new: {}\n"),
            ("resources: {} # none\noutputs: {}\n", "resources: # none\n  new: {}\noutputs: {}\n"),
            ("resources:\r\n# why\r\n    old: {}\r\n", "resources:\r\n    new: {}\r\n# why\r\n    old: {}\r\n"),
        ] {
            assert_eq!(insert_resources(before, &["new: {}".into()]).unwrap(), after);
        }
        assert!(insert_resources("resources: {old: {}}\n", &["new: {}".into()]).is_err());
    }
}
