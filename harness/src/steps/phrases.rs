//! Tables that turn a sentence into the JSON that the fake's controls take.

use anyhow::{Context, Result, bail};
use regex::Regex;

use crate::Json;
use crate::program::parse_yaml;

/// A sentence, and its meaning as YAML. A slot, such as `<time>`, carries a value from one to the other.
pub type Phrase = (&'static str, &'static str);

/// `text` is filled in last, so that a `<…>` inside it is not taken for a slot.
const SLOTS: [(&str, &str); 7] = [
    ("requests", REQUESTS),
    ("time", r"[\d.]+ m?s"),
    ("status", r"\d{3}"),
    ("number", r"\d+"),
    ("word", r"[\w-]+"),
    ("list", r"\[.*\]"),
    ("text", r#"".*""#),
];

/// Such as `the create`, `the next 3 deletes`, `every listing of the roles` or `the read after the create`.
const REQUESTS: &str = concat!(
    r"(?:the|any one|the next (?<times>\d+)|(?<every>every)|(?<percent>[\d.]+)% of the) ",
    r"(?<kind>request|read|listing|write|create|put|update|delete)s?",
    r"(?: of (?<single>one of )?the (?<collection>[a-z-]+))?",
    r"(?: after the (?<after>read|write|create|put|update|delete))?",
);

pub fn regex(words: &str) -> Regex {
    let fill = |pattern: String, (slot, matches): &(&str, &str)| {
        pattern.replace(&format!("<{slot}>"), &format!("(?<{slot}>{matches})"))
    };
    Regex::new(&SLOTS.iter().fold(format!("^{}$", regex::escape(words)), fill)).expect("each slot stands once")
}

pub fn translate(table: &[Phrase], sentence: &str) -> Result<Json> {
    let mut rows = table.iter().filter(|(words, _)| sentence.starts_with(words.split('<').next().unwrap_or(words)));
    let (found, meaning) = rows
        .find_map(|(words, meaning)| Some((regex(words).captures(sentence)?, meaning)))
        .with_context(|| format!("no phrase says: {sentence}"))?;
    let mut yaml = meaning.to_string();
    for (slot, _) in SLOTS {
        let Some(words) = found.name(slot).map(|words| words.as_str()) else { continue };
        let value = match slot {
            "requests" => selector(&found)?,
            "time" => milliseconds(words)?.to_string(),
            _ => words.to_owned(),
        };
        yaml = yaml.replace(&format!("<{slot}>"), &value);
    }
    parse_yaml(&yaml)
}

/// From `1.5 s` or `50 ms`.
pub fn milliseconds(time: &str) -> Result<u64> {
    match time.split_once(' ') {
        Some((number, "ms")) => Ok(number.parse()?),
        Some((number, "s")) => Ok((number.parse::<f64>()? * 1000.0).round() as u64),
        _ => bail!("{time} is no time"),
    }
}

fn method(kind: &str) -> &'static str {
    match kind {
        "read" | "listing" => "GET",
        "create" => "POST",
        "put" => "PUT",
        "update" => "PATCH",
        "delete" => "DELETE",
        _ => "null",
    }
}

/// The members of a fault that say which requests it hits.
fn selector(found: &regex::Captures) -> Result<String> {
    let part = |name| found.name(name).map(|words| words.as_str());
    let mut members = vec![format!("method: {}", method(&found["kind"]))];
    members.extend((&found["kind"] == "listing").then(|| "query: limit".into()));
    members.extend((&found["kind"] == "write").then(|| "writes_only: true".into()));
    members.extend(part("times").map(|times| format!("times: {times}")));
    members.extend(part("every").map(|_| "forever: true".into()));
    if let Some(percent) = part("percent") {
        members.push(format!("forever: true, chance: {}", percent.parse::<f64>()? / 100.0));
    }
    let below = if part("single").is_some() { "/" } else { "" };
    members.extend(part("collection").map(|collection| format!("path: /{collection}{below}")));
    members.extend(part("after").map(|kind| match kind {
        "write" => "after: {writes_only: true}".into(),
        kind => format!("after: {{method: {}}}", method(kind)),
    }));
    Ok(members.join(", "))
}
