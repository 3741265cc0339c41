//! Maps of the API, what `check-api` suggests for them, and request IDs.

use std::path::PathBuf;

use agentcloud_toolbox::repository;
use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use heck::ToSnakeCase;

use super::arguments::{docstring, rows};
use crate::catalog::TYPES;
use crate::members;
use crate::world::World;

const SUGGESTION_BEGINS: &str = "# Save from here on";

fn map_of(dialect: &str) -> PathBuf {
    repository().join(format!("harness/fixtures/maps/{dialect}.toml"))
}

fn use_map(world: &mut World, map: &str) -> Result<()> {
    let path = world.folder.join("api-map.toml");
    world.environment.insert("AC_API_MAP".into(), path.display().to_string());
    Ok(std::fs::write(path, map)?)
}

/// The fake's dialects lay out a collection that they do not know as they lay out secrets. This adds such
/// collections to a map, so that a new resource needs no edit of the fixtures.
fn entries_for_further_types(map: &str, dialect: &str) -> Result<String> {
    let prefix =
        map.lines().find_map(|line| line.strip_suffix("secrets\"")).context("the map has no route for secrets")?;
    let mut entries = String::new();
    for kind in TYPES.iter().filter(|kind| !map.contains(&format!("[collections.{}]", kind.collection))) {
        entries += &format!("[collections.{0}]\n{prefix}{0}\"\n", kind.collection);
        match dialect {
            "camel" => entries.extend(
                members(&kind.inputs).map(|(name, _)| format!("fields.{} = \"{name}\"\n", name.to_snake_case())),
            ),
            "offset" => entries += &format!("replies.object = \"/{}\"\n", kind.id_type),
            _ => {}
        }
    }
    Ok(entries)
}

/// A map with only routes is where a user starts, since `check-api` cannot discover those.
#[given(regex = r"^the map (is the one|has only the routes) for (\w+|release \S+)$")]
#[when(regex = r"^the map (is the one|has only the routes) for (\w+|release \S+)$")]
fn dialects_map(world: &mut World, extent: String, dialect: String) -> Result<()> {
    if let Some(release) = dialect.strip_prefix("release ") {
        let file = repository().join("harness/fixtures/releases").join(release).join("api-map.toml");
        return use_map(world, &std::fs::read_to_string(file)?);
    }
    let mut map = std::fs::read_to_string(map_of(&dialect))?;
    map += &entries_for_further_types(&map, &dialect)?;
    let is_kept = |line: &&str| extent == "is the one" || line.starts_with('[') || line.starts_with("route ");
    use_map(world, &map.lines().filter(is_kept).collect::<Vec<_>>().join("\n"))
}

#[given(regex = r#"^the map is(?::| "(.+)")$"#)]
#[when(regex = r#"^the map is(?::| "(.+)")$"#)]
fn written_map(world: &mut World, inline: String, step: &Step) -> Result<()> {
    use_map(world, if inline.is_empty() { docstring(step)? } else { &inline })
}

#[when("I save the map that it suggests")]
fn suggested_map(world: &mut World) -> Result<()> {
    let start = world.last.text.find(SUGGESTION_BEGINS).context("it suggests none")?;
    let map = world.last.text[start..].to_owned();
    use_map(world, &map)
}

#[then("the output suggests:")]
fn suggests(world: &mut World, step: &Step) -> Result<()> {
    let entries = rows(step)?.iter().flatten();
    let missing: Vec<_> = entries.filter(|entry| !world.last.text.contains(&format!("write {entry}\n"))).collect();
    ensure!(missing.is_empty(), "it lacks {missing:#?}");
    Ok(())
}

#[then("the output shows no value that the platform holds")]
async fn shows_no_value(world: &mut World) -> Result<()> {
    let objects = world.platform.objects().await?;
    // The platform's own words, such as "service" and "ready", cannot be told from names.
    let is_no_word = |value: &&str| !value.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
    let values = objects.iter().flat_map(|found| members(&found.object)).filter_map(|(_, value)| value.as_str());
    let (shown, hidden): (Vec<_>, Vec<_>) =
        values.filter(is_no_word).partition(|value| world.last.text.contains(value));
    ensure!(shown.is_empty() && !hidden.is_empty(), "it shows {shown:?}");
    Ok(())
}

#[then("the output shows the ID of the request that was refused")]
fn shows_request_id(world: &mut World) -> Result<()> {
    let refused = world.last.requests.iter().rfind(|request| request.status >= Some(400));
    let id = refused.and_then(|request| request.request_id.as_ref()).context("no request with an ID was refused")?;
    ensure!(world.last.text.contains(&format!("(request ID {id})")), "it does not show {id}");
    Ok(())
}
