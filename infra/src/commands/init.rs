//! `init`: makes the stack on its backend, and ties it to a project.

use anyhow::{Result, bail};

use crate::printing::prompt;
use crate::printing::report::Report;
use crate::running::project::{Project, StackConfig, short_name};
use crate::running::stack::{Setting, Stack};

const DEFAULT_STACK: &str = "prod";

pub async fn run(setting: Setting<'_>, project_id: &str, secrets_provider: &str, report: &mut Report) -> Result<()> {
    let project = Project::open_or_create(setting.cwd, setting.checked.facts.version)?;
    let name = setting.stack.unwrap_or(DEFAULT_STACK).to_owned();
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

    if stack.names_on_backend(false).await?.iter().any(|found| short_name(found) == short_name(&stack.name)) {
        // A folder with no stack file learns the stack's project only from its state.
        let resources = stack.state().await?.resources;
        let providers = resources
            .iter()
            .filter(|found| found.r#type == "pulumi:providers:agentcloud" && found.is_default_provider());
        let mut projects = providers.filter_map(|found| found.text_input("projectId"));
        if let Some(current) = projects.find(|current| *current != project_id) {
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
