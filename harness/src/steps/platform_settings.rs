//! How the platform behaves, from this step to the scenario's end.

use anyhow::Result;
use cucumber::step::Context;
use futures::future::LocalBoxFuture;
use reqwest::Method;

use super::phrases::{Phrase, translate};
use crate::world::World;

/// Each row is a step, and the fake's settings that it stands for. `docs/reference/fake-api.md` explains those.
#[rustfmt::skip]
pub const SETTINGS: &[Phrase] = &[
    ("replies take <time>",                          "{latency_ms: <time>}"),
    ("the page size is <number>",                    "{page_size: <number>}"),
    ("lists ignore their filters",                   "{ignore_filters: true}"),
    ("deployments take <time>",                      "{deploy_ms: <time>}"),
    ("deployments succeed",                          "{deploy_outcome: healthy}"),
    ("deployments fail",                             "{deploy_outcome: failed}"),
    ("deployments never finish",                     "{deploy_outcome: stuck}"),
    ("old deployments stay healthy",                 "{old_deployments: healthy}"),
    ("old deployments are superseded",               "{old_deployments: superseded}"),
    ("lists start with the oldest",                  "{oldest_first: true}"),
    ("times are rounded down to <number> s",         "{time_step_seconds: <number>}"),
    ("builds take <time>",                           "{build_ms: <time>}"),
    ("builds succeed",                               "{build_outcome: ready}"),
    ("builds fail",                                  "{build_outcome: failed}"),
    ("builds never finish",                          "{build_outcome: stuck}"),
    ("no write starts a build",                      "{build_outcome: none}"),
    ("a write of a <word> image starts a build",     "{builds_by_itself: <word>}"),
    ("provisioning takes <time>",                    "{provision_ms: <time>}"),
    ("provisioning succeeds",                        "{provision_outcome: ready}"),
    ("provisioning fails",                           "{provision_outcome: failed}"),
    ("failed work is called <word>",                 "{failure_word: <word>}"),
    ("deletes are only accepted, and take <time>",   "{delete_ms: <time>}"),
    ("an object is busy for <time> after a write",   "{busy_ms: <time>}"),
    ("new objects show in reads after <time>",       "{read_lag_ms: <time>}"),
    ("changes show in reads after <time>",           "{stale_read_ms: <time>}"),
    ("some fields are null until later",             "{late_fields: true}"),
    ("replies to <word> have no body",               "{empty_replies: <word>}"),
    ("the platform respells values",                 "{respell: true}"),
    ("the platform lowers memory to <number> MB",    "{max_memory_mb: <number>}"),
    ("the API allows <number> requests a second, and says when to retry with <word>",
        "{rate_limit: <number>, rate_limit_header: <word>}"),
    ("access tokens last <number> s",                "{token_seconds: <number>}"),
    ("replies leave registry references out",        "{registry_refs: omit}"),
    ("replies pin registry references to a digest",  "{registry_refs: pin}"),
    ("replies have <text> in place of <word>",       "{rename_fields: {<word>: <text>}}"),
    ("the API has the quirks <list>",                "{quirks: <list>}"),
    ("replies have request IDs",                     "{request_ids: true}"),
    ("the API speaks the dialect <word>",            "{dialect: <word>}"),
    ("the API is served below <text>",               "{path_prefix: <text>}"),
    ("the platform names the backend <text>",        "{backend_url: <text>}"),
    ("the platform names no backend",                "{backend_url: null}"),
];

async fn apply(world: &World, sentence: &str) -> Result<()> {
    world.platform.control(Method::PATCH, "settings", translate(SETTINGS, &world.expand(sentence)?)?).await.map(drop)
}

pub fn step(world: &mut World, context: Context) -> LocalBoxFuture<'_, ()> {
    Box::pin(async move { apply(world, &context.step.value).await.unwrap() })
}
