//! Runs a command line in the container, or on the host, with nothing inherited from the harness.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use testcontainers::core::ExecCommand;
use tokio::task::JoinHandle;

use crate::Variables;
use crate::suite::Suite;

/// Only ends a hang. Nothing is expected to come near it.
const GIVE_UP: Duration = Duration::from_secs(600);

pub struct Running {
    pub line: String,
    /// Holds `pid`, `stdout`, `stderr` and `status`.
    records: PathBuf,
    waiting: JoinHandle<Result<()>>,
}

pub struct Finished {
    pub status: String,
    pub stdout: String,
    pub stderr: String,
}

pub fn start(folder: &Path, environment: &Variables, line: &str) -> Result<Running> {
    let records = tempfile::tempdir_in(Suite::get().folder())?.keep();
    let script = r#"cd "$1" && sh -c 'echo $$ >"$0/pid"; eval "$1"' "$0" "$2" >"$0/stdout" 2>"$0/stderr" </dev/null; echo $? >"$0/status""#;
    let mut words = vec!["env".to_owned(), "-i".into()];
    words.extend(environment.iter().map(|(name, value)| format!("{name}={value}")));
    words.extend(
        ["/bin/sh", "-c", script, &records.to_string_lossy(), &folder.to_string_lossy(), line].map(str::to_owned),
    );
    let waiting = tokio::spawn(async move {
        match Suite::get().container() {
            Some(container) => drop(container.exec(ExecCommand::new(words)).await?.stdout_to_vec().await?),
            None => drop(tokio::process::Command::new(&words[0]).args(&words[1..]).output().await?),
        }
        Ok(())
    });
    Ok(Running { line: line.to_owned(), records, waiting })
}

impl Running {
    /// The line must start with `exec`, for the signal to reach the program and not its shell.
    pub async fn signal(&self, name: &str) -> Result<()> {
        signal(name, &self.records.join("pid")).await
    }

    pub async fn finish(self) -> Result<Finished> {
        tokio::time::timeout(GIVE_UP, self.waiting).await.with_context(|| format!("`{}` hangs", self.line))???;
        let read =
            |name| std::fs::read(self.records.join(name)).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Finished { status: read("status")?.trim().to_owned(), stdout: read("stdout")?, stderr: read("stderr")? })
    }
}

/// Signals the process whose ID is in the file, from where that ID is valid.
pub async fn signal(name: &str, pid_file: &Path) -> Result<()> {
    let pid: u32 = std::fs::read_to_string(pid_file)?.trim().parse()?;
    let finished = start(Path::new("/"), &Variables::new(), &format!("kill -{name} {pid}"))?.finish().await?;
    anyhow::ensure!(finished.status == "0", "cannot send {name}: {}", finished.stderr);
    Ok(())
}

/// Polls for something that is about to happen.
pub async fn eventually(what: &str, mut happened: impl AsyncFnMut() -> Result<bool>) -> Result<()> {
    let polling = async {
        while !happened().await? {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Ok(())
    };
    tokio::time::timeout(Duration::from_secs(120), polling)
        .await
        .with_context(|| format!("still waiting for {what}"))?
}
