//! A stack that is ready to work on: its plugin checked and started, and its backend known.

use std::path::Path;

use agentcloud_api::Secrets;
use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};
use tokio::sync::OnceCell;

use crate::printing::console::{listed, shell_word};
use crate::printing::prompt;
use crate::printing::report::Report;
use crate::reading::state::State;
use crate::running::backend::Backend;
use crate::running::platform::Platform;
use crate::running::plugin::Plugin;
use crate::running::project::{Project, StackConfig};
use crate::running::pulumi::Pulumi;
use crate::running::scratch::Scratch;
use crate::running::stack_names::{short_name, with_owner};
use crate::running::verification::Checked;
use crate::running::{environment, esc};

pub struct Stack<'a> {
    /// As the user gave it, or as its file has it.
    pub name: String,
    pub project_id: String,
    pub api_url: Option<String>,
    pub has_secrets_key: bool,
    pub project: Project,
    pub platform: Platform,
    pub plugin: &'a Plugin,
    pub pulumi: Pulumi<'a>,
    /// The cache of `secrets::of_stack`.
    pub(super) secrets: OnceCell<Secrets>,
}

/// What every command gets once the plugin is verified.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub cwd: &'a Path,
    /// The stack that the user named.
    pub stack: Option<&'a str>,
    pub checked: &'a Checked,
    pub plugin: &'a Plugin,
    pub scratch: &'a Scratch,
}

impl Setting<'_> {
    /// The stack's project, name and config, as far as the files tell.
    pub fn find_stack(&self) -> Result<(Project, String, StackConfig)> {
        let project = Project::open(self.cwd, self.checked.facts.version)?;
        let name = self.stack.map(str::to_owned).map_or_else(|| project.only_stack(), Ok)?;
        let config = project.config(&name)?;
        Ok((project, name, config))
    }

    /// A client for the stack's project. This also records the stack and the project in the report.
    pub fn platform(
        &self,
        project: &Project,
        stack: &str,
        config: &StackConfig,
        report: &mut Report,
    ) -> Result<Platform> {
        let Some(project_id) = &config.project_id else {
            let init = format!("`agentcloud-infra init --stack {} --project-id ID`", shell_word(stack));
            let stacks = project.stacks();
            if project.stack_file(stack).is_some() || stacks.is_empty() {
                bail!("the stack {stack} has no agentcloud:projectId\nhint: run {init}");
            }
            bail!("this folder has no stack named {stack}\nhint: it has {}", listed(&stacks, "and"));
        };
        report.stack = Some(stack.to_owned());
        report.project_id = Some(project_id.clone());
        Platform::new(config.api_url.as_deref(), project_id.clone(), self.checked.facts.version)
    }
}

impl<'a> Stack<'a> {
    pub async fn open(setting: Setting<'a>, report: &mut Report) -> Result<Self> {
        let stack = Self::open_without_esc(setting, report).await?;
        esc::ensure_agreement(&stack.pulumi, &stack.project_id, stack.api_url.as_deref()).await?;
        Ok(stack)
    }

    /// For work that runs no provider, such as the repair of the stack's list of ESC environments.
    pub async fn open_without_esc(setting: Setting<'a>, report: &mut Report) -> Result<Self> {
        let (project, name, config) = setting.find_stack()?;
        Self::connect(setting, project, name, config, report).await
    }

    /// For reading the state with its secrets still encrypted. It never prompts for the passphrase.
    pub async fn open_without_passphrase(setting: Setting<'a>, report: &mut Report) -> Result<Self> {
        let (project, name, config) = setting.find_stack()?;
        Self::connect(setting, project, name, StackConfig { has_passphrase: false, ..config }, report).await
    }

    pub async fn connect(
        setting: Setting<'a>,
        project: Project,
        name: String,
        config: StackConfig,
        report: &mut Report,
    ) -> Result<Self> {
        let Setting { cwd, checked, plugin, scratch, .. } = setting;
        let platform = setting.platform(&project, &name, &config, report)?;
        let project_id = platform.project.clone();
        let StackConfig { api_url, owner, has_passphrase, has_secrets_key, .. } = config;
        plugin.configure(&project_id, api_url.as_deref()).await?;
        let backend = Backend::parse(&platform.backend_url(short_name(&name)).await?)?;
        report.backend = Some(backend.url.clone());
        let ignored = environment::ignored();
        if !ignored.is_empty() {
            report.warn(&format!("these variables are not passed on to Pulumi: {}", ignored.join(", ")));
        }
        let full_name = match owner.filter(|_| backend.is_service()) {
            Some(owner) => with_owner(&name, &owner)?,
            None => name.clone(),
        };
        let mut pulumi = Pulumi::new(cwd, &full_name, &backend, &checked.folder, scratch)?;
        if has_passphrase && let Some(passphrase) = prompt::passphrase(false).await? {
            pulumi.set("PULUMI_CONFIG_PASSPHRASE", &passphrase);
        }
        Ok(Self {
            name,
            project_id,
            api_url,
            has_secrets_key,
            project,
            platform,
            plugin,
            pulumi,
            secrets: OnceCell::new(),
        })
    }

    /// The stack's state, with its secrets still encrypted.
    pub async fn state(&self) -> Result<State> {
        self.state_of(&self.pulumi.stack).await
    }

    /// The state of any stack on the same backend.
    pub async fn state_of(&self, stack: &str) -> Result<State> {
        let exported = self.pulumi.capture(&["stack", "export", "--stack", stack]).await?;
        State::parse(&exported).with_context(|| format!("cannot read the state of {stack}"))
    }

    pub async fn outputs(&self, show_secrets: bool) -> Result<Map<String, Value>> {
        let flag = format!("--show-secrets={show_secrets}");
        Ok(serde_json::from_str(&self.pulumi.capture_for_stack(&["stack", "output", "--json", &flag]).await?)?)
    }
}
