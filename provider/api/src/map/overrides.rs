//! Parses and validates a file of overrides for the map. An error names the offending line.

use std::ops::{Range, RangeInclusive};

use reqwest::header::{HeaderName, HeaderValue};
use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

use super::inheritance::overlay;
use super::layout::{ID, PARENTS, PROJECT, STACK};
use crate::http::segment;
use crate::{Error, Result};

/// The client sets these itself.
const OWN_HEADERS: [&str; 5] = ["authorization", "cookie", "host", "content-length", "transfer-encoding"];
const WRITE_METHODS: [&str; 4] = ["POST", "PUT", "PATCH", "DELETE"];

/// What is wrong, and where in the text.
type Problem = (Range<usize>, String);
type Checked<T> = std::result::Result<T, String>;

/// `allowed` has every key that may be set, each with a value of the right type.
pub fn read(text: &str, allowed: &Value) -> Result<Value> {
    let read = || {
        let table =
            DeTable::parse(text).map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()))?;
        let mut routes = Vec::new();
        let given = read_table(table.get_ref(), &[], allowed, &mut routes)?;
        // Routes are checked last, since each is checked against its parent's route, which this file may also change.
        let mut entries = allowed.clone();
        overlay(&mut entries, &given);
        for (span, path, route) in routes {
            let parts: Vec<&str> = path.split('.').collect();
            check_route(&parts, &route, allowed, &entries).map_err(|problem| (span, format!("{path} {problem}")))?;
        }
        Ok(given)
    };
    read().map_err(|(span, problem): Problem| {
        let line = text.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1;
        Error::invalid(format!("line {line}: {problem}")).hint("schema/api-map.toml shows every entry")
    })
}

/// `routes` collects each route's span, dotted key and value, for `check_route`.
fn read_table(
    table: &DeTable,
    parents: &[&str],
    allowed: &Value,
    routes: &mut Vec<(Range<usize>, String, String)>,
) -> std::result::Result<Value, Problem> {
    let mut entries = json!({});
    for (key, given) in table {
        let (name, given): (&str, _) = (key.get_ref(), given.get_ref());
        let path = [parents, &[name]].concat();
        let wrong = |problem: String| (key.span(), format!("{} {problem}", path.join(".")));
        let any_text = json!("");
        let Some(built_in) = allowed.get(name).or((parents == ["headers"]).then_some(&any_text)) else {
            let known: Vec<_> = allowed.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect();
            return Err(wrong(format!("is not a known key; those are {}", known.join(", "))));
        };
        entries[name] = match (given, &path[..]) {
            (DeValue::Table(table), _) if built_in.is_object() => read_table(table, &path, built_in, routes)?,
            (DeValue::Boolean(has_route), ["collections", _, "get"]) => (*has_route).into(),
            (given, ["collections", _, "not_returned"]) => not_returned(given, &allowed["fields"]).map_err(wrong)?,
            (given, ["reads", "grace_period_seconds"]) => whole_number(given, 0..=600).map_err(wrong)?,
            (given, _) => entry(&path, given, built_in).map_err(wrong)?,
        };
        if let (Some(route), ["collections" | "actions", .., "route"]) = (entries[name].as_str(), &path[..]) {
            routes.push((key.span(), path.join("."), route.to_owned()));
        }
    }
    Ok(entries)
}

fn words(given: &DeValue) -> Checked<Vec<String>> {
    let word =
        |word: &toml::Spanned<DeValue>| word.get_ref().as_str().filter(|word| !word.is_empty()).map(str::to_owned);
    given.as_array().and_then(|words| words.iter().map(word).collect()).ok_or_else(|| "must be a list of words".into())
}

fn whole_number(given: &DeValue, allowed: RangeInclusive<u16>) -> Checked<Value> {
    given
        .as_integer()
        .and_then(|number| u16::from_str_radix(number.as_str(), number.radix()).ok())
        .filter(|number| allowed.contains(number))
        .map(Value::from)
        .ok_or_else(|| format!("must be a whole number from {} to {}", allowed.start(), allowed.end()))
}

fn not_returned(given: &DeValue, fields: &Value) -> Checked<Value> {
    let names = words(given)?;
    let holds_grants = fields.get("role_id").is_some();
    if holds_grants && !names.is_empty() {
        return Err("cannot list a field of a rule or a binding: if the API ignored that field, it would grant more \
                    than the program says, and no reply would show it"
            .into());
    }
    match names.iter().find(|name| fields.get(name).is_none()) {
        Some(name) => Err(format!("lists {name}, which is not our name for a field of this collection")),
        None => Ok(names.into()),
    }
}

fn entry(path: &[&str], given: &DeValue, built_in: &Value) -> Checked<Value> {
    let must_be = |what: &str| format!("must be {what}");
    match built_in {
        Value::String(_) => {
            let text = given.as_str().ok_or_else(|| must_be("a string"))?;
            check_text(path, text).map(|()| text.into())
        }
        Value::Number(_) => whole_number(given, 1..=u16::MAX),
        Value::Bool(_) => given.as_bool().map(Value::from).ok_or_else(|| must_be("true or false")),
        Value::Array(_) => words(given).map(Value::from),
        _ => Err(must_be("a table")),
    }
}

fn check_text(path: &[&str], text: &str) -> Checked<()> {
    match path {
        ["headers", name] => header(name, text).map(drop),
        [.., "replies", _] if !text.is_empty() && !text.starts_with('/') => {
            Err("must be a JSON pointer, such as \"/data\", or \"\" for the whole reply".into())
        }
        [.., "list" | "get", "method"] if !["GET", "POST"].contains(&text) => Err("must be GET or POST".into()),
        [.., "create" | "update" | "delete", "method"] if !WRITE_METHODS.contains(&text) => {
            Err(format!("must be one of {}", WRITE_METHODS.join(", ")))
        }
        [.., "words", "healthy" | "ready"] | [.., "fields", "access_token" | "url"] if text.is_empty() => {
            Err("must not be empty".into())
        }
        _ => Ok(()),
    }
}

pub fn header(name: &str, value: &str) -> Checked<(HeaderName, HeaderValue)> {
    let name = HeaderName::try_from(name).map_err(|_| "is not a header's name")?;
    if OWN_HEADERS.contains(&name.as_str()) {
        return Err("cannot be set here: credentials come from the environment, and the client sets the rest".into());
    }
    Ok((name, HeaderValue::try_from(value).map_err(|_| "cannot be sent in a header")?))
}

/// Rejects a route whose placeholders cannot be filled, or that is not scoped to the object's project and parent.
fn check_route(path: &[&str], route: &str, built_in: &Value, entries: &Value) -> Checked<()> {
    let endpoint = &built_in[path[0]][path[1]];
    let parent = PARENTS.iter().find(|parent| !endpoint["fields"][parent.field].is_null());
    let is_keyed = !endpoint["fields"]["key"].is_null();
    let (others, needs_id): (&[&str], _) = match path {
        ["actions", "build", _] | [_, _, "get", _] if route.is_empty() => return Ok(()),
        ["actions", "backend", _] => (&[STACK], false),
        [_, _, "create" | "update", _] if is_keyed => (&[ID], false),
        [_, _, "get" | "update" | "delete", _] => (&[ID], true),
        _ => (&[], false),
    };
    let is_exchange = path[..2] == ["actions", "exchange"];
    let known: Vec<&str> = (!is_exchange)
        .then_some(PROJECT)
        .into_iter()
        .chain(parent.map(|it| it.placeholder))
        .chain(others.iter().copied())
        .collect();
    let is_plain = |part: &str| segment(part).is_ok_and(|encoded| encoded.replace("%3A", ":") == part);
    let parts: Vec<&str> = route.split('/').skip(1).collect();
    if !route.starts_with('/') || !parts.iter().all(|part| is_plain(part) || known.contains(part)) {
        let example = Some(endpoint["route"].as_str().unwrap_or_default()).filter(|route| !route.is_empty());
        let example = example.map(|route| format!(", such as \"{route}\"")).unwrap_or_default();
        let placeholders = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        return Err(format!("must be a path below the API's URL{example}; its placeholders may be {placeholders}"));
    }
    if needs_id && !parts.contains(&ID) {
        return Err(format!("must hold {ID}"));
    }
    // A parent's ID or an ID that the API assigned is enough to identify the project.
    let names_project = |part: &&str| part.starts_with('{') && *part != STACK && !(is_keyed && *part == ID);
    if !is_exchange && !parts.iter().any(names_project) {
        return Err(format!("must hold {PROJECT}"));
    }
    let Some(parent) = parent.filter(|parent| !parts.contains(&parent.placeholder)) else { return Ok(()) };
    let parents =
        entries["collections"][parent.collection]["route"].as_str().and_then(|route| route.rsplit('/').next());
    let is_below_one = |run: &[&str]| Some(run[0]) == parents && is_plain(run[1]) && is_plain(run[2]);
    match parts.windows(3).any(is_below_one) {
        true => Err(format!(
            "leads through one fixed object of the {}, so it must hold {}",
            parent.collection, parent.placeholder
        )),
        false => Ok(()),
    }
}
