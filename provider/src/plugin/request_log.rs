//! The debug line of each request. Calls that overlap send theirs together, since a call to the
//! engine costs as much as the request that it tells of.

use std::fmt::{Display, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::api::RequestRecord;

/// About a hundred lines.
const MESSAGE_BYTES: usize = 8192;

#[derive(Default)]
struct Pending {
    lines: String,
    /// Empty if the lines are about several resources.
    urn: String,
    writers: usize,
}

#[derive(Default)]
pub struct RequestLog(Mutex<Pending>);

/// A call that has not ended, and so can still send what is waiting.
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
        (!lines.is_empty()).then(|| (std::mem::take(&mut pending.urn), lines))
    }

    /// The last call to end must send, as the engine may stop listening right after.
    pub fn is_due(&self) -> bool {
        let pending = self.pending();
        pending.writers == 0 || pending.lines.len() >= MESSAGE_BYTES
    }
}

impl Writer<'_> {
    pub fn add(&self, urn: &str, RequestRecord { method, route, status, duration, attempt, .. }: &RequestRecord) {
        let pending = &mut *self.0.pending();
        if pending.lines.is_empty() {
            urn.clone_into(&mut pending.urn);
        } else {
            pending.lines.push('\n');
            if pending.urn != urn {
                pending.urn.clear();
            }
        }
        let status: &dyn Display = status.as_ref().map_or(&"no reply", |status| status);
        let _ = write!(pending.lines, "{method} {route}: {status} in {} ms (attempt {attempt})", duration.as_millis());
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.0.pending().writers -= 1;
    }
}
