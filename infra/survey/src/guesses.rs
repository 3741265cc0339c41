//! Where APIs tend to keep things, and what they tend to call them.

use heck::{ToLowerCamelCase, ToSnakeCase};
use serde_json::Value;

const DEEPEST_ENVELOPE: usize = 3;
const LONGEST_WORD: usize = 32;

/// Other names that APIs use for one of ours, the likeliest first.
fn synonyms(ours: &str) -> &'static [&'static str] {
    match ours {
        "id" => &["uid", "uuid", "identifier"],
        "created_at" => &["created", "created_on", "create_time", "creation_time", "inserted_at"],
        "status" => &["state", "phase"],
        "failure_reason" => &["status_message", "status_reason", "error_message", "error", "reason"],
        "memory_mb" => &["memory_mib", "memory"],
        "latest_version_id" => &["current_version_id"],
        "updated_at" => &["updated", "modified_at", "update_time"],
        "timestamp" => &["time", "ts"],
        "content" => &["text", "body"],
        "page" => &["page_number"],
        "bootstrap_token" => &["token"],
        "name" => &["key", "slug"],
        "description" => &["summary"],
        "service_url" => &["url", "public_url"],
        "url" => &["backend_url", "uri", "location"],
        "access_token" => &["token"],
        "expires_in" => &["ttl", "expires_in_seconds"],
        "next_cursor" => &["next", "cursor", "next_page_token", "next_token", "end_cursor", "after"],
        "error_code" => &["code", "type", "id", "error"],
        "error_message" => &["message", "detail", "error_description", "description", "title"],
        "request_id" => &["trace_id", "correlation_id"],
        "limit" => &["per_page", "page_size", "count", "max_results"],
        "cursor" => &["after", "page_token", "starting_after", "next_token"],
        "offset" => &["skip", "start"],
        "since" => &["from", "start_time"],
        "stack" => &["stack_name", "name", "environment", "env"],
        "healthy" => &["live", "active", "running", "deployed", "succeeded", "success", "ready"],
        "superseded" => &["replaced", "inactive", "deactivated"],
        "ready" => &["available", "built", "succeeded", "success", "completed"],
        _ => &[],
    }
}

/// The names that a collection may have in a route, or as a member of its parent.
pub fn names_of_collection(ours: &str) -> Vec<String> {
    let others: &[&str] = match ours {
        "rules" => &["grants", "statements", "policies"],
        "role-bindings" => &["bindings", "members", "assignments"],
        "image-versions" => &["versions", "builds"],
        "service-deployments" => &["deployments", "releases"],
        "agent-runs" | "job-runs" => &["runs"],
        "permissions" => &["permissions/catalog", "permission-catalog"],
        _ => &[],
    };
    let mut names = vec![ours.to_owned(), ours.to_snake_case(), ours.to_lower_camel_case()];
    names.dedup();
    names.extend(others.iter().map(ToString::to_string));
    names
}

/// Whether the text is one word, and so safe to report. Anything else may be a sentence that quotes a user's value.
pub fn is_word(text: &str) -> bool {
    (1..=LONGEST_WORD).contains(&text.len()) && text.chars().all(|it| it.is_ascii_alphabetic() || "_-".contains(it))
}

pub fn means_not_found(code: &str) -> bool {
    ["not_found", "no_such", "not_exist"].iter().any(|words| code.to_snake_case().contains(words))
}

/// The rank of the API's word among the synonyms of ours, in any case style: 0 for our own word, `None` for no match.
pub fn distance(ours: &str, theirs: &str) -> Option<usize> {
    let theirs = theirs.to_snake_case();
    [ours].iter().chain(synonyms(ours)).position(|word| *word == theirs)
}

/// The names to try for a parameter, beginning with the map's.
pub fn parameters(ours: &str, assumed: &str) -> Vec<String> {
    let mut names = vec![assumed.to_owned()];
    for name in [ours].iter().chain(synonyms(ours)).flat_map(|name| [name.to_string(), name.to_lower_camel_case()]) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// The reply and its members, the outer ones first, each with its JSON pointer. Lists are not entered.
pub fn places(reply: &Value) -> Vec<(String, &Value)> {
    let mut places = vec![(String::new(), reply)];
    let mut level = 0;
    for _ in 0..DEEPEST_ENVELOPE {
        let outer = places[level..].to_vec();
        level = places.len();
        for (pointer, value) in outer {
            let members = value.as_object().into_iter().flatten();
            places.extend(
                members
                    .map(|(name, value)| (format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1")), value)),
            );
        }
    }
    places
}

/// The JSON pointer to a `wanted` value: the map's `assumed` one if it fits, or else the one named most like ours.
pub fn place_of(reply: &Value, ours: &str, assumed: &str, wanted: impl Fn(&Value) -> bool) -> Option<String> {
    if reply.pointer(assumed).is_some_and(&wanted) {
        return Some(assumed.to_owned());
    }
    let rank = |(pointer, _): (String, _)| Some((distance(ours, pointer.rsplit('/').next()?)?, pointer));
    let ranked = places(reply).into_iter().filter(|(_, value)| wanted(value)).filter_map(rank);
    ranked.min_by_key(|(distance, _)| *distance).map(|(_, pointer)| pointer)
}
