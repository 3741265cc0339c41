//! `init`: makes the stack on its backend, and ties it to a project.

use anyhow::{Result, bail};
use serde_json::Value;

use crate::events::text;
use crate::project::{Project, StackConfig};
use crate::prompt;
use crate::report::Report;
use crate::stack::{Setting, Stack};

const DEFAULT_STACK: &str = "prod";

pub async fn run(setting: Setting<'_>, project_id: &str, secrets_provider: &str, report: &mut Report) -> Result<()> {
    let project = Project::open_or_create(&setting.arguments.cwd)?;
    let name = setting.arguments.stack.clone().unwrap_or_else(|| DEFAULT_STACK.into());
    let config = project.config(&name)?;
    if let Some(current) = config.project_id.as_deref().filter(|current| *current != project_id) {
        bail!(
            "the stack {name} belongs to {current}, and changing that would replace every resource\nhint: make another stack with --stack"
        );
    }
    let needs_new_passphrase = !config.has_passphrase && secrets_provider == "passphrase";
    let config = StackConfig { project_id: Some(project_id.into()), ..config };
    let mut stack = Stack::connect(setting, project, name, config, report).await?;
    if needs_new_passphrase && let Some(passphrase) = prompt::passphrase(true).await? {
        stack.pulumi.set("PULUMI_CONFIG_PASSPHRASE", &passphrase);
    }

    let listed: Vec<Value> = serde_json::from_str(&stack.pulumi.capture(&["stack", "ls", "--json"]).await?)?;
    let short = |name: &str| name.rsplit('/').next().map(str::to_owned);
    if listed.iter().any(|found| short(text(&found["name"])) == short(&stack.name)) {
        // A folder with no stack file learns the stack's project only from its state.
        let resources = stack.state().await?.resources;
        let is_default = |found: &&Value| text(&found["urn"]).contains("::pulumi:providers:agentcloud::default");
        let projects = resources.iter().filter(is_default).filter_map(|found| found["inputs"]["projectId"].as_str());
        if let Some(current) = projects.into_iter().find(|current| *current != project_id) {
            bail!("the stack {} exists on the backend already, and belongs to {current}", stack.name);
        }
    } else {
        stack
            .pulumi
            .capture(&["stack", "init", &stack.name, "--no-select", "--secrets-provider", secrets_provider])
            .await?;
    }
    let project_setting = format!("agentcloud:projectId={project_id}");
    stack
        .pulumi
        .capture_for_stack(&[
            "config",
            "set-all",
            "--plaintext",
            &project_setting,
            "--plaintext",
            "agentcloud:environment=prod",
        ])
        .await?;
    report
        .summary
        .push(format!("The stack {} is ready for {project_id}. Next: `agentcloud-infra plan` or `adopt`.", stack.name));
    Ok(())
}
