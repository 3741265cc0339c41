//! The README's own commands, and what else a team does around the infra command.

use std::fs;

use agentcloud_toolbox::repository;
use anyhow::{Context, Result, ensure};
use cucumber::{given, then, when};

use super::commands::run_line;
use crate::outcome::Ending;
use crate::shell::eventually;
use crate::world::World;

const SECTION_OF_README: &str = "Install from a tarball\n";
const TARBALL_IN_README: &str = "path/to/sl-testing-ac-pulumi-0.1.0.tgz";
const PORT_IN_README: &str = "8750";

/// A block of shell in `SECTION_OF_README`, counted from 1.
fn block_of_readme(number: usize) -> Result<String> {
    let readme = fs::read_to_string(repository().join("README.md"))?;
    let section =
        readme.split("\n## ").find(|section| section.starts_with(SECTION_OF_README)).context("no such section")?;
    let block = section.split("```sh\n").nth(number).and_then(|rest| rest.split_once("```"));
    Ok(block.context("no such block")?.0.to_owned())
}

/// What the suite sets for other scenarios has to come from the README here.
#[given("I am a new user, in an empty folder")]
fn new_user(world: &mut World) -> Result<()> {
    fs::remove_dir_all(&world.project).and_then(|()| fs::create_dir(&world.project))?;
    for name in ["AC_API_URL", "AC_TOKEN", "PULUMI_BACKEND_URL", "PULUMI_CONFIG_PASSPHRASE"] {
        world.environment.remove(name);
    }
    // There is no registry, and Node finds Pulumi's SDK one folder up.
    world.environment.insert("npm_config_legacy_peer_deps".into(), "true".into());
    Ok(())
}

/// Only the tarball's path and the fake's port are filled in. What a block exports lasts, as in a terminal.
#[when(regex = r"^I type block (\d) of the README$")]
async fn type_block(world: &mut World, number: usize) -> Result<()> {
    let mut block = block_of_readme(number)?.replace(TARBALL_IN_README, world.variable("tarball")?);
    if let Ok(url) = world.variable("rehearsal") {
        block = block.replace(&format!("http://127.0.0.1:{PORT_IN_README}"), url);
    }
    let exported = block.lines().filter_map(|line| line.strip_prefix("export ")).flat_map(str::split_whitespace);
    let exported: Vec<_> = exported.filter_map(|word| word.split_once('=')).collect();
    run_line(world, &format!("set -e\n{block}"), &Ending::Success).await?;
    world.environment.extend(exported.into_iter().map(|(name, value)| (name.into(), value.into())));
    Ok(())
}

/// It runs until "I press Ctrl-C". It gets a free port, and the same one when it starts again.
#[when(regex = r"^I type block (\d) of the README in a second terminal$")]
async fn start_block(world: &mut World, number: usize) -> Result<()> {
    let port = world.variable("rehearsal").ok().and_then(|url| url.rsplit(':').next()).unwrap_or("0");
    let line = block_of_readme(number)?.trim().replace(PORT_IN_README, port);
    let printed = world.folder.join("second-terminal");
    fs::write(&printed, "")?;
    world.running = Some(world.start_command(&format!("exec {line} >../second-terminal"))?);
    eventually("the fake to print its URL", async || Ok(fs::read_to_string(&printed)?.ends_with('\n'))).await?;
    world.variables.insert("rehearsal".into(), fs::read_to_string(&printed)?.trim().to_owned());
    Ok(())
}

#[when("the command gets SIGTERM")]
async fn terminate(world: &mut World) -> Result<()> {
    world.suite.shell.signal("TERM", &world.running.as_ref().context("nothing is running")?.pid_file()).await
}

#[when(regex = r#"^the command has printed "(.+)"$"#)]
async fn has_printed(world: &mut World, text: String) -> Result<()> {
    let stdout = world.running.as_ref().context("nothing is running")?.pid_file().with_file_name("stdout");
    eventually(&text, async || Ok(fs::read_to_string(&stdout).is_ok_and(|printed| printed.contains(&text)))).await
}

#[then("the backend has no lock")]
fn no_lock(world: &mut World) -> Result<()> {
    let locks: Vec<_> = world.backend_files()?.into_keys().filter(|path| path.starts_with(".pulumi/locks")).collect();
    ensure!(locks.is_empty(), "it has {locks:?}");
    Ok(())
}
