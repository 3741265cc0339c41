//! Objects that were made outside the stack, and the ways to bring them in.

use anyhow::{Context, Result, ensure};
use cucumber::{given, when};
use serde_json::json;

use super::commands::run_pulumi;
use crate::catalog::{ResourceType, TYPES, token};
use crate::outcome::Ending;
use crate::program::{Program, parse_yaml};
use crate::world::World;
use crate::{Json, members, text};

/// The objects stay on the platform, as if someone had made them by hand.
#[given(regex = r"^the platform has (?:one object|(\d+) objects) of each type, made outside the stack$")]
async fn made_outside(world: &mut World, count: String) -> Result<()> {
    let samples = match count.parse() {
        Ok(count) => Program::copies_of_samples(count)?,
        Err(_) => Program::samples(world.variable("unique")?)?,
    };
    let program = std::mem::replace(&mut world.program, samples);
    world.grpc("up").await?.succeeded()?;
    world.program = program;
    world.state.clear();
    Ok(())
}

fn id_of<'a>(world: &'a World, name: &str) -> Result<&'a str> {
    world.variable(&format!("{name}.id"))
}

#[when("I import each of them with pulumi import, and take the program that it prints")]
async fn import_all(world: &mut World) -> Result<()> {
    let entry = |kind: &ResourceType| {
        Ok(json!({"type": token(kind.name), "name": kind.sample, "id": id_of(world, kind.sample)?}))
    };
    let resources: Vec<Json> = TYPES.iter().map(entry).collect::<Result<_>>()?;
    std::fs::write(world.project.join("import.json"), json!({"resources": resources}).to_string())?;
    run_pulumi(world, "import --file import.json --protect=false --out imported.yaml".into(), Ending::Success).await?;

    let printed = parse_yaml(&std::fs::read_to_string(world.project.join("imported.yaml"))?)?;
    for (name, resource) in members(&printed["resources"]) {
        let kind = text(&resource["type"]).rsplit(':').next().context("a type")?;
        world.program.0.insert(name.clone(), json!({kind: resource["properties"]}));
    }
    ensure!(world.program.resources().count() == TYPES.len(), "the printed program lacks a type");
    Ok(())
}

#[when("I run the pulumi import command that it printed")]
async fn run_printed_import(world: &mut World) -> Result<()> {
    let (_, rest) = world.last.text.split_once("run: pulumi ").context("it printed none")?;
    let arguments = format!("{} --protect=false", rest.lines().next().unwrap_or_default());
    run_pulumi(world, arguments, Ending::Success).await
}

/// It becomes the `import` option, or a `get`. A type that has no name goes by its bare ID.
#[given(regex = r"^every resource (imports|gets) its object, by its (canonical ID|bare ID|name)$")]
#[when(regex = r"^every resource (imports|gets) its object, by its (canonical ID|bare ID|name)$")]
fn refer_to_objects(world: &mut World, verb: String, spelling: String) -> Result<()> {
    let declared: Vec<_> = world.program.resources().map(|found| (found.name.to_owned(), found.kind)).collect();
    for (name, kind) in declared {
        let id = match (spelling.as_str(), world.variable(&format!("{name}.name"))) {
            ("canonical ID", _) => id_of(world, &name)?.to_owned(),
            ("name", Ok(object_name)) => format!("name={object_name}"),
            _ => world.variable(&name)?.to_owned(),
        };
        if verb == "imports" {
            world.program.set(&format!("{name}.options.import"), Some(id.into()))?;
        } else {
            world.program.0.insert(name, json!({kind.name: {}, "get": {"id": id}}));
        }
    }
    Ok(())
}

#[when("I remove every import option")]
fn remove_imports(world: &mut World) {
    let options = world.program.0.values_mut().filter_map(|entry| entry.get_mut("options")?.as_object_mut());
    options.for_each(|options| drop(options.remove("import")));
}
