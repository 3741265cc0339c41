//! Shows that long work goes on.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// A terminal gets a spinner, and a log a line now and then.
pub fn with_progress(message: String, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let spinner = ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{spinner} {msg} ({elapsed})")?);
    if !spinner.is_hidden() {
        spinner.set_message(message);
        spinner.enable_steady_tick(Duration::from_millis(200));
        return work().inspect(|()| spinner.finish());
    }
    eprintln!("{message}");
    let (_working, ended) = mpsc::channel::<()>();
    std::thread::spawn(move || {
        while ended.recv_timeout(LOG_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            eprintln!("  still at it, after {} s", spinner.elapsed().as_secs());
        }
    });
    work()
}
