//! `init`: makes the stack on its backend, and ties it to a project. If it fails, it leaves nothing behind.

mod next_steps;
mod owner;
mod starter;
mod undo;

use anyhow::{Result, bail, ensure};

use self::undo::Undo;
use super::arguments::{InitOptions, Language};
use crate::printing::prompt;
use crate::printing::report::Report;
use crate::running::project::{Project, StackConfig};
use crate::running::project_files::OWNER;
use crate::running::stack::{Setting, Stack};
use crate::running::stack_names::owner_of;
use crate::running::verification::PLUGIN;

const DEFAULT_STACK: &str = "prod";

pub async fn run(setting: Setting<'_>, options: &InitOptions, report: &mut Report) -> Result<()> {
    let InitOptions { project_id, secrets_provider, language } = options;
    let version = setting.checked.facts.version;
    let mut undo = Undo::default();
    let mut written = starter::write(setting.cwd, *language, &mut undo)?;
    let project = Project::open(setting.cwd, version)?;
    let name = setting.stack.unwrap_or(DEFAULT_STACK).to_owned();
    undo.watch(&project.place_of_stack_file(&name))?;
    let config = project.config(&name)?;
    if let Some(current) = config.project_id.as_deref().filter(|current| current != project_id) {
        bail!(
            "the stack {name} belongs to {current}, and changing that would replace every resource\nhint: make another stack with --stack"
        );
    }
    let was_made_before = project.stack_file(&name).is_some() && config.project_id.is_some();
    let had_passphrase = config.has_passphrase;
    let config = StackConfig { project_id: Some(project_id.into()), ..config };
    let mut stack = Stack::connect(setting, project, name, config, report).await?;
    let exists = is_on_the_backend(&mut stack, was_made_before).await?;
    let has_key = had_passphrase || (exists && was_made_before);
    if !has_key
        && secrets_provider == "passphrase"
        && let Some(passphrase) = prompt::passphrase(true).await?
    {
        stack.pulumi.set("PULUMI_CONFIG_PASSPHRASE", &passphrase);
    }
    if *language == Some(Language::Python) {
        starter::write_python_sdk(setting.cwd, &setting.checked.folder.join(PLUGIN), &stack.pulumi, &mut undo).await?;
        written.push(starter::PYTHON_SDK);
    }

    if exists {
        ensure_same_project(&stack).await?;
        write_config(&stack).await?;
    } else {
        if had_passphrase && let Some(elsewhere) = stack.pulumi.where_else_the_stack_is().await {
            report.warn(&format!("this makes a new, empty stack, but {elsewhere}"));
        }
        create(&mut stack, secrets_provider).await?;
    }
    undo.keep_changes();

    report.summary.extend((!written.is_empty()).then(|| format!("Wrote {}.", written.join(", "))));
    report.summary.push(format!("The stack {} is ready for {project_id}. Next:", stack.pulumi.stack));
    let next = next_steps::list(setting.cwd, *language, version, &report.invocation);
    report.summary.extend(next.iter().map(|command| format!("  {command}")));
    Ok(())
}

/// Whether the stack exists. Fails if it may exist but be hidden from this user, since creating it would make a
/// duplicate.
async fn is_on_the_backend(stack: &mut Stack<'_>, was_made_before: bool) -> Result<bool> {
    if !stack.pulumi.is_on_a_service {
        return Ok(stack.pulumi.stacks(false).await?.namesakes(&stack.name).next().is_some());
    }
    let exists = owner::settle(&mut stack.pulumi).await?;
    ensure!(
        exists || !was_made_before || owner_of(&stack.name).is_some(),
        "{}. If it is meant to be a new stack, name its owner, as in --stack OWNER/{}",
        stack.pulumi.stack_is_hidden(),
        stack.name
    );
    Ok(exists)
}

/// Without a stack file, only the state shows which project an existing stack belongs to.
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

async fn create(stack: &mut Stack<'_>, secrets_provider: &str) -> Result<()> {
    let arguments = ["stack", "init", &stack.name, "--no-select", "--secrets-provider", secrets_provider];
    let result = match stack.pulumi.capture(&arguments).await {
        // Someone else has made it just now, so it is not ours to remove.
        Err(error) if error.to_string().contains("already exists") => return Err(error),
        Err(error) => Err(error),
        Ok(_) => configure_new_stack(stack).await,
    };
    if result.is_err() {
        // Best effort: the stack may not exist. Pulumi refuses to remove a stack that has resources.
        _ = stack.pulumi.capture_for_stack(&["stack", "rm", "--yes", "--preserve-config"]).await;
    }
    result
}

async fn configure_new_stack(stack: &mut Stack<'_>) -> Result<()> {
    if stack.pulumi.is_on_a_service && owner_of(&stack.name).is_none() {
        let is_listed = owner::settle(&mut stack.pulumi).await?;
        ensure!(is_listed, "the Pulumi service does not list the new stack\nhint: pass --stack OWNER/{}", stack.name);
    }
    write_config(stack).await
}

async fn write_config(stack: &Stack<'_>) -> Result<()> {
    let mut settings = vec![format!("agentcloud:projectId={}", stack.project_id), "agentcloud:environment=prod".into()];
    let owner = owner_of(&stack.pulumi.stack).filter(|_| stack.pulumi.is_on_a_service);
    settings.extend(owner.map(|owner| format!("{OWNER}={owner}")));
    let mut arguments = vec!["config", "set-all"];
    arguments.extend(settings.iter().flat_map(|setting| ["--plaintext", setting]));
    stack.pulumi.capture_for_stack(&arguments).await.map(drop)
}
