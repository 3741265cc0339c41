//! Updates that fail, and the programs that come after them.

use anyhow::{Result, ensure};
use cucumber::{then, when};
use reqwest::Method;

use super::faults;
use super::inputs::{self, Input};
use super::phrases::translate;
use super::platform_settings::SETTINGS;
use super::trials::Trials;
use crate::program::Program;
use crate::world::World;
use crate::{Json, agreement};

const MAY_EXIST: &str = "may have been created";
const MAY_BE_GONE: &str = "it may have been deleted";

/// What goes wrong during an update, and what the user does next.
struct Attempt {
    trouble: String,
    next_commands: String,
    goes_back: bool,
}

#[when("I go back to the program from before")]
fn go_back(world: &mut World) -> Result<()> {
    ensure!(world.program != world.last_good, "the program has not changed");
    world.program = world.last_good.clone();
    Ok(())
}

/// Looks inside the fake, so it also checks write-only values, and which version each service runs.
#[then("the platform is as the program says")]
pub async fn is_as_the_program_says(world: &mut World) -> Result<()> {
    let objects = world.platform.objects().await?;
    agreement::the_platform_runs_the_program(&world.program, &world.state, &objects)?;
    agreement::each_object_is_held_once(&world.state, &objects)
}

/// Runs commands over gRPC, which have to leave the platform as the program says.
pub async fn succeed(world: &mut World, commands: &str) -> Result<()> {
    world.grpc(commands).await?.succeeded()?;
    is_as_the_program_says(world).await
}

/// `trouble` is sentences of `FAULTS` and `SETTINGS`, joined by `; `. Returns the error, if the update failed.
async fn update_despite(world: &mut World, trouble: &str) -> Result<Option<String>> {
    let settings = world.platform.control(Method::GET, "settings", Json::Null).await?;
    for sentence in trouble.split("; ") {
        match translate(SETTINGS, sentence) {
            Ok(behaviour) => drop(world.platform.control(Method::PATCH, "settings", behaviour).await?),
            Err(_) => world.platform.add_fault(faults::fault(world, sentence)?).await?,
        }
    }
    let outcome = world.grpc("up").await?;
    world.platform.control(Method::PATCH, "settings", settings).await?;
    Ok(outcome.failure.map(|_| outcome.text))
}

/// Does what a user would, after an error says that an object may have been created.
async fn delete_what_no_resource_holds(world: &mut World) -> Result<()> {
    let is_held = |id: &str| world.state.iter().any(|resource| resource.live_id() == id);
    let objects = world.platform.objects().await?;
    let made = objects.iter().filter(|found| agreement::is_managed(found) && found.collection != "service-deployments");
    for found in made.filter(|found| !is_held(found.id())) {
        world.platform.control(Method::DELETE, &found.control_path(), Json::Null).await?;
    }
    Ok(())
}

/// Deploys `earlier`, changes one input while things go wrong, and updates again. Returns how that went.
async fn fail_and_recover(world: &mut World, input: &Input, earlier: Program, attempt: &Attempt) -> Result<String> {
    if world.program != earlier {
        world.program = earlier.clone();
        succeed(world, "up").await?;
    }
    world.program.set(&input.path(), Some(input.change.to.clone()))?;
    let error = update_despite(world, &attempt.trouble).await?;
    if attempt.goes_back {
        world.program = earlier;
    }
    let says = |words| error.as_ref().is_some_and(|error| error.contains(words));
    if says(MAY_EXIST) {
        delete_what_no_resource_holds(world).await?;
    }
    // The engine records nothing of a delete that fails, so that error asks for a refresh.
    succeed(world, if says(MAY_BE_GONE) { "refresh and up" } else { &attempt.next_commands }).await?;
    let course = match error {
        None => "nothing fails",
        Some(_) if says(MAY_EXIST) => "it fails, I delete what it may have created",
        Some(_) if says(MAY_BE_GONE) => "it fails, I refresh as it asks",
        Some(_) => "it fails",
    };
    Ok(format!("{course}, and the platform ends as the program says"))
}

/// The new values come from the catalog, and may refer to resources of the scenario's program.
#[when(regex = r"^I change each input in turn while (.+), and then call ([a-z ]+) with the (same|earlier) program$")]
async fn change_each_input(world: &mut World, trouble: String, next_commands: String, next: String) -> Result<()> {
    let attempt = Attempt { trouble, next_commands, goes_back: next == "earlier" };
    let others = world.program.clone();
    let mut trials = Trials::default();
    for input in inputs::all_inputs()? {
        let ending = fail_and_recover(world, &input, input.program_among(&others)?, &attempt).await;
        if !trials.record(input.path(), ending) {
            break;
        }
    }
    trials.finish(world);
    Ok(())
}
