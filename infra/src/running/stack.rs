//! A stack that is ready to work on: its plugin checked and started, and its backend known.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde_json::{Map, Value};

use crate::printing::prompt;
use crate::printing::report::Report;
use crate::reading::diagnostic::Diagnostic;
use crate::reading::state::State;
use crate::running::backend::Backend;
use crate::running::environment;
use crate::running::plugin::Plugin;
use crate::running::project::{Project, StackConfig};
use crate::running::pulumi::Pulumi;
use crate::running::scratch::Scratch;
use crate::running::verification::Checked;

pub struct Stack<'a> {
    pub name: String,
    pub project_id: String,
    pub api_url: Option<String>,
    pub project: Project,
    pub plugin: &'a Plugin,
    pub pulumi: Pulumi<'a>,
}

/// What every command has once the plugin has passed.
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
}

pub fn no_project_id(stack: &str) -> anyhow::Error {
    anyhow!(
        "the stack {stack} has no agentcloud:projectId\nhint: run `agentcloud-infra init --stack {stack} --project-id ID`"
    )
}

impl<'a> Stack<'a> {
    pub async fn open(setting: Setting<'a>, report: &mut Report) -> Result<Self> {
        let (project, name, config) = setting.find_stack()?;
        Self::connect(setting, project, name, config, report).await
    }

    pub async fn connect(
        setting: Setting<'a>,
        project: Project,
        name: String,
        config: StackConfig,
        report: &mut Report,
    ) -> Result<Self> {
        let Setting { cwd, checked, plugin, scratch, .. } = setting;
        let StackConfig { project_id, api_url, has_passphrase } = config;
        let project_id = project_id.ok_or_else(|| no_project_id(&name))?;
        (report.stack, report.project_id) = (Some(name.clone()), Some(project_id.clone()));
        plugin.configure(&project_id, api_url.as_deref()).await?;
        let backend = Backend::ask_platform(api_url.as_deref(), &project_id, &name, checked.facts.version).await?;
        report.backend = Some(backend.url.clone());
        let ignored = environment::ignored();
        if !ignored.is_empty() {
            let warning = format!("these variables are not passed on to Pulumi: {}", ignored.join(", "));
            report.note(Diagnostic::new("warning", "", &warning));
        }
        let mut pulumi = Pulumi::new(cwd, &name, &backend, &checked.folder, scratch)?;
        if has_passphrase && let Some(passphrase) = prompt::passphrase(false).await? {
            pulumi.set("PULUMI_CONFIG_PASSPHRASE", &passphrase);
        }
        Ok(Self { name, project_id, api_url, project, plugin, pulumi })
    }

    /// Its secrets are still encrypted.
    pub async fn state(&self) -> Result<State> {
        self.state_of(&self.name).await
    }

    /// Of any stack on the same backend.
    pub async fn state_of(&self, stack: &str) -> Result<State> {
        let exported = self.pulumi.capture(&["stack", "export", "--stack", stack]).await?;
        State::parse(&exported).with_context(|| format!("cannot read the state of {stack}"))
    }

    /// The stacks on the backend, of this Pulumi project or of `all`.
    pub async fn names_on_backend(&self, all: bool) -> Result<Vec<String>> {
        self.pulumi.stacks(all).await
    }

    pub async fn outputs(&self, show_secrets: bool) -> Result<Map<String, Value>> {
        let flag = format!("--show-secrets={show_secrets}");
        Ok(serde_json::from_str(&self.pulumi.capture_for_stack(&["stack", "output", "--json", &flag]).await?)?)
    }
}
