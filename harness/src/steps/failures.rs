//! Updates that fail, and the programs that come after them.

use anyhow::{Result, anyhow, ensure};
use cucumber::{then, when};
use reqwest::Method;

use super::phrases::translate;
use super::platform_settings::SETTINGS;
use super::{faults, inputs};
use crate::world::World;
use crate::{Json, agreement};

#[when("I go back to the program from before")]
fn go_back(world: &mut World) -> Result<()> {
    ensure!(world.program != world.last_good, "the program has not changed");
    world.program = world.last_good.clone();
    Ok(())
}

/// It goes by the platform's true objects, write-only values and what runs included.
#[then("the platform is as the program says")]
pub async fn is_as_the_program_says(world: &mut World) -> Result<()> {
    let objects = world.platform.objects().await?;
    agreement::the_platform_runs_the_program(&world.program, &world.state, &objects)?;
    agreement::each_object_is_held_once(&world.state, &objects)
}

pub async fn succeed(world: &mut World, commands: &str) -> Result<()> {
    world.grpc(commands).await?.succeeded()?;
    is_as_the_program_says(world).await
}

/// `trouble` is faults and behaviours, joined by `; `. Says whether the update failed.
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

/// What the error of a lost create leaves to the user.
async fn delete_what_no_resource_holds(world: &mut World) -> Result<()> {
    let is_held = |id: &str| world.state.iter().any(|resource| resource.live_id() == id);
    let objects = world.platform.objects().await?;
    let made = objects.iter().filter(|found| agreement::is_managed(found) && found.collection != "service-deployments");
    for found in made.filter(|found| !is_held(found.id())) {
        world.platform.control(Method::DELETE, &found.control_path(), Json::Null).await?;
    }
    Ok(())
}

/// The program that the scenario has given is there for the catalog's changes to refer to.
#[then(
    regex = r"^each input of the catalog, changed while (.+), is right after ([a-z ]+) with the (\w+) program; (\d+) or more fail$"
)]
async fn each_input(world: &mut World, trouble: String, commands: String, next: String, least: usize) -> Result<()> {
    let (others, mut failures) = (world.program.clone(), 0);
    for input in inputs::all_inputs()? {
        let (earlier, value) = (input.program_among(&others)?, input.change.to.clone());
        let tried = async {
            if world.program != earlier {
                world.program = earlier.clone();
                succeed(world, "up").await?;
            }
            world.program.set(&input.path(), Some(value))?;
            let error = update_despite(world, &trouble).await?;
            failures += usize::from(error.is_some());
            if next == "earlier" {
                world.program = earlier;
            }
            if error.as_ref().is_some_and(|error| error.contains("may have been created")) {
                delete_what_no_resource_holds(world).await?;
            }
            // The engine records nothing of a delete that fails, so that error asks for a refresh.
            let asks_for_refresh = error.is_some_and(|error| error.contains("it may have been deleted"));
            succeed(world, if asks_for_refresh { "refresh and up" } else { &commands }).await
        };
        tried.await.map_err(|error| anyhow!("{}: {error:#}", input.path()))?;
    }
    ensure!(failures >= least, "only {failures} failed");
    Ok(())
}
