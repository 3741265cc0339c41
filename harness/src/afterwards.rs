//! What the harness demands after a successful `up` or `destroy`, unless the scenario waives it.

use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use crate::waivers;
use crate::world::World;

#[derive(Clone, Copy)]
pub enum Through<'a> {
    Cli,
    Grpc,
    /// The infra command, on this stack.
    Infra(&'a str),
}

pub async fn check(world: &mut World, command: &str, through: Through<'_>) -> Result<()> {
    let waives = |waiver| world.tags.iter().any(|tag| tag.starts_with(waiver));
    match command {
        "up" | "apply" if !waives(waivers::EMPTY_PREVIEW) => {
            for (kind, refreshed) in [("plain", false), ("refreshed", true)] {
                // Cucumber prints no causes, so the message has to hold them.
                let checked = preview_is_empty(world, through, refreshed).await;
                checked.map_err(|error| anyhow!("a {kind} preview after the update: {error:#}"))?;
            }
            Ok(())
        }
        "destroy" if !waives(waivers::LEFTOVERS) => nothing_is_left(world).await,
        _ => Ok(()),
    }
}

async fn preview_is_empty(world: &mut World, through: Through<'_>, refreshed: bool) -> Result<()> {
    let arguments = if refreshed { "preview --refresh" } else { "preview" };
    let preview = match through {
        Through::Cli => world.pulumi(arguments).await?,
        Through::Grpc => world.grpc(if refreshed { "refresh and preview" } else { "preview" }).await?,
        Through::Infra(stack) => {
            let command = world.variable("infra")?;
            let line = format!("{command} --stack {stack} pulumi -- {arguments} --stack {stack} --expect-no-changes");
            world.command(&line).await?
        }
    };
    preview.succeeded()?;
    ensure!(preview.changes() == json!({}), "it has the changes {}", preview.changes());
    Ok(())
}

async fn nothing_is_left(world: &World) -> Result<()> {
    let objects = world.platform.objects().await?;
    let left = objects.iter().filter(|found| world.made.contains(found.id()) && found.object["status"] != "deleted");
    let left: Vec<_> = left.map(|found| found.id()).collect();
    ensure!(left.is_empty(), "`destroy` left {left:?} on the platform");
    Ok(())
}
