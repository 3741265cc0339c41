//! One fault, tried at every request or on every resource in turn.

use anyhow::{Result, ensure};
use cucumber::then;

use super::api::agrees_with_state;
use super::faults;
use crate::Json;
use crate::catalog::TYPES;
use crate::world::World;

/// Changes every resource that can be updated or deployed again.
const EDITS: [(&str, &str); 9] = [
    ("secret.value", "hush-rotated"),
    ("role.description", "Changed"),
    ("rule.resourceId", "db_other"),
    ("image.contextPath", "changed"),
    ("machine.size", "medium"),
    ("agent.model", "changed"),
    ("job.timeoutSeconds", "61"),
    ("service.port", "81"),
    ("slack.botToken", "hush-rotated-token"),
];

#[then(regex = r"^create, update, refresh and destroy all succeed though (.*any one request.*)$")]
async fn at_every_request(world: &mut World, fault: String) -> Result<()> {
    let (mut fault, original) = (faults::fault(world, &fault)?, world.program.clone());
    for position in 0.. {
        fault["skip"] = Json::from(position);
        world.program = original.clone();
        let mut struck = false;
        for (index, command) in ["up", "up", "refresh", "destroy"].into_iter().enumerate() {
            for (path, value) in EDITS.iter().filter(|_| index == 1) {
                world.program.set(path, Some(world.yaml(value)?))?;
            }
            world.platform.add_fault(fault.clone()).await?;
            let outcome = world.grpc(command).await?;
            outcome.succeeded()?;
            struck |= outcome.requests.iter().any(|request| request.injected);
            agrees_with_state(world).await?;
        }
        if !struck {
            ensure!(position >= 2 * TYPES.len(), "only {position} requests were tried");
            break;
        }
    }
    Ok(())
}

#[then(regex = r"^(refresh|destroy) fails for each resource alone, and keeps it, when (.+)$")]
async fn fails_for_each(world: &mut World, command: String, fault: String) -> Result<()> {
    let all = world.state.clone();
    ensure!(all.len() == TYPES.len(), "the stack does not hold all types");
    for resource in all.iter().filter(|resource| command == "refresh" || !resource.kind.is_history()) {
        world.state = vec![resource.clone()];
        world.expect_fault(faults::fault(world, &fault)?).await?;
        world.last = world.grpc(&command).await?;
        ensure!(world.last.failure.is_some() && world.state.len() == 1, "{} did not", resource.name);
    }
    world.state = all;
    Ok(())
}
