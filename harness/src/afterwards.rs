//! What the harness demands after a successful `up` or `destroy`, unless the scenario waives it.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use crate::outcome::Outcome;
use crate::world::World;
use crate::{cli, waivers};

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
            // Cucumber prints no causes, so the message has to hold them.
            previews_are_empty(world, through).await.map_err(|error| anyhow!("{error:#}"))
        }
        "destroy" if !waives(waivers::LEFTOVERS) => nothing_is_left(world).await,
        _ => Ok(()),
    }
}

async fn previews_are_empty(world: &mut World, through: Through<'_>) -> Result<()> {
    const PLAIN: &str = "a plain preview after the update";
    const REFRESHED: &str = "a refreshed preview after the update";
    let line = match through {
        Through::Grpc => {
            ensure_empty(&world.grpc("preview").await?).context(PLAIN)?;
            return ensure_empty(&world.grpc("refresh and preview").await?).context(REFRESHED);
        }
        Through::Cli => world.prepare_pulumi("preview").await?,
        Through::Infra(stack) => {
            let infra = format!("PULUMI_DEBUG_COMMANDS=true {} --stack {stack}", world.variable("infra")?);
            let log = world.event_log();
            format!("{infra} pulumi -- preview --stack {stack} --expect-no-changes --event-log {}", log.display())
        }
    };
    ensure_empty(&world.command(&format!("{line} --refresh")).await?).context(REFRESHED)?;
    // If the refresh changed nothing, that was a preview of the saved state too, and a second one would only repeat it.
    if !cli::has_previewed_exactly(&std::fs::read_to_string(world.event_log())?, &world.state) {
        ensure_empty(&world.command(&line).await?).context(PLAIN)?;
    }
    Ok(())
}

fn ensure_empty(preview: &Outcome) -> Result<()> {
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
