//! `show`: read-only views of the project's objects.

mod access;
mod history;
mod item;
mod logs;
mod overview;
mod runs;
mod versions;

use std::collections::HashSet;

use agentcloud_api::{Secrets, id_of};
use anyhow::{Result, anyhow};
use serde_json::Value;

use super::arguments::{ShowOptions, Topic};
use crate::printing::report::Report;
use crate::printing::table::{self, Column};
use crate::running::stack::{Setting, Stack};
use crate::running::{interrupts, secrets};

enum Layout {
    Table(&'static [Column]),
    /// Oldest first.
    Conversation,
}

pub async fn run(setting: Setting<'_>, options: &ShowOptions, report: &mut Report) -> Result<()> {
    let (project, stack, config) = setting.find_stack()?;
    let platform = &setting.platform(&project, &stack, &config, report)?;
    let limit = usize::from(options.limit);
    // Fetch one extra item, to learn whether there are more.
    let at_most = limit + 1;
    let (layout, mut items): (Layout, Vec<Value>) = match &options.topic {
        None => {
            let held = held_ids(setting, report).await?;
            (Layout::Table(overview::COLUMNS), overview::of(platform, &held, at_most).await?)
        }
        Some(Topic::Deployments { service }) => {
            (Layout::Table(history::DEPLOYMENTS), history::deployments(platform, service, at_most).await?)
        }
        Some(Topic::Builds { image }) => {
            (Layout::Table(history::BUILDS), history::builds(platform, image, at_most).await?)
        }
        Some(Topic::Runs { name, status }) => {
            let (kind, owner) = runs::owner(platform, name, report).await?;
            let items = runs::newest(platform, kind, id_of(&owner), status.as_deref(), at_most).await?;
            (Layout::Table(runs::COLUMNS), items)
        }
        Some(Topic::Messages { run }) => (Layout::Conversation, runs::messages(platform, run, at_most).await?),
        Some(Topic::Logs { name, follow }) => {
            let log = logs::Log::of(platform, name).await?;
            if *follow {
                return log.follow(limit, &secrets_to_mask(setting, options, report).await?, report.is_json()).await;
            }
            (Layout::Table(logs::COLUMNS), log.newest(at_most).await?)
        }
        Some(Topic::Access { subject, to }) => {
            let held = held_ids(setting, report).await?;
            let items = access::of(platform, &held, subject.as_deref(), to.as_deref(), report).await?;
            (Layout::Table(access::COLUMNS), items)
        }
    };
    report.truncated = items.len() > limit;
    items.truncate(limit);
    if items.iter().any(item::has_free_text) {
        let secrets = secrets_to_mask(setting, options, report).await?;
        items.iter_mut().for_each(|item| item::mask(item, &secrets));
    }
    let (text, more) = match layout {
        _ if items.is_empty() => ("There are none.".into(), ""),
        Layout::Table(columns) => (table::render(columns, &items), "There are more: raise --limit."),
        Layout::Conversation => {
            items.reverse();
            (runs::conversation(&items), "\nThere are earlier messages: raise --limit.")
        }
    };
    report.summary.push(text);
    report.summary.extend(report.truncated.then(|| more.into()));
    report.items = Some(items);
    Ok(())
}

/// The canonical IDs of the objects that the stack holds.
async fn held_ids(setting: Setting<'_>, report: &mut Report) -> Result<HashSet<String>> {
    let stack = Stack::open_without_passphrase(setting, report).await?;
    let (state, schema) = tokio::try_join!(stack.state(), stack.plugin.schema())?;
    Ok(state.resources.iter().filter(|held| held.holds_object()).flat_map(|held| held.ids(schema)).collect())
}

async fn secrets_to_mask(setting: Setting<'_>, options: &ShowOptions, report: &mut Report) -> Result<Secrets> {
    if options.show_secrets {
        return Ok(Secrets::default());
    }
    let opened = async { secrets::of_stack(&Stack::open(setting, report).await?).await }.await;
    interrupts::ensure_none()?;
    opened.map_err(|error| {
        anyhow!(
            "this text may contain the stack's secrets, which cannot be opened to mask them: {error:#}\n\
             hint: to print it unmasked, add --show-secrets"
        )
    })
}
