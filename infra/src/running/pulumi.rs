//! Runs the Pulumi CLI on one backend, with one plugin.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, anyhow, bail};
use semver::Version;
use tokio::process::{Child, Command};

use super::backend::Backend;
use super::interrupts::{self, Forwarding};
use super::scratch::Scratch;
use super::stack_names::{Listing, owner_of, short_name};
use super::{environment, logins, postgres};
use crate::printing::console::listed;

const OLDEST_ENGINE: Version = Version::new(3, 125, 0);

pub struct Pulumi<'a> {
    folder: PathBuf,
    /// With its owner, where that is known.
    pub stack: String,
    pub is_on_a_service: bool,
    /// The oldest supported Pulumi version, and the feature to name in the error.
    needs: (Version, &'static str),
    environment: Vec<(&'static str, OsString)>,
    pub scratch: &'a Scratch,
}

impl<'a> Pulumi<'a> {
    pub fn new(
        folder: &Path,
        stack: &str,
        backend: &Backend,
        plugin_folder: &Path,
        scratch: &'a Scratch,
    ) -> Result<Self> {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path =
            std::env::join_paths([plugin_folder.to_owned()].into_iter().chain(std::env::split_paths(&inherited)))?;
        let mut environment = vec![
            ("PATH", path),
            (
                "PULUMI_CREDENTIALS_PATH",
                logins::private_folder(scratch, logins::users_folder().as_deref(), backend)?.into(),
            ),
        ];
        environment.extend(environment::files_by_absolute_path());
        let mut url = backend.url.clone();
        let mut needs = (OLDEST_ENGINE, "agentcloud-infra");
        if url.starts_with("postgres:") {
            let access = postgres::access(&url, backend.postgres_password.as_deref(), scratch.path())?;
            environment.extend(access.variable);
            url = access.url;
            needs = access.needs;
        }
        environment.push(("PULUMI_BACKEND_URL", url.into()));
        Ok(Self {
            folder: folder.to_owned(),
            stack: stack.to_owned(),
            is_on_a_service: backend.is_service(),
            needs,
            environment,
            scratch,
        })
    }

    pub fn set(&mut self, name: &'static str, value: &str) {
        self.environment.push((name, value.into()));
    }

    /// Makes previews leave new IDs unknown. In a plan that enforces values, a placeholder would not match the real ID.
    pub fn leave_new_ids_unknown(&mut self) {
        self.set("AC_PREVIEW_IDS", "unknown");
    }

    /// A command with Pulumi's environment. `program` is Pulumi, or a wrapper that starts it.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        environment::withheld().for_each(|(name, _)| _ = command.env_remove(name));
        command.current_dir(&self.folder).envs(self.environment.iter().cloned()).env("PULUMI_STACK", &self.stack);
        command
    }

    pub(super) fn unattended(&self, arguments: &[&str]) -> Command {
        let mut command = self.command("pulumi");
        command.args(arguments).args(["--non-interactive", "--color", "never"]).stdin(Stdio::null());
        command
    }

    /// Starts the command in its own process group, so that it gets only the signals that we forward.
    pub(super) fn spawn(mut command: Command) -> Result<Child> {
        command.process_group(0).spawn().context("cannot start `pulumi`; it has to be installed and on PATH")
    }

    /// Its stdout, or its stderr if it failed.
    async fn outcome(&self, arguments: &[&str]) -> Result<Result<String, String>> {
        let mut command = self.unattended(arguments);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = Self::spawn(command)?;
        let _forwarding = Forwarding::to(child.id(), false);
        let output = child.wait_with_output().await?;
        Ok(match output.status.success() {
            true => Ok(String::from_utf8(output.stdout)?),
            false => Err(String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ").to_owned()),
        })
    }

    /// `None` for a build from source, which may have no version.
    pub async fn version(&self) -> Result<Option<Version>> {
        let said = self.outcome(&["version"]).await?.map_err(|said| anyhow!("`pulumi version` failed: {said}"))?;
        Ok(Version::parse(said.trim().trim_start_matches('v')).ok())
    }

    /// Getting the version takes a run of Pulumi, so most commands check it only after a failure.
    pub fn ensure_new_enough(&self, version: Option<&Version>) -> Result<()> {
        let (needed, who) = &self.needs;
        match version.filter(|version| **version < *needed) {
            Some(version) => bail!("{who} needs Pulumi {needed} or later, and this is {version}\nhint: upgrade Pulumi"),
            None => Ok(()),
        }
    }

    /// Runs a short command and returns its stdout.
    pub async fn capture(&self, arguments: &[&str]) -> Result<String> {
        let said = match self.outcome(arguments).await? {
            Ok(stdout) => return Ok(stdout),
            Err(said) => said,
        };
        interrupts::ensure_none()?;
        self.ensure_new_enough(self.version().await?.as_ref())?;
        if !arguments.starts_with(&["stack", "ls"]) {
            self.ensure_stack_was_found(&said).await?;
        }
        bail!("`pulumi {}` failed: {said}", arguments[..arguments.len().min(2)].join(" "))
    }

    /// The stacks on the backend, of this Pulumi project or of `all`.
    pub async fn stacks(&self, all: bool) -> Result<Listing> {
        self.list_stacks(&format!("--all={all}")).await
    }

    /// The stacks of this Pulumi project, each with its owner.
    pub async fn stacks_by_full_name(&self) -> Result<Listing> {
        self.list_stacks("--fully-qualify-stack-names").await
    }

    async fn list_stacks(&self, flag: &str) -> Result<Listing> {
        // Boxed, since a command that fails may list the stacks.
        Ok(serde_json::from_str(&Box::pin(self.capture(&["stack", "ls", "--json", flag])).await?)?)
    }

    /// Says which other Pulumi projects have a stack of this name, if any does.
    pub async fn where_else_the_stack_is(&self) -> Option<String> {
        let stacks = self.stacks(true).await.ok()?;
        let name = short_name(&self.stack);
        let projects = stacks.projects_with(name);
        (!projects.is_empty()).then(|| {
            format!(
                "the backend keeps a stack {name} under the Pulumi project {}\n\
                 hint: if you renamed the project, put that name back in its file",
                projects.join(", and one under ")
            )
        })
    }

    /// Improves Pulumi's "no stack named" error, which does not mention that stacks are scoped by project name and
    /// owner.
    pub(super) async fn ensure_stack_was_found(&self, said: &str) -> Result<()> {
        if !said.contains(&format!("no stack named '{}' found", self.stack)) {
            return Ok(());
        }
        let stacks = self.stacks(false).await.unwrap_or_default();
        if let Some(theirs) = stacks.namesakes(&self.stack).next().filter(|_| owner_of(&self.stack).is_none()) {
            bail!(
                "the Pulumi service has the stack as {theirs}, and its file does not record that owner\n\
                 hint: `agentcloud-infra init --stack {theirs} --project-id ID` records it"
            );
        }
        let elsewhere = self.where_else_the_stack_is().await;
        if self.is_on_a_service {
            // Another team's project may well have a stack of this name, so that is only an aside here.
            let aside = elsewhere.map(|elsewhere| format!("\nnote: {elsewhere}")).unwrap_or_default();
            bail!("{}{aside}", self.stack_is_hidden());
        }
        if let Some(elsewhere) = elsewhere {
            bail!("this Pulumi project has no stack named '{}', but {elsewhere}", self.stack);
        }
        let stacks: Vec<&str> = stacks.names().collect();
        let others = if stacks.is_empty() { String::new() } else { format!("it has {}. ", listed(&stacks, "and")) };
        bail!("the backend has no stack named '{}'\nhint: {others}`agentcloud-infra init` makes a new one", self.stack)
    }

    /// A Pulumi service answers alike for a stack that does not exist, and for one that the user may not see.
    pub fn stack_is_hidden(&self) -> String {
        format!(
            "the Pulumi service shows you no stack {}\n\
             hint: ask its owner for access. `agentcloud-infra pulumi -- whoami` says who you are logged in as",
            self.stack
        )
    }

    pub async fn capture_for_stack(&self, arguments: &[&str]) -> Result<String> {
        self.capture(&[arguments, &["--stack", &self.stack]].concat()).await
    }
}
