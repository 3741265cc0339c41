//! What is going to happen to objects, and when. All that takes time is a step on the agenda.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Where an object is in its store. A newer object has a higher one, and none is used twice.
pub type Position = u64;

/// The status that a deployment has once a newer one is healthy.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OldDeployments {
    Superseded,
    Healthy,
}

#[derive(Clone, Deserialize, Serialize)]
pub enum Step {
    /// Reads begin to show the object.
    Show,
    /// Reads catch up with one more update.
    Freshen,
    /// The object takes writes again.
    Free,
    /// Sets these fields.
    Become(Value),
    BecomeHealthy(OldDeployments),
    Vanish,
}

impl Step {
    /// Whether it is a part of a build, a provisioning, a deployment or a deletion.
    fn is_work(&self) -> bool {
        !matches!(self, Self::Show | Self::Freshen | Self::Free)
    }
}

/// Steps that are due at the same instant keep the order in which they were added.
type Turn = (Instant, u64);

#[derive(Default)]
pub struct Agenda {
    steps: BTreeMap<Turn, (Position, Step)>,
    work: BTreeMap<Position, Vec<Turn>>,
    added: u64,
}

impl Agenda {
    pub fn add(&mut self, after_ms: u64, position: Position, step: Step) {
        // A time beyond the clock's end never comes.
        let Some(due) = Instant::now().checked_add(Duration::from_millis(after_ms)) else { return };
        self.added += 1;
        if step.is_work() {
            self.work.entry(position).or_default().push((due, self.added));
        }
        self.steps.insert((due, self.added), (position, step));
    }

    pub fn has_work(&self, position: Position) -> bool {
        self.work.get(&position).is_some_and(|turns| turns.iter().any(|turn| self.steps.contains_key(turn)))
    }

    /// The steps of an object's work that are still to come, in order.
    pub fn work_on(&self, position: Position) -> impl Iterator<Item = &Step> {
        self.work.get(&position).into_iter().flatten().filter_map(|turn| Some(&self.steps.get(turn)?.1))
    }

    pub fn end_work(&mut self, position: Position) {
        for turn in self.work.remove(&position).unwrap_or_default() {
            self.steps.remove(&turn);
        }
    }

    pub fn take_due(&mut self) -> Option<(Position, Step)> {
        self.steps.first_entry().filter(|first| first.key().0 <= Instant::now()).map(|first| first.remove())
    }
}
