//! Classifies the platform's status values.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Working,
    Failed,
    /// The object counts as gone, but is still being taken down.
    Going,
    Gone,
    Settled,
    /// The map lists this status under no phase.
    Unknown,
    /// The object has no status.
    Missing,
}

impl Phase {
    pub fn is_absent(self) -> bool {
        matches!(self, Self::Going | Self::Gone)
    }

    /// Whether work on the object has ended without success. That includes deletion, as the object will never be ready.
    pub fn has_failed(self) -> bool {
        self == Self::Failed || self.is_absent()
    }
}

#[derive(Deserialize)]
pub struct Statuses {
    working: Vec<String>,
    settled: Vec<String>,
    failed: Vec<String>,
    gone: Vec<String>,
    going: Vec<String>,
}

impl Statuses {
    pub fn phase(&self, status: &str) -> Phase {
        let is_in = |words: &[String]| words.iter().any(|word| word.eq_ignore_ascii_case(status));
        if is_in(&self.gone) {
            if is_in(&self.going) { Phase::Going } else { Phase::Gone }
        } else if is_in(&self.failed) {
            Phase::Failed
        } else if is_in(&self.working) {
            Phase::Working
        } else if is_in(&self.settled) {
            Phase::Settled
        } else if status.is_empty() {
            Phase::Missing
        } else {
            Phase::Unknown
        }
    }
}
