//! When the API is down, reads give up together instead of each running through its own retries.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use super::route::Route;
use crate::{Error, Result};

#[derive(Default)]
struct State {
    /// Since the last answer: a route that failed, and whether another has too. One alone is no outage.
    failing: Option<(Route, bool)>,
    /// The error with which a read gave up, and when a read last tried.
    given_up: Option<(Error, Instant)>,
}

pub struct Outage {
    /// How often one read may see whether the API is back.
    interval: Duration,
    state: Mutex<State>,
}

impl Outage {
    pub fn new(interval: Duration) -> Self {
        Self { interval, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes note of one attempt at any request.
    pub fn observe(&self, route: &Route, error: Option<&Error>) {
        let mut state = self.state();
        match error {
            Some(error) if error.shows_outage() => {
                let (first, is_widespread) = state.failing.get_or_insert((route.clone(), false));
                *is_widespread |= first != route;
            }
            Some(error) if !error.came_after_sending() => {}
            _ => *state = State::default(),
        }
    }

    /// Takes note of a read that has run out of retries.
    pub fn give_up(&self, error: &Error) {
        let mut state = self.state();
        if error.shows_outage() && matches!(state.failing, Some((_, true))) {
            state.given_up.get_or_insert((error.clone(), Instant::now()));
        }
    }

    /// Whether a read may make an attempt. The error is the one that all reads share.
    pub fn admit(&self) -> Result<()> {
        match &mut self.state().given_up {
            Some((error, tried)) if tried.elapsed() < self.interval => Err(error.clone()),
            Some((_, tried)) => {
                *tried = Instant::now();
                Ok(())
            }
            None => Ok(()),
        }
    }
}
