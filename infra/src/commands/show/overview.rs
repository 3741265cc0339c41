//! What runs in a project, and its databases.

use std::collections::HashSet;

use agentcloud_api::{Object, id_of, text_of};
use anyhow::Result;
use serde_json::{Value, json};

use super::runs;
use super::versions::Versions;
use crate::printing::table::Column;
use crate::reading::kinds::{DATABASE, Kind};
use crate::running::platform::{Platform, name_of};
use crate::running::plugin::all_of;

pub const COLUMNS: &[Column] = &[
    ("TYPE", "type"),
    ("NAME", "name"),
    ("ID", "id"),
    ("IN THE STACK", "inStack"),
    ("STATUS", "status"),
    ("VERSION", "imageVersionId"),
    ("SOURCE", "source"),
    ("URL", "url"),
];

/// `held` has the canonical IDs of the stack's objects.
pub async fn of(platform: &Platform, held: &HashSet<String>, at_most: usize) -> Result<Vec<Value>> {
    let (versions, mut databases) = tokio::try_join!(Versions::read(platform), platform.all(DATABASE.collection))?;
    databases.sort_by(|a, b| name_of(a).cmp(name_of(b)));
    let described = async |(kind, object, version): (Kind, &Object, &str)| {
        // Agents and jobs have no status of their own.
        let last_run = runs::newest(platform, kind, id_of(object), None, 1).await?.pop();
        let status = match &last_run {
            Some(run) => format!("last run {}", run["status"].as_str().unwrap_or_default()),
            None => text_of(object, "status").to_owned(),
        };
        let mut item = json!({
            "type": kind.noun,
            "name": name_of(object),
            "id": id_of(object),
            "inStack": held.contains(&platform.canonical_id(kind.id_type, id_of(object))),
            "status": status,
            "lastRun": last_run.map(|run| json!({"runId": run["runId"], "status": run["status"]})),
            "imageVersionId": version,
            "url": text_of(object, "service_url"),
        });
        versions.add_origin(&mut item);
        Ok(item)
    };
    let workloads = versions.workloads.iter().map(|it| (it.kind, &it.object, it.version.as_str()));
    let objects = workloads.chain(databases.iter().map(|database| (DATABASE, database, "")));
    all_of(objects.take(at_most).map(described)).await
}
