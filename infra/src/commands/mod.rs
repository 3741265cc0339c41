//! What each command does.

mod changes;
mod init;
mod inspection;

use anyhow::Result;

use crate::arguments::{Arguments, Command};
use crate::plugin::Plugin;
use crate::prompt::Consent;
use crate::report::Report;
use crate::stack::{Setting, Stack};
use crate::verification::{self, Release};

pub async fn run(arguments: &Arguments, release: Release, report: &mut Report) -> Result<()> {
    let command = &arguments.command;
    let asks = matches!(command, Command::Apply { .. } | Command::Destroy | Command::Adopt);
    let consent = Consent::new(arguments.yes || !asks, command.name())?;
    let checked = verification::check(release, arguments.allow_unsigned)?;
    let plugin = Plugin::start(&checked).await?;
    report.plugin = Some(checked.facts.clone());
    let setting = Setting { arguments, checked: &checked, plugin: &plugin };

    match command {
        Command::Status => inspection::status(&checked.facts, report),
        Command::Init { project_id, secrets_provider } => {
            init::run(setting, project_id, secrets_provider, report).await?
        }
        Command::Plan { plan_file } => {
            changes::plan(Stack::open(setting, report).await?, plan_file.as_deref(), report).await?
        }
        Command::Apply { plan_file } => {
            changes::apply(Stack::open(setting, report).await?, plan_file.as_deref(), consent, report).await?
        }
        Command::Destroy => changes::destroy(Stack::open(setting, report).await?, consent, report).await?,
        Command::Adopt => {
            crate::adopt::run(Stack::open(setting, report).await?, release.version, consent, report).await?
        }
        Command::Drift => inspection::drift(Stack::open(setting, report).await?, report).await?,
        Command::Outputs { show_secrets } => {
            inspection::outputs(Stack::open(setting, report).await?, *show_secrets, report).await?
        }
        Command::Validate => inspection::validate(Stack::open(setting, report).await?, report).await?,
        Command::Pulumi { arguments } => {
            let status = Stack::open(setting, report).await?.pulumi.pass_through(arguments).await?;
            report.exit_status = status.code().unwrap_or(1);
        }
    }
    Ok(())
}
