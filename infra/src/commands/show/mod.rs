//! `show`: what the platform has, with no program to write. It only reads.

mod access;
mod history;
mod logs;
mod platform;

use anyhow::Result;
use serde_json::Value;

use self::platform::Platform;
use super::arguments::{ShowOptions, Topic};
use crate::printing::report::Report;
use crate::printing::table::{self, Column};
use crate::running::stack::{Setting, Stack, no_project_id};

pub async fn run(setting: Setting<'_>, options: &ShowOptions, report: &mut Report) -> Result<()> {
    let (project, stack, config) = setting.find_stack()?;
    let project_id = config.project_id.clone().ok_or_else(|| no_project_id(&stack))?;
    (report.stack, report.project_id) = (Some(stack.clone()), Some(project_id.clone()));
    let platform = Platform::new(config.api_url.as_deref(), project_id, setting.checked.facts.version)?;
    let limit = usize::from(options.limit);
    // One more than is wanted shows whether the list goes on.
    let at_most = limit + 1;
    let (columns, mut items): (&[Column], Vec<Value>) = match &options.topic {
        Topic::Deployments { service } => {
            (history::DEPLOYMENTS, history::deployments(&platform, service, at_most).await?)
        }
        Topic::Builds { image } => (history::BUILDS, history::builds(&platform, image, at_most).await?),
        Topic::Runs { job } => (history::RUNS, history::runs(&platform, job, at_most).await?),
        Topic::Logs { name, follow: false } => (logs::COLUMNS, logs::newest(&platform, name, at_most).await?),
        Topic::Logs { name, follow: true } => return logs::follow(&platform, name, limit, report.is_json()).await,
        Topic::Access { subject } => {
            let stack = Stack::connect(setting, project, stack, config, report).await?;
            (access::COLUMNS, access::of(&platform, &stack, subject, report).await?)
        }
    };
    report.truncated = items.len() > limit;
    items.truncate(limit);
    report.summary.push(if items.is_empty() { "There are none.".into() } else { table::render(columns, &items) });
    report.summary.extend(report.truncated.then(|| "There are more: raise --limit.".into()));
    report.items = Some(items);
    Ok(())
}
