//! Running Pulumi and other programs.

use anyhow::{Context, Result};
use cucumber::{given, when};

use crate::afterwards::{self, Through};
use crate::outcome::Ending;
use crate::world::World;

/// Expands a step's words and quotes each, so that no feature can hold a line of shell.
pub fn quoted(world: &World, words: &str) -> Result<String> {
    let words = shlex::split(&world.expand(words)?).context("a quote is not closed")?;
    Ok(shlex::try_join(words.iter().map(String::as_str))?)
}

#[given(regex = r"^I run pulumi (.+?)(, which fails(?: with \w+)?)?$")]
#[when(regex = r"^I run pulumi (.+?)(, which fails(?: with \w+)?)?$")]
pub async fn run_pulumi(world: &mut World, arguments: String, ending: Ending) -> Result<()> {
    world.note_held_objects();
    world.last = world.pulumi(&quoted(world, &arguments)?).await?;
    conclude(world, arguments.split(' ').next().unwrap_or_default(), &ending, Through::Cli).await
}

#[given(regex = r"^I call ([a-z ]+) over gRPC(, which fails(?: with \w+)?)?$")]
#[when(regex = r"^I call ([a-z ]+) over gRPC(, which fails(?: with \w+)?)?$")]
pub async fn run_over_grpc(world: &mut World, commands: String, ending: Ending) -> Result<()> {
    world.note_held_objects();
    world.last = world.grpc(&commands).await?;
    conclude(world, commands.rsplit(' ').next().unwrap_or_default(), &ending, Through::Grpc).await
}

pub async fn conclude(world: &mut World, command: &str, ending: &Ending, through: Through<'_>) -> Result<()> {
    world.last.ended_in(ending)?;
    if command == "up" && *ending == Ending::Success {
        world.last_good = world.program.clone();
    }
    if *ending == Ending::Success { afterwards::check(world, command, through).await } else { Ok(()) }
}

/// One program and its arguments, as a user would type them.
#[given(regex = r#"^I run `(.+)`(?: in "(.+)")?(, which fails(?: with \w+)?)?$"#)]
#[when(regex = r#"^I run `(.+)`(?: in "(.+)")?(, which fails(?: with \w+)?)?$"#)]
async fn run_program(world: &mut World, words: String, folder: String, ending: Ending) -> Result<()> {
    let folder = shlex::try_quote(&world.project.join(world.expand(&folder)?).to_string_lossy())?.into_owned();
    run_line(world, &format!("cd {folder} && exec {}", quoted(world, &words)?), &ending).await
}

pub async fn run_line(world: &mut World, line: &str, ending: &Ending) -> Result<()> {
    world.last = world.command(line).await?;
    world.last.ended_in(ending)
}
