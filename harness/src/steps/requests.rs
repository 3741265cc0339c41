//! The requests that the last command sent.

use agentcloud_fake_api::Exchange;
use anyhow::{Result, ensure};
use cucumber::then;
use serde_json::json;

use crate::items;
use crate::outcome::request_line;
use crate::pattern::{expect, fits, glob};
use crate::world::World;

/// `which` is `request` or `write`.
fn lines(world: &World, which: &str) -> Vec<String> {
    world
        .last
        .requests
        .iter()
        .filter(|request| which == "request" || request.method != "GET")
        .map(request_line)
        .collect()
}

#[then(regex = r"^the (request|write)s are (\[.*\])$")]
fn requests_are(world: &mut World, which: String, expected: String) -> Result<()> {
    expect(&world.yaml(&expected)?, &lines(world, &which).into())
}

#[then(regex = r#"^(no|exactly|at most|at least) (\d*) ?(request|write)s? (?:is|are) sent(?: as "(.+)")?$"#)]
fn request_count(world: &mut World, bound: String, wanted: String, which: String, pattern: String) -> Result<()> {
    let pattern = world.expand(&pattern)?;
    let count = lines(world, &which).iter().filter(|line| pattern.is_empty() || glob(&pattern, line)).count();
    let holds = match bound.as_str() {
        "no" => count == 0,
        "exactly" => count == wanted.parse::<usize>()?,
        "at most" => count <= wanted.parse()?,
        _ => count >= wanted.parse()?,
    };
    ensure!(holds, "{count} were sent");
    Ok(())
}

#[then(regex = r"^at most (\d+) rows are listed$")]
fn listed_rows(world: &mut World, most: usize) -> Result<()> {
    let replies = world.last.requests.iter().filter_map(|request| request.reply.as_ref());
    let rows: usize = replies.map(|reply| items(&reply["items"]).len()).sum();
    ensure!(rows <= most, "{rows} were listed");
    Ok(())
}

#[then(regex = r"^some requests are refused with (\d+), but at most (\d+)%$")]
fn few_are_refused(world: &mut World, status: u16, percent: usize) -> Result<()> {
    let all = &world.last.requests;
    let refused = all.iter().filter(|request| request.status == Some(status)).count();
    ensure!(refused > 0 && refused * 100 <= all.len() * percent, "{refused} of {} were", all.len());
    Ok(())
}

#[then(regex = r#"^the body of "(.+?)" is exactly (.+)$"#)]
fn body_is(world: &mut World, pattern: String, expected: String) -> Result<()> {
    let pattern = world.expand(&pattern)?;
    let expected = world.yaml(&expected)?;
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
    let expected = world.yaml(&expected)?;
    let requests = &world.last.requests;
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
    let sent = |request: &Exchange| json!([request.path, request.query, request.body]).to_string();
    let found = world.last.requests.iter().map(sent).find(|sent| sent.contains(&word));
    ensure!(found.is_none() && !world.last.requests.is_empty(), "this does: {found:?}");
    Ok(())
}
