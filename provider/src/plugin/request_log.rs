//! The debug line of each request. Calls that overlap send theirs together, since a call to the
//! engine costs as much as the request that it tells of.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::api::RequestRecord;

const LINES_PER_MESSAGE: usize = 100;

#[derive(Default)]
struct Pending {
    lines: Vec<String>,
    /// Empty if the lines are about several resources.
    urn: String,
    writers: usize,
}

#[derive(Default)]
pub struct RequestLog(Mutex<Pending>);

/// A call that has made a request, and has not ended.
pub struct Writer<'a>(&'a RequestLog);

impl RequestLog {
    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn writer(&self) -> Writer<'_> {
        self.pending().writers += 1;
        Writer(self)
    }

    /// The URN and the text of all that is waiting.
    pub fn take(&self) -> Option<(String, String)> {
        let mut pending = self.pending();
        let lines = std::mem::take(&mut pending.lines);
        (!lines.is_empty()).then(|| (std::mem::take(&mut pending.urn), lines.join("\n")))
    }

    /// The last call to end must send, as the engine may stop listening right after.
    pub fn is_due(&self) -> bool {
        let pending = self.pending();
        pending.writers == 0 || pending.lines.len() >= LINES_PER_MESSAGE
    }
}

impl Writer<'_> {
    pub fn add(&self, urn: &str, line: String) {
        let mut pending = self.0.pending();
        if pending.lines.is_empty() {
            urn.clone_into(&mut pending.urn);
        } else if pending.urn != urn {
            pending.urn.clear();
        }
        pending.lines.push(line);
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.0.pending().writers -= 1;
    }
}

pub fn line(RequestRecord { method, route, status, duration, attempt, .. }: &RequestRecord) -> String {
    let status = status.map_or_else(|| "no reply".to_owned(), |status| status.to_string());
    format!("{method} {route}: {status} in {} ms (attempt {attempt})", duration.as_millis())
}
