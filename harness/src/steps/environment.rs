//! Config, environment variables and files.

use std::path::PathBuf;

use anyhow::{Result, bail};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};

use super::docstring;
use crate::pattern::{expect, glob};
use crate::program::parse_yaml;
use crate::world::World;
use crate::{Json, members};

#[given(regex = r"^the config has (.+)$")]
#[when(regex = r"^I change the config to have (.+)$")]
fn config(world: &mut World, settings: String) -> Result<()> {
    let settings = world.yaml(&settings)?;
    let qualified = |key: &String| if key.contains(':') { key.clone() } else { format!("agentcloud:{key}") };
    world.config.extend(members(&settings).map(|(key, value)| (qualified(key), value.clone())));
    Ok(())
}

#[given(regex = r"^the environment has (.+)$")]
#[when(regex = r"^I change the environment to have (.+)$")]
fn environment(world: &mut World, variables: String) -> Result<()> {
    for (name, value) in members(&world.yaml(&variables)?) {
        match value {
            Json::Null => world.environment.remove(name),
            Json::String(text) => world.environment.insert(name.clone(), text.clone()),
            other => world.environment.insert(name.clone(), other.to_string()),
        };
    }
    Ok(())
}

/// Relative to the project, unless it is absolute.
fn path_of(world: &World, name: &str) -> Result<PathBuf> {
    Ok(world.project.join(world.expand(name)?))
}

fn write(world: &World, name: &str, content: &[u8]) -> Result<()> {
    let path = path_of(world, name)?;
    std::fs::create_dir_all(path.parent().unwrap_or(&world.project))?;
    Ok(std::fs::write(path, content)?)
}

#[given(regex = r#"^the file "([^"]+)" holds (".*")(?: in (UTF-16LE|UTF-16BE))?$"#)]
#[when(regex = r#"^the file "([^"]+)" comes to hold (".*")()$"#)]
fn file(world: &mut World, name: String, quoted: String, encoding: String) -> Result<()> {
    let Json::String(content) = world.yaml(&quoted)? else { bail!("{quoted} is no string") };
    let bytes = match encoding.as_str() {
        "UTF-16LE" => content.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => content.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => content.into_bytes(),
    };
    write(world, &name, &bytes)
}

#[given(regex = r#"^the file "([^"]+)" holds:$"#)]
#[when(regex = r#"^the file "([^"]+)" comes to hold:$"#)]
fn long_file(world: &mut World, name: String, step: &Step) -> Result<()> {
    write(world, &name, format!("{}\n", world.expand(docstring(step)?)?).as_bytes())
}

#[then(regex = r#"^the file "([^"]+)" has (.+)$"#)]
fn file_has(world: &mut World, name: String, expected: String) -> Result<()> {
    expect(&world.yaml(&expected)?, &parse_yaml(&std::fs::read_to_string(path_of(world, &name)?)?)?)
}

#[then(regex = r#"^the file "([^"]+)" (says|does not say) "(.+)"$"#)]
fn file_says(world: &mut World, name: String, verb: String, pattern: String) -> Result<()> {
    let content = std::fs::read_to_string(path_of(world, &name)?)?;
    let says = glob(&format!("*{}*", world.expand(&pattern)?), &content);
    anyhow::ensure!(says == (verb == "says"), "it holds:\n{}", &content[..content.floor_char_boundary(3000)]);
    Ok(())
}

#[given(regex = r#"^I note "(.+)" as "(\w+)"$"#)]
#[when(regex = r#"^I note "(.+)" as "(\w+)"$"#)]
fn note(world: &mut World, value: String, name: String) -> Result<()> {
    world.variables.insert(name, world.expand(&value)?);
    Ok(())
}

#[then(regex = r#"^"(.+)" (is still|differs from) "(.+)"$"#)]
fn compare(world: &mut World, left: String, verb: String, right: String) -> Result<()> {
    let (left, right) = (world.expand(&left)?, world.expand(&right)?);
    anyhow::ensure!((left == right) == (verb == "is still"), "they are {left} and {right}");
    Ok(())
}
