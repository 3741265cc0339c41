//! What earlier releases have stored, as `harness/fixtures/releases` keeps it.

use std::collections::BTreeSet;

use agentcloud_toolbox::{read_tree, repository};
use anyhow::{Context, Result, ensure};
use cucumber::{given, then};
use reqwest::Method;
use serde_json::json;

use super::commands::run_pulumi;
use crate::catalog::TYPES;
use crate::outcome::{Ending, Resource};
use crate::program::Program;
use crate::world::World;
use crate::{Json, items, members};

/// A fixture of a failed update also keeps the program of the last update that succeeded, in this file.
const LAST_GOOD: &str = "last-good-program.yaml";

/// The fixture of a successful update is in the release's folder. Those of failed ones are in folders below it.
#[given(regex = r#"^the state and the platform that release "(.+)" left ?(half done|in doubt)?$"#)]
async fn released_state(world: &mut World, release: String, condition: String) -> Result<()> {
    let releases = repository().join("harness/fixtures/releases");
    let kept: BTreeSet<_> =
        read_tree(&releases)?.into_keys().filter_map(|path| Some(path.iter().next()?.to_owned())).collect();
    let scenarios = std::fs::read_to_string(repository().join("features/safety/upgrades.feature"))?;
    ensure!(
        kept.iter().all(|name| scenarios.contains(&format!("| {} ", name.display()))),
        "upgrades.feature lacks one of {kept:?}"
    );

    let folder = releases.join(release).join(condition.replace(' ', "-"));
    let read = |name: &str| std::fs::read_to_string(folder.join(name));
    if !condition.is_empty() {
        world.last_good = Program::parse(&read(LAST_GOOD)?)?;
    }
    world.program = Program::parse(&read("program.yaml")?)?;
    let state = read("state.json")?;
    let objects = serde_json::from_str::<Json>(&read("platform.json")?)?;
    for (collection, objects) in members(&objects) {
        for object in items(objects).iter().rev() {
            world
                .platform
                .control(Method::PUT, &format!("objects/{}/{collection}", world.variable("project")?), object.clone())
                .await?;
        }
    }
    std::fs::write(world.project.join("state.json"), &state)?;
    run_pulumi(world, "stack import --stack dev --file state.json".into(), Ending::Success).await?;
    // The stack's secrets can be decrypted only with the salt that they were written with.
    let salt = serde_json::from_str::<Json>(&state)?["deployment"]["secrets_providers"]["state"]["salt"].take();
    Ok(std::fs::write(world.project.join("Pulumi.dev.yaml"), json!({"encryptionsalt": salt}).to_string())?)
}

/// Release 0.3.0 stored a made-up ID when it could not tell whether a create had succeeded.
#[given(regex = r#"^release 0.3.0 has left "(\w+)" under the ID (\S+)$"#)]
fn left_unconfirmed(world: &mut World, name: String, id: String) -> Result<()> {
    let declared = world.program.resources().find(|declared| declared.name == name).context("it is not declared")?;
    let mut inputs = declared.properties.clone();
    inputs["projectId"] = world.variable("project")?.into();
    let mut outputs = inputs.clone();
    outputs[declared.kind.id_output] = id.as_str().into();
    let id = format!("{}/{}/{id}", world.variable("project")?, declared.kind.id_type);
    world.state.push(Resource { id, inputs, outputs, unfinished: true, ..Resource::new(&name, declared.kind) });
    Ok(())
}

/// With `AC_RECORD_RELEASE=NAME`, this is how a release's fixture is made.
#[then(regex = r"^the stack can be kept as a release's fixture,? ?(half done|in doubt)?$")]
async fn record_release(world: &mut World, condition: String) -> Result<()> {
    let exported = world.pulumi("stack export --stack dev").await?;
    let held = crate::cli::resources(&exported.result["deployment"]);
    match condition.is_empty() {
        true => ensure!(held.len() == TYPES.len(), "the export lacks a type"),
        false => ensure!(held.iter().any(|resource| resource.unfinished), "nothing in the export has failed"),
    }
    let Ok(release) = std::env::var("AC_RECORD_RELEASE") else { return Ok(()) };
    let release = repository().join("harness/fixtures/releases").join(release);
    let folder = release.join(condition.replace(' ', "-"));
    ensure!(!folder.join("state.json").exists(), "a release's fixture is written once");
    std::fs::create_dir_all(&folder).context("cannot make the fixture's folder")?;
    let objects = world.platform.control(Method::GET, "objects", Json::Null).await?[world.variable("project")?].take();
    std::fs::write(folder.join("state.json"), format!("{:#}\n", exported.result))?;
    std::fs::write(folder.join("platform.json"), format!("{objects:#}\n"))?;
    std::fs::write(folder.join("program.yaml"), serde_norway::to_string(&world.program.0)?)?;
    if condition.is_empty() {
        std::fs::copy(repository().join("schema/schema.json"), folder.join("schema.json"))?;
        std::fs::copy(repository().join("harness/fixtures/maps/offset.toml"), folder.join("api-map.toml"))?;
    } else {
        std::fs::write(folder.join(LAST_GOOD), serde_norway::to_string(&world.last_good.0)?)?;
    }
    Ok(())
}
