//! The provider's surface: its schema, its protocol and its traces.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::then;
use serde_json::json;

use super::arguments::rows;
use super::calls::dispatch;
use crate::catalog::{ResourceType, TYPES, token};
use crate::grpc::protocol_differences;
use crate::pattern::{expect, glob};
use crate::world::World;
use crate::{Json, items, members, text};

#[then(regex = r"^the schema has exactly these (resources|functions):$")]
fn schema_has(world: &mut World, section: String, step: &Step) -> Result<()> {
    let tokens = members(&world.last.result[&section]).map(|(token, _)| token);
    let names: BTreeSet<&str> = tokens.map(|token| token.trim_start_matches("agentcloud:index:")).collect();
    let expected: BTreeSet<&str> = rows(step)?.iter().flatten().map(String::as_str).collect();
    expect(&json!(expected), &json!(names))?;
    // Scenarios about "every resource" go by the catalog, so it must not lack a type.
    let in_catalog: BTreeSet<&str> = TYPES.iter().map(|kind| kind.name).collect();
    ensure!(section == "functions" || in_catalog == names, "catalog.yaml has {in_catalog:?}");
    Ok(())
}

#[then("each resource's description has an example of it in TypeScript, Python and YAML")]
fn has_examples(world: &mut World) -> Result<()> {
    for ResourceType { name, .. } in TYPES.iter() {
        let description = text(&world.last.result["resources"][token(name)]["description"]);
        for pattern in ["typescript*new agentcloud.NAME(*", "python*agentcloud.NAME(*", "yaml*type: agentcloud:NAME\n*"]
        {
            let pattern = pattern.replace("NAME", name);
            ensure!(description.split("```").any(|block| glob(&pattern, block)), "{name} lacks {pattern}");
        }
    }
    Ok(())
}

#[then("every field number and type of our protocol files is the same in Pulumi's SDK")]
async fn protocol(world: &mut World) -> Result<()> {
    world.command("descriptors >descriptors.bin").await?.succeeded()?;
    expect(&json!([]), &protocol_differences(&std::fs::read(world.project.join("descriptors.bin"))?)?.into())
}

#[then("List gives one ID for each type, and that ID imports")]
async fn list_each(world: &mut World) -> Result<()> {
    let plugin = world.start_plugin().await?;
    plugin.configure(&json!({"projectId": world.variable("project")?})).await?;
    for kind in TYPES.iter() {
        let held = world.state.iter().find(|resource| resource.kind.name == kind.name).context("one of each")?;
        expect(&json!({"results": [{"id": held.id}]}), &dispatch(&plugin, "List", kind.name, &json!({})).await?)?;
        expect(&json!({"id": held.id}), &dispatch(&plugin, "Read", kind.name, &json!({"id": held.id})).await?)?;
    }
    Ok(())
}

fn spans(node: &Json) -> Vec<&Json> {
    let below = items(node).iter().chain(members(node).map(|(_, value)| value));
    if node["spanId"].is_string() { vec![node] } else { below.flat_map(spans).collect() }
}

#[then(regex = r#"^in the trace "(.+)", each call and each API request is a span below one of the engine's$"#)]
fn trace(world: &mut World, file: String) -> Result<()> {
    let content = std::fs::read_to_string(world.project.join(file))?;
    let batches: Json = serde_json::Deserializer::from_str(&content).into_iter::<Json>().collect::<Result<_, _>>()?;
    let all = spans(&batches);
    let is_call = |span: &Json| text(&span["name"]).starts_with("agentcloud.");
    let parent_of = |span: &Json| {
        all.iter().find(|other| other["spanId"] == span["parentSpanId"] && other["traceId"] == span["traceId"])
    };
    let calls: Vec<_> = all.iter().filter(|span| is_call(span)).collect();
    let requests: Vec<_> = all.iter().filter(|span| parent_of(span).is_some_and(|parent| is_call(parent))).collect();

    ensure!(calls.iter().all(|call| parent_of(call).is_some()), "a call has no parent in the engine's trace");
    for method in ["agentcloud.Check", "agentcloud.Create"] {
        expect(&world.state.len().into(), &calls.iter().filter(|call| call["name"] == method).count().into())?;
    }
    expect(&world.last.requests.len().into(), &requests.len().into())?;
    world.secrets.ensure_none_in("our spans", &json!([calls, requests]).to_string())
}
