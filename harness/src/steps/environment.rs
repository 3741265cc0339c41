//! Config, environment variables, and values that a scenario notes.

use anyhow::{Result, ensure};
use cucumber::{given, then, when};

use crate::world::World;
use crate::{Json, members};

#[given(regex = r"^the config has (.+)$")]
#[when(regex = r"^the config has (.+)$")]
fn config(world: &mut World, settings: String) -> Result<()> {
    let settings = world.yaml(&settings)?;
    let qualified = |key: &String| if key.contains(':') { key.clone() } else { format!("agentcloud:{key}") };
    world.config.extend(members(&settings).map(|(key, value)| (qualified(key), value.clone())));
    Ok(())
}

/// The engine passes these to every provider, beside the user's settings.
#[given("the engine has added its own settings to the config")]
fn engines_settings(world: &mut World) -> Result<()> {
    config(world, "{version: 1.0.0, __internal: {}}".into())
}

#[given(regex = r"^the environment has (.+)$")]
#[when(regex = r"^the environment has (.+)$")]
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

#[given(regex = r#"^I note "(.+)" as "(\w+)"$"#)]
#[when(regex = r#"^I note "(.+)" as "(\w+)"$"#)]
fn note(world: &mut World, value: String, name: String) -> Result<()> {
    world.variables.insert(name, world.expand(&value)?);
    Ok(())
}

#[then(regex = r#"^"(.+)" differs from "(.+)"$"#)]
fn differs(world: &mut World, left: String, right: String) -> Result<()> {
    let left = world.expand(&left)?;
    ensure!(left != world.expand(&right)?, "both are {left}");
    Ok(())
}
