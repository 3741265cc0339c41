//! The platform's objects and credentials.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use cucumber::{given, then, when};
use reqwest::Method;
use serde_json::json;

use crate::pattern::{expect, glob};
use crate::platform::{Located, running_deployment};
use crate::world::World;
use crate::{Json, text};

/// One named object, or a number of them, in whose fields `{{n}}` counts from 1.
#[given(regex = r#"^the platform has (?:"(\w+)" among the|(\d+) more) ([a-z-]+)(?: of (\w+))?: (.+)$"#)]
#[when(regex = r#"^the platform has (?:"(\w+)" among the|(\d+) more) ([a-z-]+)(?: of (\w+))?: (.+)$"#)]
async fn has_objects(
    world: &mut World,
    name: String,
    count: String,
    collection: String,
    project: String,
    fields: String,
) -> Result<()> {
    let project = if project.is_empty() { world.variable("project")? } else { &project };
    let path = format!("objects/{project}/{collection}");
    for n in 1..=count.parse().unwrap_or(1) {
        let fields = world.yaml(&fields.replace("{{n}}", &n.to_string()))?;
        let object = world.platform.control(Method::POST, &path, fields).await?;
        world.variables.insert(name.clone(), text(&object["id"]).into());
        world.strangers.insert(text(&object["id"]).into());
    }
    Ok(())
}

#[given(regex = r#"^someone changes "(\w+)" to have (.+)$"#)]
#[when(regex = r#"^someone changes "(\w+)" to have (.+)$"#)]
async fn outside_change(world: &mut World, name: String, fields: String) -> Result<()> {
    let path = world.platform.find(world.variable(&name)?).await?.control_path();
    world.platform.control(Method::PATCH, &path, world.yaml(&fields)?).await.map(drop)
}

#[when(regex = r"^the deployment that is under way ends as (\w+)$")]
async fn deployment_ends(world: &mut World, status: String) -> Result<()> {
    let objects = world.platform.objects().await?;
    let under_way = objects.iter().find(|found| matches!(text(&found.object["status"]), "pending" | "deploying"));
    let path = under_way.context("none is under way")?.control_path();
    world.platform.control(Method::PATCH, &path, json!({"status": status})).await.map(drop)
}

#[given(regex = r#"^someone deletes (?:"([\w*]+)"|everything|the ([a-z-]+))$"#)]
#[when(regex = r#"^someone deletes (?:"([\w*]+)"|everything|the ([a-z-]+))$"#)]
async fn outside_delete(world: &mut World, name: String, collection: String) -> Result<()> {
    if !name.is_empty() {
        let is_named = |variable: &String| !variable.contains('.') && glob(&name, variable);
        let ids: HashSet<&str> =
            world.variables.iter().filter(|(variable, _)| is_named(variable)).map(|(_, id)| id.as_str()).collect();
        let named: Vec<_> =
            world.platform.objects().await?.into_iter().filter(|found| ids.contains(found.id())).collect();
        ensure!(!named.is_empty(), "the platform has no {name}");
        for found in named {
            world.strangers.remove(found.id());
            world.platform.control(Method::DELETE, &found.control_path(), Json::Null).await?;
        }
        return Ok(());
    }
    let is_meant = |found: &Located| collection.is_empty() || found.collection == collection;
    while let Some(found) = world.platform.objects().await?.into_iter().rfind(is_meant) {
        world.platform.control(Method::DELETE, &found.control_path(), Json::Null).await?;
    }
    Ok(())
}

#[given(regex = r#"^the platform accepts the (token|bootstrap|cookie) "(.+)" as "(.+)"$"#)]
async fn accepts(world: &mut World, kind: String, value: String, name: String) -> Result<()> {
    world
        .platform
        .control(Method::POST, "credentials", json!({"kind": kind, "value": value, "name": name}))
        .await
        .map(drop)
}

#[when(regex = r#"^the platform revokes "(.+)"$"#)]
async fn revokes(world: &mut World, name: String) -> Result<()> {
    world.platform.control(Method::DELETE, &format!("credentials/{name}"), Json::Null).await.map(drop)
}

#[then(regex = r#"^the platform's "(\w+)" has (.+)$"#)]
async fn object_has(world: &mut World, name: String, expected: String) -> Result<()> {
    expect(&world.yaml(&expected)?, &world.platform.find(world.variable(&name)?).await?.object)
}

#[then(regex = r#"^"(\w+)" runs what was built from (.+)$"#)]
async fn runs(world: &mut World, service: String, expected: String) -> Result<()> {
    let service = world.platform.find(world.variable(&service)?).await?.object;
    let version = world.platform.find(text(&service["running_version_id"])).await?.object;
    expect(&world.yaml(&expected)?, &version["built_from"])
}

#[then(regex = r#"^"(\w+)" runs with the secrets (.+)$"#)]
async fn runs_with(world: &mut World, service: String, expected: String) -> Result<()> {
    let objects = world.platform.objects().await?;
    let deployment = running_deployment(&objects, world.variable(&service)?).context("it runs nothing")?;
    expect(&world.yaml(&expected)?, &deployment["started_with"])
}

#[then(regex = r"^the platform holds (\d+) of its ([a-z-]+)(?: in (\w+))?$")]
async fn holds(world: &mut World, count: usize, collection: String, project: String) -> Result<()> {
    let objects = world.platform.objects().await?;
    let held = objects
        .iter()
        .filter(|found| found.collection == collection && (project.is_empty() || found.project == project));
    expect(&count.into(), &held.count().into())
}

#[then("the platform holds exactly what the stack does")]
pub async fn agrees_with_state(world: &mut World) -> Result<()> {
    let is_managed = |collection: &str| crate::catalog::TYPES.iter().any(|kind| kind.collection == collection);
    let objects = world.platform.objects().await?;
    // On some platforms only a later healthy deployment shows that one is superseded. Objects come newest first.
    let mut deployed_services = HashSet::new();
    let mut is_superseded = |object: &Json| match (text(&object["status"]), object["service_id"].as_str()) {
        ("healthy", Some(service)) => !deployed_services.insert(service.to_owned()),
        // A deployment that failed or was abandoned stays on the platform, though the stack does not hold it.
        (_, Some(_)) if !world.state.iter().any(|resource| object["id"] == resource.live_id()) => true,
        (status, _) => status == "superseded",
    };
    let live = objects.iter().filter(|found| is_managed(&found.collection) && !is_superseded(&found.object));
    let mut live: Vec<String> = live.map(|found| found.id().to_owned()).collect();
    let mut held: Vec<String> = world.state.iter().map(|resource| resource.live_id()).collect();
    live.sort();
    held.sort();
    ensure!(live == held, "the platform holds {live:?}\n but the stack holds {held:?}");
    Ok(())
}

#[when("the API sends the replies that it held back")]
async fn release_held(world: &mut World) -> Result<()> {
    world.platform.control(Method::POST, "release", Json::Null).await.map(drop)
}
