//! Programs in which the engine asks for the delete of an object that they still declare.

use anyhow::{Context, Result, anyhow, ensure};
use cucumber::{then, when};
use serde_json::json;

use super::failures::succeed;
use super::inputs;
use crate::outcome::Resource;
use crate::text;
use crate::world::World;

fn spelled(resource: &Resource, spelling: &str) -> String {
    match (spelling, text(&resource.outputs["name"])) {
        ("bare ID", _) | (_, "") => resource.live_id(),
        (_, name) => format!("name={name}"),
    }
}

#[when(regex = r"^every resource imports its own object, by its (bare ID|name)$")]
fn import_own(world: &mut World, spelling: String) -> Result<()> {
    for resource in world.state.clone() {
        world.program.set(&format!("{}.options.import", resource.name), Some(spelled(&resource, &spelling).into()))?;
    }
    Ok(())
}

#[when("every resource becomes a get of its own object, by its bare ID")]
fn get_own(world: &mut World) {
    let get = |held: &Resource| (held.name.clone(), json!({held.kind.name: {}, "get": {"id": held.live_id()}}));
    world.program.0 = world.state.iter().map(get).collect();
}

/// A twin's name is the resource's, after `twin-`.
#[when("every resource gets a twin that imports its object")]
fn add_twins(world: &mut World) -> Result<()> {
    for resource in world.state.clone() {
        let mut twin = world.program.extract(&resource.name, "twin-")?.0[&format!("twin-{}", resource.name)].take();
        twin["options"]["import"] = resource.id.as_str().into();
        world.program.0.insert(format!("twin-{}", resource.name), twin);
    }
    Ok(())
}

#[when("I remove all but the twins")]
fn keep_twins(world: &mut World) {
    world.program.0.retain(|name, _| name.starts_with("twin-"));
}

#[when("I remove every import option")]
fn remove_imports(world: &mut World) {
    let options = world.program.0.values_mut().filter_map(|entry| entry.get_mut("options")?.as_object_mut());
    options.for_each(|options| drop(options.remove("import")));
}

/// Two resources that hold an object, of which one has changed it, are what a rename leaves in an update that fails.
#[then(
    regex = r"^each of (\d+) or more inputs, updated by a twin, is right after dropping the (twin|original) and a refresh$"
)]
async fn each_input_of_a_twin(world: &mut World, least: usize, dropped: String) -> Result<()> {
    let (others, mut tried) = (world.program.clone(), 0);
    for input in inputs::all_inputs()?.iter().filter(|input| input.change.effect == "update") {
        // A rule's update makes another object. No refresh can see triggers, or a Slack credential.
        let is_unseen = [".triggers", ".botToken", ".signingSecret"].iter().any(|end| input.path().ends_with(end));
        if input.sample == "rule" || is_unseen {
            continue;
        }
        let steps = async {
            world.program = input.program_among(&others)?;
            succeed(world, "up").await?;
            let held = world.state.iter().find(|held| held.name == input.sample).context("it is not in state")?;
            let mut twin = world.program.0[&input.sample].clone();
            twin["options"]["import"] = held.id.as_str().into();
            world.program.0.insert("twin".into(), twin);
            world.program.set(&input.path().replacen(&input.sample, "twin", 1), Some(input.change.to.clone()))?;
            world.grpc("up").await?.succeeded()?;
            world.program.0.retain(|name, _| *name != if dropped == "twin" { "twin" } else { &input.sample });
            let dropping = world.grpc("up").await?;
            ensure!(dropping.requests.is_empty(), "the skipped delete has sent a request");
            ensure!(dropping.text.contains("run `pulumi up --refresh`"), "nothing says to refresh");
            succeed(world, "refresh and up").await?;
            world.grpc("destroy").await?.succeeded().map(drop)
        };
        steps.await.map_err(|error| anyhow!("{}: {error:#}", input.path()))?;
        tried += 1;
    }
    ensure!(tried >= least, "only {tried} were tried");
    Ok(())
}

/// Deleting a deployment does nothing, so there is nothing to skip.
#[then("no object is deleted, and each skipped delete has its warning")]
async fn nothing_is_deleted(world: &mut World) -> Result<()> {
    ensure!(world.last.requests.iter().all(|request| request.method != "DELETE"), "a delete was sent");
    let held: Vec<&Resource> = world.state.iter().filter(|resource| !resource.kind.is_history()).collect();
    ensure!(!held.is_empty(), "the stack is empty");
    for id in held.into_iter().map(Resource::live_id) {
        let warning = format!("{id} is not deleted, since the program still declares it");
        ensure!(world.last.text.contains(&warning), "nothing says that {warning}");
        world.platform.find(&id).await?;
    }
    Ok(())
}
