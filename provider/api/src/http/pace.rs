//! An adaptive rate limit: after a 429, all requests slow down together. They speed up again as they succeed.
//!
//! Existing rate-limiting crates must be told the rate, but the API's limit is unknown and has to be discovered.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

const SLOWING: f64 = 1.5;
/// The speed-up after each success. Twenty undo one slowdown, so few requests are rejected at the limit.
const SPEEDING: f64 = 1.02;
/// The longest gap between requests, as a multiple of `first_gap`.
const SLOWEST: u32 = 250;

struct State {
    /// The least time between the starts of two requests. Zero until the first 429.
    gap: Duration,
    next_start: Instant,
    slowed_at: Instant,
    reads_through: u64,
    writes_through: u64,
}

pub struct Pace {
    first_gap: Duration,
    state: Mutex<State>,
    /// A fair lock, so that requests start in the order in which they arrived.
    queue: tokio::sync::Mutex<()>,
}

impl Pace {
    pub fn new(first_gap: Duration) -> Self {
        let state = State {
            gap: Duration::ZERO,
            next_start: Instant::now(),
            slowed_at: Instant::now(),
            reads_through: 0,
            writes_through: 0,
        };
        Self { first_gap, state: state.into(), queue: Default::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How long until the next request may start.
    pub fn delay(&self) -> Duration {
        self.state().next_start.saturating_duration_since(Instant::now())
    }

    /// Waits until this request may start.
    pub async fn turn(&self) {
        let _first_in_line = self.queue.lock().await;
        while !self.delay().is_zero() {
            tokio::time::sleep(self.delay()).await;
        }
        let mut state = self.state();
        state.next_start = Instant::now() + state.gap;
    }

    pub fn succeeded(&self, is_read: bool) {
        let mut state = self.state();
        *if is_read { &mut state.reads_through } else { &mut state.writes_through } += 1;
        state.gap = Some(state.gap.div_f64(SPEEDING)).filter(|gap| *gap > self.first_gap / 8).unwrap_or_default();
    }

    pub fn refused(&self, started: Instant, asked_to_wait: Duration) {
        let mut state = self.state();
        // A request that started before the last slowdown says nothing about the new rate.
        if started >= state.slowed_at {
            state.gap = state.gap.mul_f64(SLOWING).clamp(self.first_gap, self.first_gap * SLOWEST);
            state.slowed_at = Instant::now();
        }
        state.next_start = state.next_start.max(Instant::now() + asked_to_wait);
    }

    /// How many reads, or writes, have succeeded so far. They are counted apart, as an API may throttle only one kind.
    pub fn successes(&self, of_reads: bool) -> u64 {
        if of_reads { self.state().reads_through } else { self.state().writes_through }
    }
}
