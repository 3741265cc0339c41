//! What each command does.

mod adopt;
mod aftermath;
mod apply;
pub mod arguments;
mod check_api;
mod destroy;
mod drift;
mod init;
mod inspection;
mod pass_through;
mod plan;
mod preview;
mod review;
mod show;
mod targets;

use anyhow::Result;

use crate::commands::arguments::{Arguments, Command};
use crate::printing::prompt::Consent;
use crate::printing::report::Report;
use crate::running::plugin::Plugin;
use crate::running::scratch::Scratch;
use crate::running::stack::{Setting, Stack};
use crate::running::verification::{self, Release};

pub async fn run(arguments: &Arguments, release: Release, report: &mut Report) -> Result<()> {
    let command = &arguments.command;
    if let Command::CheckApi { project_id } = command {
        return check_api::run(project_id, arguments.stack.as_deref(), release.version, report).await;
    }
    let asks = matches!(command, Command::Apply(_) | Command::Destroy | Command::Adopt(_));
    let consent = Consent::new(arguments.yes || !asks, command.name())?;
    let scratch = Scratch::new()?;
    let checked = verification::check(release, arguments.allow_unsigned, &scratch)?;
    let plugin = Plugin::start(&checked, &scratch).await?;
    report.plugin = Some(checked.facts.clone());
    let setting = Setting {
        cwd: &arguments.cwd,
        stack: arguments.stack.as_deref(),
        checked: &checked,
        plugin: &plugin,
        scratch: &scratch,
    };

    match command {
        Command::CheckApi { .. } => unreachable!("it has run, as it needs no plugin"),
        Command::Status => inspection::status(&checked.facts, report),
        Command::Init(options) => init::run(setting, options, report).await?,
        Command::Show(options) => show::run(setting, options, report).await?,
        Command::Plan { plan_file, refresh, targets, .. } => {
            plan::run(Stack::open(setting, report).await?, plan_file.as_deref(), *refresh, targets, report).await?
        }
        Command::Apply(options) => apply::run(Stack::open(setting, report).await?, options, consent, report).await?,
        Command::Destroy => destroy::run(Stack::open(setting, report).await?, consent, report).await?,
        Command::Adopt(choice) => {
            adopt::run(Stack::open(setting, report).await?, choice, release.version, consent, report).await?
        }
        Command::Drift { exclusive, .. } => drift::run(Stack::open(setting, report).await?, *exclusive, report).await?,
        Command::Outputs { show_secrets } => {
            inspection::outputs(Stack::open(setting, report).await?, *show_secrets, report).await?
        }
        Command::Validate => inspection::validate(Stack::open(setting, report).await?, report).await?,
        Command::Pulumi { arguments: passed } => {
            let stack = match pass_through::may_run_the_provider(passed) {
                true => Stack::open(setting, report).await?,
                false => Stack::open_without_esc(setting, report).await?,
            };
            report.exit_status = pass_through::run(&stack.pulumi, passed, arguments.json).await?;
        }
    }
    Ok(())
}
