//! One fault, tried at every request or on every resource in turn.

use anyhow::{Result, ensure};
use cucumber::gherkin::Step;
use cucumber::when;

use super::api::agrees_with_state;
use super::arguments::rows;
use super::faults;
use super::trials::Trials;
use crate::Json;
use crate::catalog::TYPES;
use crate::world::World;

/// Runs the four commands, each with the fault. Returns whether any of them sent enough requests to meet it.
async fn whole_life(world: &mut World, fault: &Json, edits: &[Vec<String>]) -> Result<bool> {
    let mut met_the_fault = false;
    for (command, edits) in [("up", &[][..]), ("up", edits), ("refresh", &[]), ("destroy", &[])] {
        for edit in edits {
            world.program.set(&edit[0], Some(world.yaml(&edit[1])?))?;
        }
        world.platform.add_fault(fault.clone()).await?;
        let outcome = world.grpc(command).await?;
        outcome.succeeded()?;
        met_the_fault |= outcome.requests.iter().any(|request| request.injected);
        agrees_with_state(world).await?;
    }
    Ok(met_the_fault)
}

/// The fault hits each command's first request, then its second, and so on. The table has the update's new values.
#[when(regex = r"^I create, update, refresh and destroy the stack again and again, while (.*any one request.*):$")]
async fn at_every_request(world: &mut World, fault: String, step: &Step) -> Result<()> {
    let mut fault = faults::fault(world, &fault)?;
    let original = world.program.clone();
    let mut trials = Trials::default();
    for position in 0.. {
        fault["skip"] = Json::from(position);
        world.program = original.clone();
        let met_the_fault = whole_life(world, &fault, rows(step)?).await;
        let was_the_last = matches!(met_the_fault, Ok(false));
        let ending = met_the_fault.map(|_| "all four succeed, and the platform holds exactly what the stack does");
        if !trials.record(format!("request {}", position + 1), ending) || was_the_last {
            break;
        }
    }
    trials.finish(world);
    Ok(())
}

#[when(regex = r"^I call (refresh|destroy) for each resource alone, while (.+)$")]
async fn for_each_resource(world: &mut World, command: String, fault: String) -> Result<()> {
    let all = world.state.clone();
    ensure!(all.len() == TYPES.len(), "the stack does not hold all types");
    let mut trials = Trials::default();
    // Deleting a deployment sends no request, so no fault can meet it.
    for resource in all.iter().filter(|resource| command == "refresh" || !resource.kind.is_history()) {
        world.state = vec![resource.clone()];
        world.expect_fault(faults::fault(world, &fault)?).await?;
        let ending = world.grpc(&command).await.map(|outcome| {
            let result = if outcome.failure.is_some() { "fails" } else { "succeeds" };
            let fate = if world.state.len() == 1 { "keeps" } else { "loses" };
            format!("it {result}, and the stack {fate} the resource")
        });
        if !trials.record(&resource.name, ending) {
            break;
        }
    }
    world.state = all;
    trials.finish(world);
    Ok(())
}
