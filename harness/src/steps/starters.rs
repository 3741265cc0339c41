//! A new project, with nothing but the tarball and the public packages that it needs.

use std::fs;

use anyhow::{Context, Result, ensure};
use cucumber::{given, when};

use super::commands::run_line;
use super::infra::answer_questions;
use crate::npm_registry;
use crate::outcome::Ending;
use crate::world::World;

/// Other scenarios find Pulumi's SDK and TypeScript one folder up, and skip the check of types.
#[given("npm has a registry, and nothing is installed yet")]
async fn npm_registry(world: &mut World) -> Result<()> {
    fs::remove_file(world.folder.join("node_modules"))?;
    fs::remove_file(world.project.join("package.json"))?;
    world.environment.insert("npm_config_registry".into(), npm_registry::start().await?);
    for name in ["npm_config_offline", "PULUMI_NODEJS_TRANSPILE_ONLY"] {
        world.environment.remove(name);
    }
    Ok(())
}

#[given("pip has an index with Pulumi's SDK, but not with ours")]
fn pip_index(world: &mut World) -> Result<()> {
    let wheels = world.suite.tools.folder("pip")?.display().to_string();
    world.environment.insert("PIP_FIND_LINKS".into(), wheels);
    world.environment.insert("PIP_NO_INDEX".into(), "true".into());
    // Compiling every module ahead of its use would double the time of the install.
    world.environment.insert("PIP_COMPILE".into(), "false".into());
    Ok(())
}

/// A shell reads each line as it was printed.
#[when("I type the steps that it printed, and agree to the plan")]
async fn type_next_steps(world: &mut World) -> Result<()> {
    let (_, rest) = world.last.text.split_once("Next:\n").context("it printed none")?;
    let lines: Vec<String> = rest.lines().map_while(|line| line.strip_prefix("  ")).map(str::to_owned).collect();
    ensure!(!lines.is_empty(), "it printed none");
    for line in lines {
        if line.ends_with(" apply") {
            answer_questions(world, &line, &[vec!["y/N".into(), "y".into()]], &Ending::Success).await?;
        } else {
            run_line(world, &line, &Ending::Success).await?;
        }
    }
    Ok(())
}
