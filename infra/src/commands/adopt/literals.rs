//! Helpers for writing literals in YAML, TypeScript and Python.

use serde_json::Value;

/// Characters that YAML rejects, that some language treats as a line break, or that are invisible or reorder text.
fn needs_escape(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// JSON on one line, with escapes that all three languages read alike.
pub fn escaped(value: &Value) -> String {
    value.to_string().chars().map(|c| if needs_escape(c) { format!("\\u{:04x}", c as u32) } else { c.into() }).collect()
}

/// The text, if it can be written as a multi-line literal. Trailing spaces rule that out, since editors trim them.
pub fn multi_line(value: &Value) -> Option<&str> {
    let is_plain = |line: &str| !line.contains(|c| c != '\t' && needs_escape(c)) && !line.ends_with([' ', '\t']);
    value.as_str().filter(|text| text.trim_end().contains('\n') && text.split('\n').all(is_plain))
}

/// For TypeScript and Python: a list on one line, and an object with a line for each member.
pub fn nested(value: &Value, indent: &str, step: &str, scalar: fn(&Value) -> String) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| nested(item, indent, step, scalar)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(object) if !object.is_empty() => {
            let inner = format!("{indent}{step}");
            let member = |(key, value): (&String, _)| {
                format!("{inner}{}: {},\n", escaped(&key.as_str().into()), nested(value, &inner, step, scalar))
            };
            format!("{{\n{}{indent}}}", object.iter().map(member).collect::<String>())
        }
        other => scalar(other),
    }
}

/// Applies `judge` to every object member at any depth, and returns its first result.
pub fn in_any_member(value: &Value, judge: &impl Fn(&str, &Value) -> Option<String>) -> Option<String> {
    match value {
        Value::Array(items) => items.iter().find_map(|item| in_any_member(item, judge)),
        Value::Object(object) => {
            object.iter().find_map(|(key, value)| judge(key, value).or_else(|| in_any_member(value, judge)))
        }
        _ => None,
    }
}
