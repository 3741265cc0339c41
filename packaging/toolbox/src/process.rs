//! Running programs.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// A program that the user has to install. The suite leaves out what needs it; other errors stop it.
#[derive(Debug)]
pub struct Missing(String);

impl std::fmt::Display for Missing {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Missing {}

pub fn require(program: &str, purpose: &str) -> Result<PathBuf> {
    Ok(which::which(program).map_err(|_| Missing(format!("`{program}` is not on PATH, and is needed to {purpose}")))?)
}

/// `PATH` with these folders in front.
pub fn search_path(first: impl IntoIterator<Item = PathBuf>) -> Result<OsString> {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths(first.into_iter().chain(std::env::split_paths(&inherited)))?)
}

pub trait Run {
    /// Runs to the end and returns stdout. A failure's message has all that the program said.
    fn run(&mut self) -> Result<String>;

    /// Runs with the output left on the terminal.
    fn run_visibly(&mut self) -> Result<()>;
}

fn command_line(command: &Command) -> String {
    let words: Vec<_> =
        [command.get_program()].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}

impl Run for Command {
    fn run(&mut self) -> Result<String> {
        let output = self.output().with_context(|| format!("cannot start `{}`", command_line(self)))?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{}` failed ({}):\n{stdout}{stderr}", command_line(self), output.status);
        Ok(stdout.into_owned())
    }

    fn run_visibly(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("cannot start `{}`", command_line(self)))?;
        ensure!(status.success(), "`{}` failed ({status})", command_line(self));
        Ok(())
    }
}
