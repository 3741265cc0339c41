//! Memory in an `up` with no change. It should follow the calls in flight, and not the size of the stack.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::api::Api;
use crate::plugin::{Created, Plugin, all_of};
use crate::setup::Setup;
use crate::table::row;

const KIND: &str = "AgentConfiguration";

fn inputs(name: &str) -> Value {
    json!({"name": name, "provider": "codex", "instructions": name.to_owned() + &"x".repeat(1_000_000)})
}

pub async fn measure(setup: &Setup) -> Result<()> {
    let api = Api::start().await?;
    let names: Vec<String> = (0..setup.size(200)).map(|n| format!("r{n}")).collect();

    let creating = Plugin::launch(&setup.ours, &api).await?;
    let state = all_of(names.iter().map(|name| creating.create(KIND, name, inputs(name)))).await?;
    creating.end().await?;

    let plugin = Plugin::launch(&setup.ours, &api).await?;
    let differs = async |old: &Created| plugin.differs(KIND, old, inputs(&old.name)).await;
    ensure!(!all_of(state.iter().map(differs)).await?.contains(&true), "a resource has changed");
    let subject = format!("Peak memory in an `up` with no change, of {} resources of 1 MB, MiB", names.len());
    row(&format!("{subject}; against 100"), &[plugin.peak_memory_mib()?], &[100.0], Some(1.0));
    plugin.end().await
}
