//! Files and folders. A path is relative to the project, unless it is absolute.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use agentcloud_toolbox::Run;
use anyhow::{Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};

use super::arguments::docstring;
use crate::pattern::{expect, glob};
use crate::program::parse_yaml;
use crate::text;
use crate::world::World;

pub fn write_script(path: &Path, script: &str) -> Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(path, format!("#!/bin/sh\n{script}\n"))?;
    Ok(fs::set_permissions(path, Permissions::from_mode(0o755))?)
}

fn path_of(world: &World, name: &str) -> Result<PathBuf> {
    Ok(world.project.join(world.expand(name)?))
}

#[given(regex = r#"^the file "([^"]+)" holds(?::| (".*")(?: in (UTF-16LE|UTF-16BE))?)$"#)]
#[when(regex = r#"^the file "([^"]+)" holds(?::| (".*")(?: in (UTF-16LE|UTF-16BE))?)$"#)]
fn write(world: &mut World, name: String, quoted: String, encoding: String, step: &Step) -> Result<()> {
    let content =
        if quoted.is_empty() { world.expand(docstring(step)?)? + "\n" } else { text(&world.yaml(&quoted)?).to_owned() };
    let bytes = match encoding.as_str() {
        "UTF-16LE" => content.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => content.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => content.into_bytes(),
    };
    let path = path_of(world, &name)?;
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(fs::write(path, bytes)?)
}

#[given(regex = r#"^I replace "(.+)" with "(.+)" in "(.+)"$"#)]
#[when(regex = r#"^I replace "(.+)" with "(.+)" in "(.+)"$"#)]
fn edit(world: &mut World, old: String, new: String, name: String) -> Result<()> {
    let path = path_of(world, &name)?;
    let old = world.expand(&old)?;
    let content = fs::read_to_string(&path)?;
    ensure!(content.contains(&old), "it does not say that");
    Ok(fs::write(path, content.replace(&old, &world.expand(&new)?))?)
}

/// A file or a folder. What was at the target goes.
#[given(regex = r#"^I copy "(.+)" to "(.+)"$"#)]
#[when(regex = r#"^I copy "(.+)" to "(.+)"$"#)]
fn copy(world: &mut World, from: String, to: String) -> Result<()> {
    let from = path_of(world, &from)?;
    let to = path_of(world, &to)?;
    if to.is_dir() {
        fs::remove_dir_all(&to)?;
    }
    Command::new("cp").arg("-R").args([from, to]).run().map(drop)
}

#[given(regex = r#"^I delete "(.+)"$"#)]
#[when(regex = r#"^I delete "(.+)"$"#)]
fn delete(world: &mut World, name: String) -> Result<()> {
    let path = path_of(world, &name)?;
    Ok(if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?)
}

#[then(regex = r#"^"([^"]+)" (?:is the same as "(.+)"|does not exist)$"#)]
fn compare(world: &mut World, name: String, other: String) -> Result<()> {
    let path = path_of(world, &name)?;
    if other.is_empty() {
        ensure!(!path.exists(), "it does");
        return Ok(());
    }
    Command::new("diff").arg("-r").args([path, path_of(world, &other)?]).run().map(drop)
}

#[then(regex = r#"^the file "([^"]+)" has (.+)$"#)]
fn has(world: &mut World, name: String, expected: String) -> Result<()> {
    expect(&world.yaml(&expected)?, &parse_yaml(&fs::read_to_string(path_of(world, &name)?)?)?)
}

#[then(regex = r#"^the file "([^"]+)" (says|does not say) "(.+)"$"#)]
fn says(world: &mut World, name: String, verb: String, pattern: String) -> Result<()> {
    let content = fs::read_to_string(path_of(world, &name)?)?;
    let says = glob(&format!("*{}*", world.expand(&pattern)?), &content);
    ensure!(says == (verb == "says"), "it holds:\n{}", &content[..content.floor_char_boundary(3000)]);
    Ok(())
}
