//! What goes wrong with the requests of the next command.

use anyhow::Result;
use cucumber::step::Context;
use cucumber::{given, when};
use futures::future::LocalBoxFuture;
use serde_json::json;

use super::phrases::{Phrase, translate};
use crate::Json;
use crate::world::World;

const LONGEST_PAGE: usize = 100;

/// Each row is a step, and the fake's fault that it stands for. `docs/reference/fake-api.md` explains those.
#[rustfmt::skip]
pub const FAULTS: &[Phrase] = &[
    // The platform does not do what was asked.
    ("the API refuses <requests> with <status>",
        "{<requests>, status: <status>}"),
    ("the API refuses <requests> with <status> <word>",
        "{<requests>, status: <status>, body: {error_code: <word>, message: an injected fault}}"),
    ("the API refuses <requests> with <status> <word>: <text>",
        "{<requests>, status: <status>, body: {error_code: <word>, message: <text>}}"),
    ("the API refuses <requests> with <status>, and asks for a wait of <number> s",
        "{<requests>, status: <status>, headers: {retry-after: '<number>'}}"),
    ("the API takes <time> to refuse <requests> with <status>",
        "{<requests>, status: <status>, delay_ms: <time>}"),
    ("the API redirects <requests> to <text> with <status>",
        "{<requests>, status: <status>, body: '', headers: {location: <text>}}"),
    ("<requests> never arrives",
        "{<requests>, drop: true}"),
    ("<requests> finds nothing",
        "{<requests>, status: 200, body: {items: [], next_cursor: null}}"),
    ("a gateway answers <requests> with a 404 in JSON",
        "{<requests>, status: 404, body: {message: Not Found}}"),
    ("a gateway refuses <requests> with a bare <status>",
        "{<requests>, status: <status>, body: Refused}"),
    ("a web page answers <requests>",
        "{<requests>, status: 200, body: '<html>Please sign in</html>'}"),

    // The platform does it, and the reply goes wrong.
    ("the reply to <requests> is lost",
        "{<requests>, after_write: true, drop: true}"),
    ("the reply to <requests> is lost in a <status>",
        "{<requests>, after_write: true, status: <status>}"),
    ("the reply to <requests> is lost in a <status>, which asks for a wait of <number> s",
        "{<requests>, after_write: true, status: <status>, headers: {retry-after: '<number>'}}"),
    ("the reply to <requests> is garbled",
        "{<requests>, after_write: true, status: 200, body: oops}"),
    ("the reply to <requests> is an empty <status>",
        "{<requests>, after_write: true, status: <status>, body: {}}"),
    ("the reply to <requests> takes <time>",
        "{<requests>, delay_ms: <time>}"),
    ("the reply to <requests> is held back",
        "{<requests>, delay_ms: 600000}"),

    // The deployment that a poll finds is called dep_1.
    ("a poll finds the deployment <word>",
        "{path: service-deployments/, status: 200, body: {id: dep_1, service_id: s, image_version_id: v, status: <word>}}"),
    ("a poll finds the deployment <word>, because <text>",
        "{path: service-deployments/, status: 200,
          body: {id: dep_1, service_id: s, image_version_id: v, status: <word>, failure_reason: <text>}}"),
];

pub fn fault(world: &World, sentence: &str) -> Result<Json> {
    translate(FAULTS, &world.expand(sentence)?)
}

pub fn step(world: &mut World, context: Context) -> LocalBoxFuture<'_, ()> {
    Box::pin(async move { world.expect_fault(fault(world, &context.step.value).unwrap()).await.unwrap() })
}

/// The fake's own catalog is short, so this scripts the pages of a longer one.
#[given(regex = r"^the permission catalog has (\d+) entries$")]
async fn long_catalog(world: &mut World, count: usize) -> Result<()> {
    let entry = |n| json!({"name": format!("job.{n}"), "description": "One of many.", "resource_type": "job"});
    let entries: Vec<Json> = (0..count).map(entry).collect();
    for (index, items) in entries.chunks(LONGEST_PAGE).enumerate() {
        let next = Some((index + 1) * LONGEST_PAGE).filter(|next| *next < count).map(|next| next.to_string());
        let page = json!({"items": items, "next_cursor": next});
        world.expect_fault(json!({"path": "/permissions", "status": 200, "body": page})).await?;
    }
    Ok(())
}

/// Only for a scenario whose point is the very bytes of a reply.
#[given(regex = r"^the API has the fault (.+)$")]
#[when(regex = r"^the API has the fault (.+)$")]
async fn raw_fault(world: &mut World, fault: String) -> Result<()> {
    world.expect_fault(world.yaml(&fault)?).await
}
