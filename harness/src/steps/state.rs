//! What the stack holds.

use anyhow::{Result, ensure};
use cucumber::then;
use serde_json::json;

use crate::members;
use crate::pattern::expect;
use crate::world::World;

#[then(regex = r#"^the stack's "([^"]+)" has (the inputs )?(\{.+)$"#)]
fn resource_has(world: &mut World, name: String, inputs: String, expected: String) -> Result<()> {
    let resource = world.resource(&name)?;
    let mut actual = if inputs.is_empty() { resource.outputs.clone() } else { resource.inputs.clone() };
    actual["id"] = resource.id.as_str().into();
    expect(&world.yaml(&expected)?, &actual)
}

#[then(regex = r#"^the stack's "(\w+)" has exactly the outputs (.+)$"#)]
fn exact_outputs(world: &mut World, name: String, expected: String) -> Result<()> {
    expect(&world.yaml(&expected)?, &members(&world.resource(&name)?.outputs).map(|(key, _)| key.as_str()).collect())
}

#[then(regex = r#"^the stack no longer holds "(\w+)"$"#)]
fn no_longer_held(world: &mut World, name: String) -> Result<()> {
    ensure!(world.variables.contains_key(&name) && world.resource(&name).is_err(), "it does, or never did");
    Ok(())
}

#[then(regex = r"^the stack holds (\d+) resources?$")]
fn holds(world: &mut World, count: usize) -> Result<()> {
    expect(&count.into(), &world.state.len().into())
}

#[then(regex = r"^the stack's outputs have (.+)$")]
fn stack_outputs(world: &mut World, expected: String) -> Result<()> {
    let deployment = crate::cli::deployment(&world.folder.join("backend"))?;
    let root = crate::items(&deployment["resources"]).iter().find(|resource| resource["type"] == "pulumi:pulumi:Stack");
    expect(&world.yaml(&expected)?, &root.map_or(json!({}), |root| root["outputs"].clone()))
}

#[then("every resource has a canonical ID, and every output that its schema promises")]
fn canonical_ids(world: &mut World) -> Result<()> {
    ensure!(!world.state.is_empty(), "the stack is empty");
    for resource in &world.state {
        let project = world.variable("project")?;
        expect(
            &format!("{project}/{}/{}", resource.kind.id_type, resource.live_id()).into(),
            &resource.id.as_str().into(),
        )?;
        expect(&json!({"projectId": project}), &resource.outputs)?;
        let promised = crate::items(&resource.kind.schema()["required"]).iter().map(crate::text);
        for name in promised
            .chain(members(&resource.inputs).map(|(name, _)| name.as_str()).filter(|name| !name.starts_with("__")))
        {
            ensure!(!resource.outputs[name].is_null(), "{} has no output {name}", resource.name);
        }
        for (name, _) in members(&resource.outputs) {
            ensure!(
                resource.kind.schema()["properties"][name].is_object(),
                "{}'s {name} is not in the schema",
                resource.name
            );
        }
    }
    Ok(())
}
