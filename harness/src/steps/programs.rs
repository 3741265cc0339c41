//! Writing and editing the program.

use agentcloud_toolbox::{copy_tree, repository};
use anyhow::Result;
use cucumber::gherkin::Step;
use cucumber::{given, when};

use super::arguments::docstring;
use super::commands::{run_over_grpc, run_pulumi};
use crate::outcome::Ending;
use crate::program::Program;
use crate::world::World;

/// Each of these adds to the program. In copies, `{{n}}` counts from 1, and `{{n-1}}` from 0.
#[given(regex = r"^(?:a (deployed )?program(?: with (\d+) copies of)?|the program also has):$")]
#[when(regex = r"^(?:a (deployed )?program(?: with (\d+) copies of)?|the program also has):$")]
async fn add_to_program(world: &mut World, deployed: String, copies: String, step: &Step) -> Result<()> {
    for n in 1..=copies.parse().unwrap_or(1) {
        let copy = docstring(step)?.replace("{{n}}", &n.to_string()).replace("{{n-1}}", &(n - 1).to_string());
        world.program.0.extend(Program::parse(&world.expand(&copy)?)?.0);
    }
    if deployed.is_empty() { Ok(()) } else { deploy(world).await }
}

/// A sample comes with all that it depends on.
#[given(regex = r#"^a program with (?:(?:(\d+) copies of )?every resource|the sample "(\w+)")$"#)]
fn add_samples(world: &mut World, copies: String, name: String) -> Result<()> {
    let samples = Program::samples(world.variable("unique")?)?;
    let added = match copies.parse() {
        Ok(count) => Program::copies_of_samples(count)?,
        Err(_) if name.is_empty() => samples,
        Err(_) => samples.extract(&name, "")?,
    };
    world.program.0.extend(added.0);
    Ok(())
}

#[given("it is deployed")]
pub async fn deploy(world: &mut World) -> Result<()> {
    if world.has_tag("grpc") {
        run_over_grpc(world, "up".into(), Ending::Success).await
    } else {
        run_pulumi(world, "up".into(), Ending::Success).await
    }
}

#[given(regex = r#"^I set "([^"]+)" to (.+)$"#)]
#[when(regex = r#"^I set "([^"]+)" to (.+)$"#)]
fn set(world: &mut World, path: String, value: String) -> Result<()> {
    let value = world.yaml(&value)?;
    world.program.set(&path, Some(value))
}

#[given(regex = r#"^I remove "([^"]+)"$"#)]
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
    init_stack(world).await
}

#[given("a Node program that makes a database")]
async fn node_program(world: &mut World) -> Result<()> {
    std::fs::write(
        world.project.join("Pulumi.yaml"),
        "name: app\nruntime: {name: nodejs, options: {typescript: false}}\n",
    )?;
    std::fs::write(world.project.join("index.js"), r#"new (require("@sl-testing/ac-pulumi").Database)("db");"#)?;
    init_stack(world).await
}

async fn init_stack(world: &mut World) -> Result<()> {
    world.command(&format!("pulumi stack init dev --secrets-provider {}", world.secrets_provider())).await?.succeeded()
}
