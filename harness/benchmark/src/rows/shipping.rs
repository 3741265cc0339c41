//! Shipping a new image to a stack at rest, where the platform's own work should be nearly all of the time.

use anyhow::Result;
use serde_json::json;

use crate::api::Api;
use crate::program::shipment;
use crate::setup::Setup;
use crate::stack::Stack;
use crate::table::{headline, median, row};

/// How long a build takes, and a deployment too. A single duration might happen to end just before a poll.
const WORK_SECONDS: [u32; 3] = [4, 7, 13];

pub async fn measure(setup: &Setup) -> Result<()> {
    let api = Api::start().await?;
    let stack = Stack::new(setup, &api, &shipment(0))?;
    stack.up(&setup.ours, 8)?;
    let mut version = 0;
    for seconds in WORK_SECONDS {
        api.set(json!({"build_ms": seconds * 1000, "deploy_ms": seconds * 1000})).await?;
        let mut shipping = Vec::new();
        let mut least = Vec::new();
        for _ in 0..setup.rounds {
            least.push(stack.up_with(&shipment(version), "4 unchanged")? + f64::from(2 * seconds));
            version += 1;
            shipping.push(stack.up_with(&shipment(version), "1 replaced")?);
        }
        let subject = format!("Shipping, where a build and a deployment take {seconds} s each, s");
        row(&format!("{subject}; against their time plus the engine's"), &shipping, &least, Some(1.15));
        if seconds == WORK_SECONDS[0] {
            headline(
                "How long does it take to ship a new image?",
                &format!("{:.1} s", median(&shipping)),
                &format!("The platform's build and deployment take {} s of that.", 2 * seconds),
            );
        }
    }
    Ok(())
}
