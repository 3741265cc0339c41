//! Forwards Ctrl-C, SIGTERM and a closed terminal to Pulumi as a single SIGINT. A second one would make it exit without
//! saving its state.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use tokio::signal::unix::{SignalKind, signal};

/// One keypress can arrive twice: from the terminal, and from a launcher that passes it on.
const SAME_KEYPRESS: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
struct Recipient {
    process: Pid,
    /// It gets Ctrl-C from the terminal itself.
    shares_terminal: bool,
}

/// Each run of Pulumi that is under way.
static RECIPIENTS: Mutex<Vec<Recipient>> = Mutex::new(Vec::new());
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

fn recipients() -> MutexGuard<'static, Vec<Recipient>> {
    RECIPIENTS.lock().expect("nothing panics while it holds the lock")
}

/// While this lives, an interrupt goes to Pulumi and does not end this process.
pub struct Forwarding(Option<Pid>);

impl Forwarding {
    pub fn to(process: Option<u32>, shares_terminal: bool) -> Self {
        let process = process.and_then(|id| Pid::from_raw(id.cast_signed()));
        recipients().extend(process.map(|process| Recipient { process, shares_terminal }));
        Self(process)
    }
}

impl Drop for Forwarding {
    fn drop(&mut self) {
        recipients().retain(|recipient| Some(recipient.process) != self.0);
    }
}

/// Fails after an interrupt. Pulumi may still succeed if it was nearly done, but no further work may start.
pub fn ensure_none() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}

/// Detects `nohup`. Safe Rust cannot query a signal's disposition, so this tests a child process, which inherits it.
fn hangups_are_ignored() -> bool {
    Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).status().is_ok_and(|status| status.success())
}

/// Returns when an interrupt comes while Pulumi is not running.
pub async fn watch() -> Result<()> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = (!hangups_are_ignored()).then(|| signal(SignalKind::hangup())).transpose()?;
    let mut last: Option<Instant> = None;
    loop {
        let received = tokio::select! {
            _ = interrupt.recv() => Signal::INT,
            _ = terminate.recv() => Signal::TERM,
            Some(()) = async { hangup.as_mut()?.recv().await } => Signal::HUP,
        };
        // Only a second Ctrl-C asks for a harder stop. A CI runner follows its SIGINT with a SIGTERM by itself.
        if last.replace(Instant::now()).is_some_and(|last| received != Signal::INT || last.elapsed() < SAME_KEYPRESS) {
            continue;
        }
        INTERRUPTED.store(true, Ordering::Relaxed);
        let recipients = recipients();
        ensure!(!recipients.is_empty(), "interrupted");
        for recipient in recipients.iter().filter(|it| !(it.shares_terminal && received == Signal::INT)) {
            // It may have ended just now.
            _ = kill_process(recipient.process, Signal::INT);
        }
    }
}
