//! Running Pulumi and other commands.

use anyhow::{Context, Result};
use cucumber::{given, when};

use crate::catalog::{TYPES, token};
use crate::program::parse_yaml;
use crate::world::{World, ensure_ending};
use crate::{Json, text};

#[given(regex = r"^I have run pulumi (.+)()$")]
#[when(regex = r"^I run pulumi (.+?)(, which fails)?$")]
pub async fn run_pulumi(world: &mut World, arguments: String, ending: String) -> Result<()> {
    world.note_held_objects();
    world.last = world.pulumi(&world.expand(&arguments)?).await?;
    conclude(world, arguments.split(' ').next().unwrap_or_default(), &ending, false).await
}

#[when(regex = r"^I call ([a-z ]+) over gRPC(, which fails(?: with \w+)?)?$")]
pub async fn run_over_grpc(world: &mut World, commands: String, ending: String) -> Result<()> {
    world.note_held_objects();
    world.last = world.grpc(&commands).await?;
    conclude(world, commands.rsplit(' ').next().unwrap_or_default(), &ending, true).await
}

pub async fn conclude(world: &mut World, command: &str, ending: &str, over_grpc: bool) -> Result<()> {
    ensure_ending(&world.last, ending)?;
    if ending.is_empty() { world.check_after(command, over_grpc).await } else { Ok(()) }
}

#[given(regex = r"^I have run `(.+)`()$")]
#[when(regex = r"^I run `(.+)`(, which fails(?: with \d+)?)?$")]
pub async fn run_command(world: &mut World, line: String, ending: String) -> Result<()> {
    world.last = world.command(&world.expand(&line)?).await?;
    ensure_ending(&world.last, &ending)
}

/// The objects stay on the platform, as if someone had made them by hand.
#[given("the platform has one object of each type, made outside the stack")]
async fn made_outside(world: &mut World) -> Result<()> {
    let program = std::mem::replace(&mut world.program, crate::program::Program::samples(&world.variables["unique"])?);
    ensure_ending(&world.grpc("up").await?, "")?;
    world.program = program;
    world.state.clear();
    Ok(())
}

#[when("I import all twelve with pulumi import, and take the program that it prints")]
async fn import_all(world: &mut World) -> Result<()> {
    let samples = crate::program::Program::samples("")?;
    let entry = |found: crate::program::Declaration| {
        let id = world.variable(&format!("{}.id", found.name))?;
        Ok(serde_json::json!({"type": token(found.kind.name), "name": found.name, "id": id}))
    };
    let resources: Vec<Json> = samples.resources().map(entry).collect::<Result<_>>()?;
    anyhow::ensure!(resources.len() == TYPES.len());
    std::fs::write(world.project.join("import.json"), serde_json::json!({"resources": resources}).to_string())?;
    run_pulumi(world, "import --file import.json --protect=false --out imported.yaml".into(), String::new()).await?;

    let printed = parse_yaml(&std::fs::read_to_string(world.project.join("imported.yaml"))?)?;
    for (name, resource) in crate::members(&printed["resources"]) {
        let kind = text(&resource["type"]).rsplit(':').next().context("a type")?;
        world.program.0.insert(name.clone(), serde_json::json!({kind: resource["properties"]}));
    }
    Ok(())
}

#[given(regex = r"^every resource has the import option$")]
fn import_option(world: &mut World) -> Result<()> {
    for name in world.program.0.keys().cloned().collect::<Vec<_>>() {
        let id = world.variable(&format!("{name}.id"))?.into();
        world.program.set(&format!("{name}.options.import"), Some(id))?;
    }
    Ok(())
}

#[when("I remove the import options")]
fn remove_import_options(world: &mut World) -> Result<()> {
    world
        .program
        .0
        .keys()
        .cloned()
        .collect::<Vec<_>>()
        .iter()
        .try_for_each(|name| world.program.set(&format!("{name}.options.import"), None))
}

#[given("a program that gets each of them by its ID")]
fn get_each(world: &mut World) -> Result<()> {
    for found in crate::program::Program::samples("")?.resources() {
        let id = world.variable(&format!("{}.id", found.name))?;
        world.program.0.insert(found.name.into(), serde_json::json!({found.kind.name: {}, "get": {"id": id}}));
    }
    Ok(())
}
