//! A Pulumi stack in a folder of its own, and the seconds that commands on it take.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use agentcloud_toolbox::cargo::PROVIDER;
use agentcloud_toolbox::{Run, pulumi, search_path};
use anyhow::{Result, ensure};
use serde_json::json;
use tempfile::TempDir;

use crate::api::Api;
use crate::language::Language;
use crate::program::Resource;
use crate::setup::{Contender, Setup};

pub struct Stack<'a> {
    setup: &'a Setup,
    api: &'a Api,
    folder: TempDir,
    language: Language,
    language_hosts: Vec<PathBuf>,
    /// As Pulumi counts them, with the stack itself.
    resources: usize,
}

impl<'a> Stack<'a> {
    pub fn new(setup: &'a Setup, api: &'a Api, resources: &[Resource]) -> Result<Self> {
        Self::written_in(Language::Yaml, setup, api, resources)
    }

    pub fn written_in(language: Language, setup: &'a Setup, api: &'a Api, resources: &[Resource]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let language_hosts = language.install(folder.path())?;
        let stack = Self { setup, api, folder, language, language_hosts, resources: resources.len() + 1 };
        stack.write_program(resources)?;
        stack.pulumi(&setup.ours, "stack init bench", "")?;
        Ok(stack)
    }

    pub fn up(&self, contender: &Contender, parallel: usize) -> Result<f64> {
        self.change(contender, "up", parallel, "created")
    }

    /// An update to another program, whose summary has to say what is `expected`.
    pub fn up_with(&self, resources: &[Resource], expected: &str) -> Result<f64> {
        self.write_program(resources)?;
        self.pulumi(&self.setup.ours, "up --yes --skip-preview", expected)
    }

    fn write_program(&self, resources: &[Resource]) -> Result<()> {
        self.language.write(resources, self.folder.path())
    }

    pub fn refresh(&self, contender: &Contender, parallel: usize) -> Result<f64> {
        self.change(contender, "refresh", parallel, "unchanged")
    }

    pub fn destroy(&self, contender: &Contender, parallel: usize) -> Result<f64> {
        self.change(contender, "destroy", parallel, "deleted")
    }

    fn change(&self, contender: &Contender, command: &str, parallel: usize, result: &str) -> Result<f64> {
        let arguments = format!("{command} --yes --skip-preview --parallel {parallel}");
        self.pulumi(contender, &arguments, &format!(" {} {result}", self.resources))
    }

    pub fn preview(&self) -> Result<f64> {
        self.pulumi(&self.setup.ours, "preview", &format!(" {} to create", self.resources))
    }

    pub async fn plan(&self) -> Result<f64> {
        self.infra("plan", &format!("{} to create", self.resources - 1)).await
    }

    /// As `up_with`, but with the preview that a user gets.
    pub fn previewed_up_with(&self, resources: &[Resource], expected: &str) -> Result<f64> {
        self.write_program(resources)?;
        self.pulumi(&self.setup.ours, "up --yes", expected)
    }

    pub async fn apply(&self, resources: &[Resource], expected: &str) -> Result<f64> {
        self.write_program(resources)?;
        self.infra("apply --yes", expected).await
    }

    async fn infra(&self, command: &str, expected: &str) -> Result<f64> {
        let backend = pulumi::isolation(self.folder.path())?.into_iter().find(|(name, _)| name == "PULUMI_BACKEND_URL");
        self.api.set(json!({"backend_url": backend.map(|(_, url)| url)})).await?;
        self.timed(
            &self.setup.infra(),
            &self.setup.ours,
            &format!("{command} --stack bench --allow-unsigned"),
            expected,
        )
    }

    fn pulumi(&self, contender: &Contender, arguments: &str, expected: &str) -> Result<f64> {
        self.timed(&self.setup.engine.join("pulumi"), contender, arguments, expected)
    }

    fn timed(&self, program: &Path, contender: &Contender, arguments: &str, expected: &str) -> Result<f64> {
        let plugins = tempfile::tempdir()?;
        std::os::unix::fs::symlink(&contender.binary, plugins.path().join(PROVIDER))?;
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&self.folder).env_clear();
        command.envs(self.api.variables()).envs(contender.variables.clone());
        command.envs(pulumi::isolation(self.folder.path())?).env("USER", "bench");
        let programs = [plugins.path().to_owned(), self.setup.engine.clone()];
        command.env("PATH", search_path(programs.into_iter().chain(self.language_hosts.clone()))?);
        // With checkpoints, the engine's own writing is all that one would measure.
        command.env("PULUMI_SKIP_CHECKPOINTS", "true");

        let clock = Instant::now();
        let output = tokio::task::block_in_place(|| command.run())?;
        let seconds = clock.elapsed().as_secs_f64();
        ensure!(output.contains(expected), "`{arguments}` did not say \"{expected}\":\n{output}");
        Ok(seconds)
    }
}
