//! Programs in which two resources hold one object. The second, which imports it, is called a twin.

use anyhow::{Context, Result, ensure};
use cucumber::{then, when};

use super::failures::succeed;
use super::inputs::{self, Input};
use super::trials::Trials;
use crate::outcome::Resource;
use crate::program::Program;
use crate::world::World;

/// The twin of `db` is called `twin-db`.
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

/// This is the state that a rename with an import leaves, if the update fails before it drops the old name.
async fn change_through_twin(world: &mut World, input: &Input, others: &Program, dropped: &str) -> Result<()> {
    world.program = input.program_among(others)?;
    succeed(world, "up").await?;
    let held = world.state.iter().find(|held| held.name == input.sample).context("it is not in state")?;
    let mut twin = world.program.0[&input.sample].clone();
    twin["options"]["import"] = held.id.as_str().into();
    world.program.0.insert("twin".into(), twin);
    world.program.set(&input.path().replacen(&input.sample, "twin", 1), Some(input.change.to.clone()))?;
    world.grpc("up").await?.succeeded()?;

    world.program.set(if dropped == "twin" { "twin" } else { &input.sample }, None)?;
    let dropping = world.grpc("up").await?;
    ensure!(dropping.requests.is_empty(), "the skipped delete has sent a request");
    ensure!(dropping.text.contains("run `pulumi up --refresh`"), "nothing says to refresh");
    succeed(world, "refresh and up").await?;
    world.grpc("destroy").await?.succeeded()
}

#[when(regex = r"^a twin updates each input in turn, and I drop the (twin|original), and then update with a refresh$")]
async fn each_input_of_a_twin(world: &mut World, dropped: String) -> Result<()> {
    let others = world.program.clone();
    let mut trials = Trials::default();
    for input in inputs::all_inputs()?.iter().filter(|input| input.change.effect == "update") {
        // A rule's update makes another object. No refresh can see triggers, or a Slack credential.
        let is_unseen = [".triggers", ".botToken", ".signingSecret"].iter().any(|end| input.path().ends_with(end));
        if input.sample == "rule" || is_unseen {
            continue;
        }
        let tried = change_through_twin(world, input, &others, &dropped).await;
        let ending = tried.map(|()| "the drop only warns to refresh, and the platform ends as the program says");
        if !trials.record(input.path(), ending) {
            break;
        }
    }
    trials.finish(world);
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
