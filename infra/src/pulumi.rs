//! Runs the Pulumi CLI on one backend, with one plugin.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::process::{Child, Command};

use crate::backend::Backend;
use crate::events::Events;
use crate::interrupts::Forwarding;
use crate::prompt;

/// Each would make Pulumi run another plugin than the one at the front of `PATH`.
const PLUGIN_OVERRIDES: [&str; 2] = ["PULUMI_DEBUG_PROVIDERS", "PULUMI_IGNORE_AMBIENT_PLUGINS"];

/// Pulumi repeats this for a plugin on `PATH`, which is where we put it on purpose.
const OWN_PLUGIN_WARNING: &str = "using pulumi-resource-agentcloud from $PATH";

pub struct Pulumi {
    folder: PathBuf,
    stack: String,
    environment: Vec<(&'static str, OsString)>,
    /// Keeps stdout free for the JSON result.
    progress_to_stderr: bool,
    pub scratch: TempDir,
}

impl Pulumi {
    pub fn new(
        folder: &Path,
        stack: &str,
        backend: &Backend,
        plugin_folder: &Path,
        progress_to_stderr: bool,
    ) -> Result<Self> {
        let scratch =
            tempfile::Builder::new().permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700)).tempdir()?;
        // Pulumi records each backend that it opens as a login, so it gets a copy of the user's to write to.
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let logins = variable("PULUMI_CREDENTIALS_PATH")
            .or(variable("PULUMI_HOME"))
            .or(variable("HOME").map(|home| home.join(".pulumi")));
        if let Some(logins) = logins.map(|folder| folder.join("credentials.json")).filter(|file| file.exists()) {
            std::fs::copy(logins, scratch.path().join("credentials.json"))?;
        }
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let mut environment = vec![
            (
                "PATH",
                std::env::join_paths([plugin_folder.to_owned()].into_iter().chain(std::env::split_paths(&inherited)))?,
            ),
            ("PULUMI_BACKEND_URL", backend.url.clone().into()),
            ("PULUMI_CREDENTIALS_PATH", scratch.path().into()),
            ("PULUMI_STACK", stack.into()),
        ];
        environment.extend(backend.postgres_password.clone().map(|password| ("PGPASSWORD", password.into())));
        Ok(Self { folder: folder.to_owned(), stack: stack.to_owned(), environment, progress_to_stderr, scratch })
    }

    pub fn set(&mut self, name: &'static str, value: &str) {
        self.environment.push((name, value.into()));
    }

    fn command(&self) -> Command {
        let mut command = Command::new("pulumi");
        command.current_dir(&self.folder).envs(self.environment.iter().cloned());
        PLUGIN_OVERRIDES.iter().for_each(|name| _ = command.env_remove(name));
        command
    }

    /// In a process group of its own, so that Ctrl-C reaches it only through us.
    fn start(command: &mut Command, own_group: bool) -> Result<(Child, Forwarding)> {
        if own_group {
            command.process_group(0);
        }
        let child = command.spawn().context("cannot start `pulumi`; it has to be installed and on PATH")?;
        let forwarding = Forwarding::to(child.id().filter(|_| own_group));
        Ok((child, forwarding))
    }

    fn unattended(&self, arguments: &[&str]) -> Command {
        let mut command = self.command();
        command
            .args(arguments)
            .args(["--non-interactive", "--color", "never"])
            .stdin(Stdio::null())
            .stderr(Stdio::piped());
        command
    }

    /// Runs a short command and returns its stdout.
    pub async fn capture(&self, arguments: &[&str]) -> Result<String> {
        let (child, _forwarding) = Self::start(self.unattended(arguments).stdout(Stdio::piped()), true)?;
        let output = child.wait_with_output().await?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            bail!("`pulumi {} {}` failed: {}", arguments[0], arguments[1], said.trim().trim_start_matches("error: "));
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    pub async fn capture_for_stack(&self, arguments: &[&str]) -> Result<String> {
        self.capture(&[arguments, &["--stack", &self.stack]].concat()).await
    }

    /// Runs an operation on the stack, with its progress on the terminal.
    pub async fn operate(&self, arguments: &[&str]) -> Result<Events> {
        let log = tempfile::NamedTempFile::new_in(&self.scratch)?;
        let mut command = self.unattended(arguments);
        // Pulumi has --event-log only with this variable, which its own Automation API sets too.
        command.env("PULUMI_DEBUG_COMMANDS", "true").args(["--stack", &self.stack, "--event-log"]).arg(log.path());
        let (mut child, _forwarding) = Self::start(command.stdout(Stdio::piped()), true)?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("Pulumi has no output")?;
        let (_, complaints) = tokio::try_join!(relay(stdout, self.progress_to_stderr), relay(stderr, true))?;
        let failure = (!child.wait().await?.success()).then_some(complaints);
        let mut events = Events::parse(&String::from_utf8_lossy(&std::fs::read(log.path())?), failure);
        events.diagnostics.retain(|diagnostic| !diagnostic.message.contains(OWN_PLUGIN_WARNING));
        Ok(events)
    }

    /// Hands the terminal over.
    pub async fn pass_through(&self, arguments: &[String]) -> Result<ExitStatus> {
        let mut command = self.command();
        if self.progress_to_stderr {
            command.stdout(std::io::stderr());
        }
        let (mut child, _forwarding) = Self::start(command.args(arguments), !prompt::has_terminal())?;
        Ok(child.wait().await?)
    }
}

/// Passes Pulumi's lines on as they come, and returns them.
async fn relay(from: impl AsyncRead + Unpin, to_stderr: bool) -> Result<String> {
    let (mut lines, mut said) = (BufReader::new(from).split(b'\n'), String::new());
    while let Some(line) = lines.next_segment().await? {
        let line = String::from_utf8_lossy(&line);
        if !line.contains(OWN_PLUGIN_WARNING) {
            // A reader that has gone away must not stop an update halfway.
            let _ =
                if to_stderr { writeln!(std::io::stderr(), "{line}") } else { writeln!(std::io::stdout(), "{line}") };
            said.extend([&line, "\n"]);
        }
    }
    Ok(said)
}
