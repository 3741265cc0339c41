//! What the stack holds.

use anyhow::{Result, ensure};
use cucumber::then;
use serde_json::json;

use crate::catalog::TYPES;
use crate::members;
use crate::outcome::Resource;
use crate::pattern::expect;
use crate::world::World;

#[then(regex = r#"^the stack's "([^"]+)" has (the inputs |exactly the outputs )?([{\[].+)$"#)]
fn resource_has(world: &mut World, name: String, part: String, expected: String) -> Result<()> {
    let resource = world.resource(&name)?;
    let mut actual = if part == "the inputs " { resource.inputs.clone() } else { resource.outputs.clone() };
    if part == "exactly the outputs " {
        actual = members(&actual).map(|(key, _)| key.as_str()).collect();
    } else {
        actual["id"] = resource.id.as_str().into();
    }
    expect(&world.yaml(&expected)?, &actual)
}

/// The current entry comes first, then those that are yet to be deleted.
#[then(regex = r#"^the stack's entries for "(\w+)" are (\[.*\])$"#)]
fn entries_are(world: &mut World, name: String, expected: String) -> Result<()> {
    let mut entries: Vec<_> = world.state.iter().filter(|resource| resource.name == name).collect();
    entries.sort_by_key(|entry| entry.doomed);
    let describe = |entry: &Resource| {
        let flags =
            [(entry.doomed, "due to be deleted"), (entry.unfinished, "failed"), (entry.awaits_replacement, "deleted")];
        let marks: Vec<_> = flags.into_iter().filter_map(|(is_set, words)| is_set.then_some(words)).collect();
        json!({"marks": marks, "inputs": entry.inputs, "outputs": entry.outputs})
    };
    expect(&world.yaml(&expected)?, &entries.into_iter().map(describe).collect())
}

/// The stack must still hold every other resource of the program.
#[then(regex = r#"^the stack no longer holds (".+")$"#)]
fn no_longer_held(world: &mut World, names: String) -> Result<()> {
    let mut expected: Vec<&str> = names.split('"').skip(1).step_by(2).collect();
    expected.sort();
    ensure!(expected.iter().all(|name| world.variables.contains_key(*name)), "it never did");
    let lost: Vec<&str> =
        world.program.resources().map(|declared| declared.name).filter(|name| world.resource(name).is_err()).collect();
    expect(&expected.into(), &lost.into())
}

#[then(regex = r"^the stack holds (?:(\d+) resources?|one resource of each type)$")]
fn holds(world: &mut World, count: String) -> Result<()> {
    let is_held = |name: &str| world.state.iter().any(|resource| resource.kind.name == name);
    let lacking: Vec<_> = TYPES.iter().map(|kind| kind.name).filter(|name| !is_held(name)).collect();
    ensure!(!count.is_empty() || lacking.is_empty(), "it has no {lacking:?}");
    expect(&count.parse().unwrap_or(TYPES.len()).into(), &world.state.len().into())
}

#[then(regex = r"^the stack's outputs have (.+)$")]
fn stack_outputs(world: &mut World, expected: String) -> Result<()> {
    let deployment = crate::cli::deployment(&world.backend_files()?)?;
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
        // After a successful update, the only output outside the schema is the time of a secret's last write.
        for (name, _) in members(&resource.outputs).filter(|(name, _)| *name != "__updatedAt") {
            ensure!(
                resource.kind.schema()["properties"][name].is_object(),
                "{}'s {name} is not in the schema",
                resource.name
            );
        }
    }
    Ok(())
}
