//! A circuit breaker: when the API is down, reads fail together instead of each running through its own retries.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use super::route::Route;
use crate::{Error, Result};

#[derive(Default)]
struct State {
    /// The first route that failed since the API last answered, and whether a second has failed too. One failing route
    /// is not an outage.
    failing: Option<(Route, bool)>,
    /// Set while the breaker is open: the error that opened it, and when a read was last let through.
    given_up: Option<(Error, Instant)>,
}

pub struct Outage {
    /// How often a single read is let through to test whether the API is back.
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

    /// Records the outcome of one attempt at any request.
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

    /// Records that a request has run out of retries. If several routes are failing, this opens the breaker.
    pub fn give_up(&self, error: &Error) {
        let mut state = self.state();
        if error.shows_outage() && matches!(state.failing, Some((_, true))) {
            state.given_up.get_or_insert((error.clone(), Instant::now()));
        }
    }

    /// Lets a read through, or fails it with the error that opened the breaker.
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
