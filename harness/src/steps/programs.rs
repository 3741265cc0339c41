//! Writing and editing the program.

use agentcloud_toolbox::{copy_tree, repository};
use anyhow::Result;
use cucumber::gherkin::Step;
use cucumber::{given, when};

use super::docstring;
use crate::program::Program;
use crate::world::{World, ensure_ending};

#[given(regex = r"^(?:a program|the program also has):$")]
#[when("I put into the program:")]
fn add_to_program(world: &mut World, step: &Step) -> Result<()> {
    world.program.0.extend(Program::parse(&world.expand(docstring(step)?)?)?.0);
    Ok(())
}

#[given("a deployed program:")]
async fn deployed_program(world: &mut World, step: &Step) -> Result<()> {
    add_to_program(world, step)?;
    deployed(world).await
}

#[given("it is deployed")]
async fn deployed(world: &mut World) -> Result<()> {
    let over_grpc = world.has_tag("grpc");
    world.last = if over_grpc { world.grpc("up").await } else { world.pulumi("up").await }?;
    ensure_ending(&world.last, "")?;
    world.check_after("up", over_grpc).await
}

#[given("a program with all twelve resources")]
fn samples(world: &mut World) -> Result<()> {
    world.program = Program::samples(world.variable("unique")?)?;
    Ok(())
}

#[given(regex = r#"^a program with the sample "(\w+)"$"#)]
fn sample(world: &mut World, name: String) -> Result<()> {
    world.program.0.extend(Program::samples(world.variable("unique")?)?.extract(&name, "")?.0);
    Ok(())
}

#[given(regex = r"^a program with (\d+) copies of all twelve resources$")]
fn copies_of_samples(world: &mut World, count: usize) -> Result<()> {
    world.program.0.extend(Program::copies_of_samples(count)?.0);
    Ok(())
}

#[given(regex = r"^a program with (\d+) copies of:$")]
fn copies(world: &mut World, count: usize, step: &Step) -> Result<()> {
    for n in 1..=count {
        world.program.0.extend(Program::parse(&world.expand(&docstring(step)?.replace("{{n}}", &n.to_string()))?)?.0);
    }
    Ok(())
}

#[given(regex = r#"^"([^"]+)" is (.+)$"#)]
#[when(regex = r#"^I set "([^"]+)" to (.+)$"#)]
fn set(world: &mut World, path: String, value: String) -> Result<()> {
    let value = world.yaml(&value)?;
    world.program.set(&path, Some(value))
}

#[given(regex = r#"^"([^"]+)" has been left out$"#)]
#[when(regex = r#"^I remove "([^"]+)"$"#)]
fn remove(world: &mut World, path: String) -> Result<()> {
    world.program.set(&path, None)
}

#[when(regex = r#"^I rename "(\w+)" to "(\w+)" in the program$"#)]
fn rename(world: &mut World, old: String, new: String) -> Result<()> {
    let entry = world.program.0.remove(&old).ok_or_else(|| anyhow::anyhow!("the program has no {old}"))?;
    world.program.0.insert(new, entry);
    Ok(())
}

#[given(regex = r#"^the example "([^"]+)"$"#)]
async fn example(world: &mut World, name: String) -> Result<()> {
    copy_tree(&repository().join("examples").join(name), &world.project)?;
    world.has_own_stack = true;
    ensure_ending(&world.command("pulumi stack init dev").await?, "")
}

#[given("the Python SDK is generated from the plugin, and installed")]
async fn python_sdk(world: &mut World) -> Result<()> {
    let generate = r#"pulumi package gen-sdk "$(command -v pulumi-resource-agentcloud)" --language python"#;
    let install =
        "python -m pip install --quiet --no-index --no-deps --no-build-isolation --target ../python ./sdk/python";
    world.environment.insert("PYTHONPATH".into(), format!("{}/python", world.folder.display()));
    ensure_ending(&world.command(&format!("{generate} && {install}")).await?, "")
}

#[given("a Node program that makes a database")]
async fn node_program(world: &mut World) -> Result<()> {
    std::fs::write(
        world.project.join("Pulumi.yaml"),
        "name: app\nruntime: {name: nodejs, options: {typescript: false}}\n",
    )?;
    std::fs::write(world.project.join("index.js"), r#"new (require("@sl-testing/ac-pulumi").Database)("db");"#)?;
    world.has_own_stack = true;
    ensure_ending(&world.command("pulumi stack init dev").await?, "")
}
