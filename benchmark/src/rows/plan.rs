//! What `agentcloud-infra plan` adds to the preview that it runs.

use anyhow::Result;

use crate::api::Api;
use crate::program::mixed;
use crate::setup::Setup;
use crate::stack::Stack;
use crate::table::row;

const SAMPLES_PER_ROUND: usize = 4;

pub async fn measure(setup: &Setup) -> Result<()> {
    let (api, resources) = (Api::distant().await?, mixed(setup.size(500)));
    let stack = Stack::new(setup, &api, &resources)?;
    let (mut plan_s, mut preview_s, mut requests) = (vec![], vec![], vec![]);
    for turn in setup.turns(2, SAMPLES_PER_ROUND) {
        if turn == 0 {
            plan_s.push(stack.plan().await?);
            requests.push(api.take_requests().await?.len() as f64);
        } else {
            preview_s.push(stack.preview()?);
        }
    }
    row(&format!("`plan` of {} mixed creates, s; against `preview`", resources.len()), &plan_s, &preview_s, Some(1.2));
    row("Its requests; against 20", &requests, &[20.0], Some(1.0));
    Ok(())
}
