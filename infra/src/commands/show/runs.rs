//! The runs of a job or an agent, and the conversation of an agent's run.

use agentcloud_api::{Object, id_of, with_field};
use anyhow::{Result, ensure};
use serde_json::Value;

use super::item::item;
use crate::printing::console::visible;
use crate::printing::report::Report;
use crate::printing::table::Column;
use crate::reading::kinds::{AGENT, JOB, Kind};
use crate::running::platform::Platform;

pub const COLUMNS: &[Column] = &[
    ("CREATED", "createdAt"),
    ("RUN", "runId"),
    ("STATUS", "status"),
    ("AGENT", "agentId"),
    ("REASON", "failureReason"),
];

/// The newest runs of a job or an agent configuration. Other types have none.
pub async fn newest(
    platform: &Platform,
    kind: Kind,
    id: &str,
    status: Option<&str>,
    at_most: usize,
) -> Result<Vec<Value>> {
    let (collection, owner, fields): (_, _, &[&str]) = match kind {
        JOB => ("job-runs", "job_id", &["job_id", "status", "failure_reason"]),
        AGENT => (
            "agent-runs",
            "agent_configuration_id",
            &["agent_configuration_id", "agent_id", "status", "failure_reason"],
        ),
        _ => return Ok(Vec::new()),
    };
    let mut filter = with_field(owner, id);
    filter.extend(status.map(|status| ("status".to_owned(), status.into())));
    Ok(platform.newest(collection, &filter, at_most).await?.iter().map(|run| item(run, "runId", fields)).collect())
}

/// If a job and an agent have the same name, the job wins, as in earlier releases.
pub async fn owner(platform: &Platform, name: &str, report: &mut Report) -> Result<(Kind, Object)> {
    match tokio::try_join!(platform.look_up(&[JOB], name), platform.look_up(&[AGENT], name))? {
        (Some(job), Some((_, agent))) => {
            report.warn(&format!(
                "both a job and an agent are named {name}, and these are the job's runs\n\
                 hint: for the agent's runs, give its ID: {}",
                id_of(&agent)
            ));
            Ok(job)
        }
        (Some(found), None) | (None, Some(found)) => Ok(found),
        (None, None) => platform.find(&[JOB, AGENT], name).await,
    }
}

/// The last messages of a run, newest first.
pub async fn messages(platform: &Platform, run: &str, at_most: usize) -> Result<Vec<Value>> {
    let messages = platform.newest("messages", &with_field("run_id", run), at_most).await?;
    if messages.is_empty() {
        // The API has no route for a single run.
        let is_the_run = |found: &Object| id_of(found) == run;
        let found = platform.read("agent-runs", async |runs| runs.list(&Object::new(), 1, &is_the_run).await).await?;
        ensure!(
            !found.is_empty(),
            "no agent in {} has a run with the ID {run}\nhint: `agentcloud-infra show runs AGENT` lists an agent's runs",
            platform.project
        );
    }
    Ok(messages.iter().map(|it| item(it, "messageId", &["agent_id", "run_id", "role", "content"])).collect())
}

/// Each message's text is indented, so that none of its lines can pass for the start of another message.
pub fn conversation(messages: &[Value]) -> String {
    let shown = |message: &Value| {
        let text = |member: &str| message[member].as_str().unwrap_or_default();
        let heading = visible(&format!("{}  {}", text("createdAt"), text("role")));
        let lines = text("content").lines().map(|line| format!("\n    {}", visible(line)));
        heading + &lines.collect::<String>()
    };
    messages.iter().map(shown).collect::<Vec<_>>().join("\n\n")
}
