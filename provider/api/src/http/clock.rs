//! Time: the scale of our own waits, the API's clock, and the ways in which it writes a time.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, civil};
use serde_json::Value;

/// The API's own machines may differ a little in their clocks, and round their times down.
pub const CLOCK_LEEWAY: SignedDuration = SignedDuration::from_secs(1);

/// `AC_WAIT_SCALE`, which stretches or shortens every built-in time.
#[derive(Clone, Copy)]
pub struct TimeScale(pub f64);

impl TimeScale {
    pub fn scaled(self, time: Duration) -> Duration {
        time.mul_f64(self.0)
    }
}

/// How far the API's clock is ahead of ours, as the `Date` of its replies shows.
#[derive(Default)]
pub struct ApiClock(Mutex<SignedDuration>);

impl ApiClock {
    /// Updates the offset from a `Date` header, which is rounded down to the second and was written at some point in
    /// the round trip. Our own clock is more precise, so it is corrected only as far as it contradicts the header.
    pub fn observe(&self, date: SystemTime, sent: SystemTime) {
        let least = SignedDuration::system_until(SystemTime::now(), date);
        let most = SignedDuration::system_until(sent, date + Duration::from_secs(1));
        if let (Ok(least), Ok(most)) = (least, most) {
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = SignedDuration::ZERO.max(least).min(most);
        }
    }

    pub fn now(&self) -> Timestamp {
        let ahead = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Timestamp::now().checked_add(ahead).unwrap_or_else(|_| Timestamp::now())
    }
}

/// Reads RFC 3339, a time with no zone as UTC, and a number of seconds or milliseconds since 1970.
pub fn read_time(value: &Value) -> Option<Timestamp> {
    /// Numbers from here up are milliseconds: as seconds this would be the year 5138, and as milliseconds it is 1973.
    const LEAST_MILLISECONDS: f64 = 1e11;
    let in_utc = |text: &str| text.parse::<civil::DateTime>().ok()?.to_zoned(TimeZone::UTC).ok().map(Timestamp::from);
    match value.as_f64().or_else(|| value.as_str()?.parse().ok()) {
        Some(number) => {
            let seconds = if number >= LEAST_MILLISECONDS { number / 1000.0 } else { number };
            Timestamp::from_microsecond((seconds * 1e6).round() as i64).ok().filter(|_| number.is_finite())
        }
        None => value.as_str().and_then(|text| text.parse().ok().or_else(|| in_utc(text))),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reads_each_spelling_of_a_time() {
        let time = "2026-01-02T03:04:05.5Z".parse().ok();
        for spelling in [
            json!("2026-01-02T04:04:05.5+01:00"),
            json!("2026-01-02T03:04:05.5"),
            json!("2026-01-02 03:04:05.500"),
            json!(1_767_323_045.5),
            json!(1_767_323_045_500_u64),
            json!("1767323045500"),
        ] {
            assert_eq!(read_time(&spelling), time, "{spelling}");
        }
        for nonsense in [json!("yesterday"), json!("NaN"), json!({"seconds": 1}), json!(1e30)] {
            assert_eq!(read_time(&nonsense), None, "{nonsense}");
        }
    }

    #[test]
    fn follows_the_apis_clock_only_where_ours_contradicts_it() {
        let clock = ApiClock::default();
        let now = SystemTime::now();
        clock.observe(now - Duration::from_millis(300), now);
        assert_eq!(*clock.0.lock().unwrap(), SignedDuration::ZERO);
        clock.observe(now - Duration::from_secs(3600), now);
        assert_eq!(*clock.0.lock().unwrap(), SignedDuration::from_secs(-3599));
    }
}
