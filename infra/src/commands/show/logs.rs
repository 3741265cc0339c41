//! Log lines, once or as they come.

use std::collections::HashMap;
use std::time::Duration;

use agentcloud_api::{Object, Secrets, Timestamp, id_of, text_of, time_of, with_field};
use anyhow::Result;
use serde_json::Value;

use super::item::{item, mask};
use crate::printing::console::{self, Stream, visible};
use crate::printing::table::Column;
use crate::reading::kinds::{AGENT, JOB, MACHINE, SERVICE};
use crate::running::platform::Platform;

pub const COLUMNS: &[Column] = &[("TIME", "timestamp"), ("MESSAGE", "message")];
const BETWEEN_POLLS: Duration = Duration::from_secs(1);
/// A line may reach the API after a newer one, so each poll looks back this far.
const LOOK_BACK: Duration = Duration::from_secs(60);

pub struct Log<'a> {
    platform: &'a Platform,
    /// The type and the ID of the object whose log this is.
    writer: Object,
}

impl<'a> Log<'a> {
    pub async fn of(platform: &'a Platform, name: &str) -> Result<Self> {
        let (kind, object) = platform.find(&[SERVICE, JOB, MACHINE, AGENT], name).await?;
        let mut writer = with_field("resource_type", kind.id_type);
        writer.extend(with_field("resource_id", id_of(&object)));
        Ok(Self { platform, writer })
    }

    /// Newest first.
    async fn lines(&self, since: Option<Timestamp>, at_most: usize) -> Result<Vec<Object>> {
        let writer = &self.writer;
        let mut filters = self.writer.clone();
        filters.extend(since.map(|since| ("since".to_owned(), since.to_string().into())));
        // Filter here too, since the API may ignore filters. A line may omit the fields that name its source.
        let wanted = |line: &Object| {
            writer.iter().all(|(field, value)| line.get(field).is_none_or(|found| found == value))
                && time_of(line, "timestamp").is_none_or(|time| Some(time) >= since)
        };
        self.platform.read("logs", async |all| all.list(&filters, at_most, &wanted).await).await
    }

    fn item(&self, line: &Object) -> Value {
        let mut line = line.clone();
        line.extend(self.writer.clone());
        item(&line, "logId", &["resource_type", "resource_id", "timestamp", "message"])
    }

    pub async fn newest(&self, at_most: usize) -> Result<Vec<Value>> {
        Ok(self.lines(None, at_most).await?.iter().map(|line| self.item(line)).collect())
    }

    /// Prints the last `limit` lines and then each new one, until it is interrupted or nobody reads.
    pub async fn follow(&self, limit: usize, secrets: &Secrets, as_json: bool) -> Result<()> {
        let mut seen = Seen::default();
        let mut lines = seen.news(self.lines(None, limit).await?);
        if let Some(oldest) = lines.first().filter(|_| lines.len() == limit).map(|line| time_of(line, "timestamp")) {
            // Mark the lines that the limit cut off as seen, or the first poll would print them.
            let mut left_out = self.lines(seen.move_on(), usize::MAX).await?;
            left_out.retain(|line| time_of(line, "timestamp") <= oldest);
            seen.news(left_out);
        }
        loop {
            for mut item in lines.iter().map(|line| self.item(line)) {
                mask(&mut item, secrets);
                let text = |member: &str| item[member].as_str().unwrap_or_default();
                console::data(&match as_json {
                    true => console::json(&item),
                    false => visible(&format!("{}  {}", text("timestamp"), text("message"))),
                });
            }
            Stream::Out.ensure_whole()?;
            tokio::time::sleep(BETWEEN_POLLS).await;
            let polled = self.lines(seen.move_on(), usize::MAX).await?;
            lines = seen.news(polled);
        }
    }
}

/// A line's time, ID and text. Lines without IDs can have equal keys, so occurrences are counted.
type Key = (Option<Timestamp>, String, String);

#[derive(Default)]
struct Seen(HashMap<Key, usize>);

impl Seen {
    /// Takes lines newest first, and returns the new ones oldest first.
    fn news(&mut self, lines: Vec<Object>) -> Vec<Object> {
        let mut counts = HashMap::<Key, usize>::new();
        let is_new = |line: &Object| {
            let key = (time_of(line, "timestamp"), id_of(line).to_owned(), text_of(line, "message").to_owned());
            let count = counts.entry(key.clone()).or_default();
            let seen = self.0.entry(key).or_default();
            *count += 1;
            let is_new = *count > *seen;
            *seen = (*seen).max(*count);
            is_new
        };
        lines.into_iter().rev().filter(is_new).collect()
    }

    /// Where the next poll starts. Lines before that never come again, so they are forgotten.
    fn move_on(&mut self) -> Option<Timestamp> {
        let since = start_of_poll(self.0.keys().map(|key| key.0));
        self.0.retain(|key, _| key.0.is_none() || key.0 >= since);
        since
    }
}

fn start_of_poll(times: impl Iterator<Item = Option<Timestamp>>) -> Option<Timestamp> {
    times.max()??.checked_sub(LOOK_BACK).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn news(seen: &mut Seen, lines: &[(u8, &str)]) -> Vec<String> {
        let line = |(second, message): &(u8, &str)| {
            let mut line = with_field("timestamp", &format!("2030-01-01T00:00:{second:02}Z"));
            line.extend(with_field("message", message));
            line
        };
        seen.move_on();
        seen.news(lines.iter().map(line).collect()).iter().map(|line| text_of(line, "message").to_owned()).collect()
    }

    #[test]
    fn each_line_comes_once_even_if_it_is_late_or_like_another() {
        let mut seen = Seen::default();
        assert_eq!(news(&mut seen, &[(3, "tick"), (1, "start")]), ["start", "tick"]);
        assert_eq!(news(&mut seen, &[(3, "tick"), (3, "tick"), (2, "late"), (1, "start")]), ["late", "tick"]);
        assert!(news(&mut seen, &[(1, "start")]).is_empty());
        assert!(news(&mut seen, &[(3, "tick"), (3, "tick"), (2, "late"), (1, "start")]).is_empty());
    }
}
