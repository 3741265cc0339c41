//! Shipping a new image to a stack at rest, where the platform's own work should be nearly all of the time.

use anyhow::Result;
use serde_json::json;

use crate::api::Api;
use crate::program::shipment;
use crate::setup::Setup;
use crate::stack::Stack;
use crate::table::row;

const BUILD_SECONDS: u32 = 10;
const DEPLOY_SECONDS: u32 = 5;

pub async fn measure(setup: &Setup) -> Result<()> {
    let api = Api::start().await?;
    let stack = Stack::new(setup, &api, &shipment(0))?;
    stack.up(&setup.ours, 8)?;
    api.set(json!({"build_ms": BUILD_SECONDS * 1000, "deploy_ms": DEPLOY_SECONDS * 1000})).await?;
    let (mut shipping, mut least) = (vec![], vec![]);
    for round in 1..=setup.rounds {
        least.push(stack.up_with(&shipment(round - 1), "4 unchanged")? + f64::from(BUILD_SECONDS + DEPLOY_SECONDS));
        shipping.push(stack.up_with(&shipment(round), "1 replaced")?);
    }
    row("Shipping a new image, s; against the platform's time plus the engine's", &shipping, &least, Some(1.15));
    Ok(())
}
