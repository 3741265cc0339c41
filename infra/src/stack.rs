//! A stack that is ready to work on: its plugin checked and started, and its backend known.

use std::collections::HashSet;

use agentcloud_protocol::Id;
use anyhow::{Context, Result};
use heck::ToLowerCamelCase;
use serde_json::Value;

use crate::arguments::Arguments;
use crate::backend::Backend;
use crate::events::text;
use crate::plugin::Plugin;
use crate::project::{Project, StackConfig};
use crate::prompt;
use crate::pulumi::Pulumi;
use crate::report::Report;
use crate::verification::Checked;

pub struct Stack<'a> {
    pub name: String,
    pub project_id: String,
    pub api_url: Option<String>,
    pub project: Project,
    pub plugin: &'a Plugin,
    pub pulumi: Pulumi,
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct State {
    pub resources: Vec<Value>,
    /// Steps that an update has begun, and not yet recorded the end of.
    pub pending_operations: Vec<Value>,
}

/// What every command has once the plugin has passed.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub arguments: &'a Arguments,
    pub checked: &'a Checked,
    pub plugin: &'a Plugin,
}

impl<'a> Stack<'a> {
    pub async fn open(setting: Setting<'a>, report: &mut Report) -> Result<Self> {
        let project = Project::open(&setting.arguments.cwd)?;
        let name = setting.arguments.stack.clone().map_or_else(|| project.only_stack(), Ok)?;
        let config = project.config(&name)?;
        Self::connect(setting, project, name, config, report).await
    }

    pub async fn connect(
        setting: Setting<'a>,
        project: Project,
        name: String,
        config: StackConfig,
        report: &mut Report,
    ) -> Result<Self> {
        let Setting { arguments, checked, plugin } = setting;
        let StackConfig { project_id, api_url, has_passphrase } = config;
        let project_id = project_id.with_context(|| {
            format!("the stack {name} has no agentcloud:projectId\nhint: run `agentcloud-infra init --stack {name} --project-id ID`")
        })?;
        (report.stack, report.project_id) = (Some(name.clone()), Some(project_id.clone()));
        plugin.configure(&project_id, api_url.as_deref()).await?;
        let backend = Backend::ask_platform(api_url.as_deref(), &project_id, &name, checked.facts.version).await?;
        report.backend = Some(backend.url.clone());
        let mut pulumi = Pulumi::new(&project.folder, &name, &backend, checked.folder.path(), arguments.json)?;
        if has_passphrase && let Some(passphrase) = prompt::passphrase(false).await? {
            pulumi.set("PULUMI_CONFIG_PASSPHRASE", &passphrase);
        }
        Ok(Self { name, project_id, api_url, project, plugin, pulumi })
    }

    /// Its secrets are still encrypted.
    pub async fn state(&self) -> Result<State> {
        let mut exported: Value = serde_json::from_str(&self.pulumi.capture_for_stack(&["stack", "export"]).await?)?;
        Ok(serde_json::from_value(exported["deployment"].take()).map(Option::unwrap_or_default)?)
    }
}

/// The canonical IDs of the objects that these resources stand for.
pub fn held_ids(resources: &[Value]) -> HashSet<String> {
    let ids_of = |resource: &Value| {
        let id = Id::split(text(&resource["id"]))?;
        // An update can move the typed ID, such as `ruleId`, ahead of the Pulumi ID.
        let typed = format!("{}_id", id.id_type.rsplit('_').next()?).to_lower_camel_case();
        let live = resource["outputs"][typed].as_str().map(|bare| Id { bare, ..id });
        Some([id].into_iter().chain(live).map(|id| id.to_string()).collect::<Vec<_>>())
    };
    resources.iter().filter_map(ids_of).flatten().collect()
}
