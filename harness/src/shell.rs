//! Runs a command line in the container, or on the host, with nothing inherited from the harness.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::Variables;

/// The time limit of a command. It only ends a hang, and no scenario should come near it.
const GIVE_UP: Duration = Duration::from_secs(600);

/// Runs the command line `$2` in the folder `$1`, and saves its process ID, output and status in the folder `$0`.
const RECORDED: &str = r#"cd "$1" && sh -c 'echo $$ >"$0/pid"; eval "$1"' "$0" "$2" >"$0/stdout" 2>"$0/stderr" </dev/null; echo $? >"$0/ending"; mv "$0/ending" "$0/status""#;

pub struct Shell {
    /// Each command's process ID, output and exit status are saved below this folder.
    pub folder: PathBuf,
    /// The container runs each script whose path is written here. With none, commands run on the host.
    pub queue: Option<File>,
}

pub struct Running {
    pub line: String,
    pub started: Instant,
    /// Holds `pid`, `stdout`, `stderr` and, at the end, `status`.
    records: PathBuf,
}

pub struct Finished {
    pub status: String,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    pub fn start(&self, folder: &Path, environment: &Variables, line: &str) -> Result<Running> {
        let records = tempfile::tempdir_in(&self.folder)?.keep();
        let mut words = vec!["env".to_owned(), "-i".into()];
        words.extend(environment.iter().map(|(name, value)| format!("{name}={value}")));
        words.extend(
            ["/bin/sh", "-c", RECORDED, &records.to_string_lossy(), &folder.to_string_lossy(), line].map(str::to_owned),
        );
        match self.queue.as_ref() {
            Some(mut queue) => {
                // The script removes itself, since the environment may hold a real credential.
                let script = records.join("script");
                fs::write(
                    &script,
                    format!("rm \"$0\"; exec {}\n", shlex::try_join(words.iter().map(String::as_str))?),
                )?;
                queue.write_all(format!("{}\n", script.display()).as_bytes())?;
            }
            None => drop(tokio::process::Command::new(&words[0]).args(&words[1..]).spawn()?),
        }
        Ok(Running { line: line.to_owned(), started: Instant::now(), records })
    }

    /// Signals the process whose ID is in the file. `kill` runs in the container, which has process IDs of its own.
    pub async fn signal(&self, name: &str, pid_file: &Path) -> Result<()> {
        let pid: u32 = fs::read_to_string(pid_file)?.trim().parse()?;
        let finished = self.start(Path::new("/"), &Variables::new(), &format!("kill -{name} {pid}"))?.finish().await?;
        ensure!(finished.status == "0", "cannot send {name}: {}", finished.stderr);
        Ok(())
    }
}

impl Running {
    /// The line must start with `exec`, for this to be the program's ID and not its shell's.
    pub fn pid_file(&self) -> PathBuf {
        self.records.join("pid")
    }

    pub async fn finish(self) -> Result<Finished> {
        poll(&format!("`{}` to end", self.line), GIVE_UP, async || Ok(self.records.join("status").exists())).await?;
        let read = |name| fs::read(self.records.join(name)).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Finished { status: read("status")?.trim().to_owned(), stdout: read("stdout")?, stderr: read("stderr")? })
    }
}

/// Polls for something that is about to happen.
pub async fn eventually(what: &str, happened: impl AsyncFnMut() -> Result<bool>) -> Result<()> {
    poll(what, Duration::from_secs(120), happened).await
}

async fn poll(what: &str, limit: Duration, mut happened: impl AsyncFnMut() -> Result<bool>) -> Result<()> {
    let polling = async {
        while !happened().await? {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Ok(())
    };
    tokio::time::timeout(limit, polling).await.with_context(|| format!("still waiting for {what}"))?
}
