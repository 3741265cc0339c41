//! Updates that fail, and the programs that come after them.

use anyhow::{Context, Result, anyhow, ensure};
use cucumber::gherkin::Step;
use cucumber::{then, when};
use reqwest::Method;

use super::arguments::rows;
use super::habits::HABITS;
use super::phrases::translate;
use super::{faults, inputs};
use crate::program::Program;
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

async fn succeed(world: &mut World, commands: &str) -> Result<()> {
    world.grpc(commands).await?.succeeded()?;
    is_as_the_program_says(world).await
}

/// `trouble` is faults and habits, joined by `; `. Says whether the update failed.
async fn update_despite(world: &mut World, trouble: &str) -> Result<Option<String>> {
    let settings = world.platform.control(Method::GET, "settings", Json::Null).await?;
    for sentence in trouble.split("; ") {
        match translate(HABITS, sentence) {
            Ok(habit) => drop(world.platform.control(Method::PATCH, "settings", habit).await?),
            Err(_) => world.platform.add_fault(faults::fault(world, sentence)?).await?,
        }
    }
    let outcome = world.grpc("up").await?;
    world.platform.control(Method::PATCH, "settings", settings).await?;
    Ok(outcome.failure.map(|_| outcome.text))
}

/// The program that the scenario has given is there for the rows to refer to.
#[then(
    regex = r"^each input, changed while (.+), is right after ([a-z ]+) with the (\w+) program; (\d+) or more fail:$"
)]
async fn each_input(
    world: &mut World,
    trouble: String,
    commands: String,
    next: String,
    least: usize,
    step: &Step,
) -> Result<()> {
    inputs::ensure_every_input_has_a_row(step)?;
    let (others, samples, mut failures) = (world.program.clone(), Program::samples("s")?, 0);
    for row in rows(step)? {
        let (sample, _) = row[0].split_once('.').context("resource.property")?;
        let (mut earlier, value) = (samples.extract(sample, "")?, world.yaml(&row[1])?);
        for name in crate::program::dependencies(&value) {
            earlier.0.extend(others.extract(&name, "")?.0);
        }
        let tried = async {
            if world.program != earlier {
                world.program = earlier.clone();
                succeed(world, "up").await?;
            }
            world.program.set(&row[0], Some(value))?;
            let error = update_despite(world, &trouble).await?;
            failures += usize::from(error.is_some());
            if next == "earlier" {
                world.program = earlier;
            }
            // The engine records nothing of a delete that fails, so that error asks for a refresh.
            let asks_for_refresh = error.is_some_and(|error| error.contains("it may have been deleted"));
            succeed(world, if asks_for_refresh { "refresh and up" } else { &commands }).await
        };
        tried.await.map_err(|error| anyhow!("{}: {error:#}", row[0]))?;
    }
    ensure!(failures >= least, "only {failures} failed");
    Ok(())
}
