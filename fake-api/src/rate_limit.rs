//! A token bucket that holds one second's requests.

use std::time::Instant;

use axum::http::{HeaderMap, HeaderName, header};

use crate::settings::{RateLimitHeader, Settings};

/// Counts the tokens that are spent, so that it starts full at any rate.
#[derive(Default)]
pub struct Bucket {
    spent: f64,
    counted: Option<Instant>,
}

impl Bucket {
    /// Takes a token, or gives the headers of the refusal.
    pub fn take(&mut self, settings: &Settings) -> Result<(), HeaderMap> {
        let Some(rate) = settings.rate_limit else { return Ok(()) };
        let now = Instant::now();
        let burst = rate.max(1.0);
        let regained = self.counted.replace(now).map_or(0.0, |then| (now - then).as_secs_f64() * rate);
        self.spent = (self.spent.min(burst) - regained).max(0.0);
        let lacking = self.spent + 1.0 - burst;
        if lacking <= 0.0 {
            self.spent += 1.0;
            return Ok(());
        }
        let name = match settings.rate_limit_header {
            RateLimitHeader::RetryAfter => Some(header::RETRY_AFTER),
            RateLimitHeader::RatelimitReset => Some(HeaderName::from_static("ratelimit-reset")),
            RateLimitHeader::None => None,
        };
        let seconds = (lacking / rate).ceil() as u64;
        Err(name.map(|name| (name, seconds.into())).into_iter().collect())
    }
}
