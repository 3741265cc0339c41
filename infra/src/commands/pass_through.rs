//! `pulumi -- ARGS`: any Pulumi command, on the stack and its backend.

use std::io::IsTerminal;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Result, ensure};
use semver::Version;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};

use crate::printing::console::Stream;
use crate::printing::prompt;
use crate::reading::events::OWN_PLUGIN_WARNING;
use crate::running::interrupts::{self, Forwarding};
use crate::running::pulumi::Pulumi;

/// Older engines ignore `PULUMI_STACK`, and act on the stack that was last selected.
const FIRST_TO_READ_THE_VARIABLE: Version = Version::new(3, 154, 0);
/// A closed terminal would end Pulumi at once, with the stack locked. It gets Ctrl-C from us instead.
const WITHOUT_HANGUP: &str = r#"trap '' HUP; exec pulumi "$@""#;
/// A prompt does not end in a newline, so a partial line is passed on after this long.
const WAIT_FOR_LINE_END: Duration = Duration::from_millis(200);

/// Returns Pulumi's exit status.
pub async fn run(pulumi: &Pulumi<'_>, arguments: &[String], stdout_is_taken: bool) -> Result<i32> {
    let mut arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    if let Some(flag) = missing_end_of_move(&arguments) {
        arguments.splice(2..2, [flag, pulumi.stack.as_str()]);
    }
    let mut command = pulumi.command("/bin/sh");
    command.args(["-c", WITHOUT_HANGUP, "pulumi"]);
    if needs_stack_flag(pulumi, &arguments).await? {
        // It goes first, so that a --stack among the user's arguments overrides it.
        command.arg(format!("--stack={}", pulumi.stack));
    }
    interrupts::ensure_none()?;

    let shares_terminal = prompt::has_terminal();
    if !shares_terminal {
        command.process_group(0);
    }
    // Pulumi draws its display and asks its questions only if stdout is the terminal itself.
    let keeps_stdout = std::io::stdout().is_terminal() && !stdout_is_taken;
    command.stdout(if keeps_stdout { Stdio::inherit() } else { Stdio::piped() }).stderr(Stdio::piped());
    let mut child = command.args(arguments).spawn()?;
    let _forwarding = Forwarding::to(child.id(), shares_terminal);
    let stdout = if stdout_is_taken { Stream::Err } else { Stream::Out };
    tokio::try_join!(relay(child.stdout.take(), stdout), relay(child.stderr.take(), Stream::Err))?;
    Ok(child.wait().await?.code().unwrap_or(1))
}

pub fn may_run_the_provider(arguments: &[String]) -> bool {
    let without_provider = ["cancel", "config", "env", "stack", "state", "whoami"];
    arguments.first().is_none_or(|command| !without_provider.contains(&command.as_str()))
}

/// `state move` has no `--stack`. The stack is passed as `--source` or `--dest`, whichever the user left out.
fn missing_end_of_move(arguments: &[&str]) -> Option<&'static str> {
    let flags = arguments.strip_prefix(&["state", "move"])?;
    let has = |flag: &str| flags.iter().any(|word| word.split('=').next() == Some(flag));
    match (has("--source"), has("--dest")) {
        (false, true) => Some("--source"),
        (true, false) => Some("--dest"),
        _ => None,
    }
}

async fn needs_stack_flag(pulumi: &Pulumi<'_>, arguments: &[&str]) -> Result<bool> {
    if arguments.iter().take_while(|word| **word != "--").any(|word| ["--stack", "-s"].contains(word)) {
        return Ok(false);
    }
    let version = pulumi.version().await?;
    pulumi.ensure_new_enough(version.as_ref())?;
    if version.is_none_or(|version| version >= FIRST_TO_READ_THE_VARIABLE) {
        return Ok(false);
    }
    let words: Vec<&str> = arguments.iter().copied().filter(|word| !word.starts_with('-')).collect();
    // These commands reject `--stack` when they are also given a stack's name.
    if matches!(words[..], ["stack", "init" | "rm" | "select", _, ..]) {
        return Ok(false);
    }
    let mut help = pulumi.command("pulumi");
    let help = help.arg("--help=true").args(arguments).stdin(Stdio::null()).output().await?;
    ensure!(help.status.success(), "Pulumi refuses the arguments: {}", String::from_utf8_lossy(&help.stderr).trim());
    Ok(String::from_utf8_lossy(&help.stdout).contains("--stack string"))
}

/// Copies Pulumi's output line by line, without its warning about our plugin. JSON that quotes the warning is kept.
async fn relay(from: Option<impl AsyncRead + Unpin>, to: Stream) -> Result<()> {
    let Some(mut from) = from.map(BufReader::new) else { return Ok(()) };
    let mut line = Vec::new();
    loop {
        let read = tokio::time::timeout(WAIT_FOR_LINE_END, from.read_until(b'\n', &mut line)).await;
        if read.ok().transpose()? == Some(0) && line.is_empty() {
            return Ok(());
        }
        let text = String::from_utf8_lossy(&line);
        if !text.contains(OWN_PLUGIN_WARNING) || text.contains('"') {
            to.write(&line);
        }
        line.clear();
    }
}
