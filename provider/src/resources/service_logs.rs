//! What a service logged during a deployment that went wrong.

use std::time::Duration;

use agentcloud_api::{Error, Kind, Object, text_of, time_of};

use crate::model::{Context, explained};

const LINES: usize = 20;
/// In bytes, so that all lines fit into an error.
const LONGEST_LINE: usize = 160;
const TIME_TO_FETCH: Duration = Duration::from_secs(5);

/// Appends the service's last log lines from the time `since` on to the error, if they can be read.
pub async fn with_logs(mut error: Error, context: &Context, service_id: &str, since: &str) -> Error {
    let lines = match error.kind {
        Kind::Cancelled => None,
        _ => last_lines(&context.with_extra_time(TIME_TO_FETCH), service_id, since).await,
    };
    if let Some(lines) = lines.filter(|lines| !lines.is_empty()) {
        error.message = format!("{}\nThe service's last log lines:\n  {}", explained(&error), lines.join("\n  "));
        error.hint = None;
    }
    error
}

async fn last_lines(context: &Context, service_id: &str, since: &str) -> Option<Vec<String>> {
    let service =
        Object::from_iter([("resource_type".into(), "service".into()), ("resource_id".into(), service_id.into())]);
    let mut filters = service.clone();
    filters.insert("since".into(), since.into());
    let start = time_of(&filters, "since")?;
    let is_ours = |line: &Object| service.iter().all(|(name, ours)| line.get(name).is_none_or(|theirs| theirs == ours));
    let is_wanted = |line: &Object| is_ours(line) && time_of(line, "timestamp") >= Some(start);
    let newest_first = context.collection_named("logs").ok()?.list(&filters, LINES, &is_wanted).await.ok()?;
    let shown = |line: &Object| {
        let mut text = context.call.secrets.quote(text_of(line, "message"));
        text.truncate(text.floor_char_boundary(LONGEST_LINE));
        text
    };
    Some(newest_first.iter().rev().map(shown).collect())
}
