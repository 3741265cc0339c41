//! The platform: its objects, its settings, and the requests that it got.

use anyhow::{Result, ensure};
use cucumber::{given, then, when};
use reqwest::Method;
use serde_json::json;

use crate::outcome::request_line;
use crate::pattern::{expect, fits, glob};
use crate::world::World;
use crate::{Json, text};

#[given(regex = r#"^the platform has "(\w+)" among the ([a-z-]+)(?: of (\w+))?: (.+)$"#)]
#[when(regex = r#"^someone adds "(\w+)" to the ([a-z-]+)(?: of (\w+))?: (.+)$"#)]
async fn has_object(
    world: &mut World,
    name: String,
    collection: String,
    project: String,
    fields: String,
) -> Result<()> {
    let project = if project.is_empty() { world.variable("project")? } else { &project };
    let object =
        world.platform.control(Method::POST, &format!("objects/{project}/{collection}"), world.yaml(&fields)?).await?;
    world.variables.insert(name, text(&object["id"]).into());
    Ok(())
}

#[given(regex = r"^the platform has (\d+) more ([a-z-]+): (.+)$")]
async fn has_objects(world: &mut World, count: usize, collection: String, fields: String) -> Result<()> {
    for n in 1..=count {
        has_object(world, "last".into(), collection.clone(), String::new(), fields.replace("{{n}}", &n.to_string()))
            .await?;
    }
    Ok(())
}

#[given(regex = r#"^someone has changed "(\w+)" to have (.+)$"#)]
#[when(regex = r#"^someone changes "(\w+)" to have (.+)$"#)]
async fn outside_change(world: &mut World, name: String, fields: String) -> Result<()> {
    let path = world.platform.find(world.variable(&name)?).await?.control_path();
    world.platform.control(Method::PATCH, &path, world.yaml(&fields)?).await.map(drop)
}

#[given(regex = r#"^someone has deleted "(\w+)"$"#)]
#[when(regex = r#"^someone deletes "(\w+)"$"#)]
async fn outside_delete(world: &mut World, name: String) -> Result<()> {
    let path = world.platform.find(world.variable(&name)?).await?.control_path();
    world.platform.control(Method::DELETE, &path, Json::Null).await.map(drop)
}

#[when("someone deletes everything")]
async fn outside_delete_all(world: &mut World) -> Result<()> {
    while let Some(found) = world.platform.objects().await?.pop() {
        world.platform.control(Method::DELETE, &found.control_path(), Json::Null).await?;
    }
    Ok(())
}

#[given(regex = r"^the platform is set to (.+)$")]
#[when(regex = r"^the platform is set to (.+)$")]
pub async fn change_settings(world: &mut World, settings: String) -> Result<()> {
    world.platform.control(Method::PATCH, "settings", world.yaml(&settings)?).await.map(drop)
}

#[given(regex = r"^the API has the fault (.+)$")]
#[when(regex = r"^the API has the fault (.+)$")]
async fn add_fault(world: &mut World, fault: String) -> Result<()> {
    world.platform.add_fault(world.yaml(&fault)?).await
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
    let live = objects.iter().filter(|found| is_managed(&found.collection) && found.object["status"] != "superseded");
    let mut live: Vec<String> = live.map(|found| found.id().to_owned()).collect();
    let mut held: Vec<String> = world.state.iter().map(|resource| resource.live_id()).collect();
    live.sort();
    held.sort();
    ensure!(live == held, "the platform holds {live:?}\n but the stack holds {held:?}");
    Ok(())
}

#[then(regex = r"^the (requests|writes) are (\[.*\])$")]
fn requests_are(world: &mut World, which: String, expected: String) -> Result<()> {
    let sent = world.last.requests.iter().filter(|request| which == "requests" || request.method != "GET");
    expect(&world.yaml(&expected)?, &sent.map(request_line).collect())
}

#[then(regex = r"^no (request|write) is sent$")]
fn nothing_is_sent(world: &mut World, which: String) -> Result<()> {
    requests_are(world, format!("{which}s"), "[]".into())
}

#[then(regex = r#"^(exactly|at most|at least) (\d+) requests? (?:is|are) sent(?: as "(.+)")?$"#)]
fn request_count(world: &mut World, bound: String, wanted: usize, pattern: String) -> Result<()> {
    let count = world
        .last
        .requests
        .iter()
        .filter(|request| pattern.is_empty() || glob(&pattern, &request_line(request)))
        .count();
    let holds = match bound.as_str() {
        "exactly" => count == wanted,
        "at most" => count <= wanted,
        _ => count >= wanted,
    };
    ensure!(holds, "{count} were sent");
    Ok(())
}

#[then(regex = r#"^the body of "(.+?)" is exactly (.+)$"#)]
fn body_is(world: &mut World, pattern: String, expected: String) -> Result<()> {
    let (pattern, expected) = (world.expand(&pattern)?, world.yaml(&expected)?);
    let bodies: Vec<_> = world
        .last
        .requests
        .iter()
        .filter(|request| glob(&pattern, &request_line(request)))
        .map(|request| &request.body)
        .collect();
    ensure!(bodies == [&Some(expected)], "the bodies are {bodies:?}");
    Ok(())
}

#[then(regex = r"^(every|some|no) request has (.+)$")]
fn requests_have(world: &mut World, quantity: String, expected: String) -> Result<()> {
    let (expected, requests) = (world.yaml(&expected)?, &world.last.requests);
    let count = requests.iter().filter(|request| fits(&expected, &json!(request))).count();
    let holds = match quantity.as_str() {
        "every" => count == requests.len(),
        "some" => count > 0,
        _ => count == 0,
    };
    ensure!(holds && !requests.is_empty(), "{count} of {} have that", requests.len());
    Ok(())
}

#[then(regex = r#"^no request mentions "(.+)"$"#)]
fn no_request_mentions(world: &mut World, word: String) -> Result<()> {
    let word = world.expand(&word)?;
    let sent = |request: &agentcloud_fake_api::Exchange| json!([request.path, request.query, request.body]).to_string();
    let found = world.last.requests.iter().map(sent).find(|sent| sent.contains(&word));
    ensure!(found.is_none() && !world.last.requests.is_empty(), "this does: {found:?}");
    Ok(())
}

#[when("the API lets go of the requests that it holds")]
async fn release_held(world: &mut World) -> Result<()> {
    world.platform.control(Method::POST, "release", Json::Null).await.map(drop)
}
