//! `init`: makes the stack on its backend, and ties it to a project. If it fails, it leaves nothing behind.

mod starter;
mod undo;

use anyhow::{Result, bail};

use self::undo::Undo;
use super::arguments::InitOptions;
use crate::printing::prompt;
use crate::printing::report::Report;
use crate::running::project::{Project, StackConfig, short_name};
use crate::running::stack::{Setting, Stack};

const DEFAULT_STACK: &str = "prod";

pub async fn run(setting: Setting<'_>, options: &InitOptions, report: &mut Report) -> Result<()> {
    let InitOptions { project_id, secrets_provider, language } = options;
    let (version, mut undo) = (setting.checked.facts.version, Undo::default());
    let written = starter::write(setting.cwd, *language, &mut undo)?;
    let project = Project::open(setting.cwd, version)?;
    let name = setting.stack.unwrap_or(DEFAULT_STACK).to_owned();
    undo.watch(&project.place_of_stack_file(&name))?;
    let config = project.config(&name)?;
    if let Some(current) = config.project_id.as_deref().filter(|current| current != project_id) {
        bail!(
            "the stack {name} belongs to {current}, and changing that would replace every resource\nhint: make another stack with --stack"
        );
    }
    let had_passphrase = config.has_passphrase;
    let config = StackConfig { project_id: Some(project_id.into()), ..config };
    let mut stack = Stack::connect(setting, project, name, config, report).await?;
    if !had_passphrase
        && secrets_provider == "passphrase"
        && let Some(passphrase) = prompt::passphrase(true).await?
    {
        stack.pulumi.set("PULUMI_CONFIG_PASSPHRASE", &passphrase);
    }

    if stack.names_on_backend(false).await?.iter().any(|found| short_name(found) == short_name(&stack.name)) {
        ensure_same_project(&stack).await?;
        write_config(&stack).await?;
    } else {
        if had_passphrase && let Some(elsewhere) = stack.pulumi.where_else_the_stack_is().await {
            report.warn(&format!("this makes a new, empty stack, but {elsewhere}"));
        }
        create(&stack, secrets_provider).await?;
    }
    undo.keep_changes();

    report.summary.extend((!written.is_empty()).then(|| format!("Wrote {}.", written.join(", "))));
    report.summary.push(format!("The stack {} is ready for {project_id}. Next:", stack.name));
    let install = language.and_then(|language| starter::sdk_to_install(setting.cwd, language, version));
    let commands = if language.is_some() { ["apply", "show deployments web"] } else { ["plan", "adopt"] };
    let next = install.into_iter().chain(commands.map(|command| format!("{} {command}", report.invocation)));
    report.summary.extend(next.map(|command| format!("  {command}")));
    Ok(())
}

/// A folder with no stack file learns the stack's project only from its state.
async fn ensure_same_project(stack: &Stack<'_>) -> Result<()> {
    let resources = stack.state().await?.resources;
    let providers =
        resources.iter().filter(|found| found.r#type == "pulumi:providers:agentcloud" && found.is_default_provider());
    let mut projects = providers.filter_map(|found| found.text_input("projectId"));
    match projects.find(|current| *current != stack.project_id) {
        Some(current) => bail!("the stack {} exists on the backend already, and belongs to {current}", stack.name),
        None => Ok(()),
    }
}

async fn create(stack: &Stack<'_>, secrets_provider: &str) -> Result<()> {
    let arguments = ["stack", "init", &stack.name, "--no-select", "--secrets-provider", secrets_provider];
    let result = match stack.pulumi.capture(&arguments).await {
        // Someone else has made it just now, so it is not ours to remove.
        Err(error) if error.to_string().contains("already exists") => return Err(error),
        Err(error) => Err(error),
        Ok(_) => write_config(stack).await,
    };
    if result.is_err() {
        // It may not have been made. Pulumi refuses to remove a stack that holds anything.
        _ = stack.pulumi.capture_for_stack(&["stack", "rm", "--yes", "--preserve-config"]).await;
    }
    result
}

async fn write_config(stack: &Stack<'_>) -> Result<()> {
    let project = format!("agentcloud:projectId={}", stack.project_id);
    let arguments = ["config", "set-all", "--plaintext", &project, "--plaintext", "agentcloud:environment=prod"];
    stack.pulumi.capture_for_stack(&arguments).await.map(drop)
}
