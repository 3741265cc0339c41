//! Ctrl-C reaches Pulumi once. A second one would make it stop without recording its work.

use std::sync::atomic::{AtomicI32, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::process::{Pid, Signal, kill_process};
use tokio::signal::unix::{SignalKind, signal};

/// One keypress can arrive twice: from the terminal, and from a launcher that passes it on.
const SAME_KEYPRESS: Duration = Duration::from_secs(1);
const NOBODY: i32 = 0;
const TERMINAL_DELIVERS: i32 = -1;

static RECIPIENT: AtomicI32 = AtomicI32::new(NOBODY);

/// While this lives, an interrupt goes to Pulumi and does not end this process.
pub struct Forwarding;

impl Forwarding {
    /// `None` is for a Pulumi that shares our terminal, and gets Ctrl-C from it.
    pub fn to(process: Option<u32>) -> Self {
        RECIPIENT.store(process.map_or(TERMINAL_DELIVERS, u32::cast_signed), Ordering::Relaxed);
        Self
    }
}

impl Drop for Forwarding {
    fn drop(&mut self) {
        RECIPIENT.store(NOBODY, Ordering::Relaxed);
    }
}

/// Returns when an interrupt comes while Pulumi is not running.
pub async fn watch() -> Result<()> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut last: Option<Instant> = None;
    loop {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        if last.replace(Instant::now()).is_some_and(|last| last.elapsed() < SAME_KEYPRESS) {
            continue;
        }
        match RECIPIENT.load(Ordering::Relaxed) {
            NOBODY => bail!("interrupted"),
            TERMINAL_DELIVERS => {}
            // It may have ended just now.
            process => _ = Pid::from_raw(process).map(|process| kill_process(process, Signal::INT)),
        }
    }
}
