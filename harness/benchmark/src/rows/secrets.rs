//! Many secrets, where every reply has a request ID that might need masking.

use anyhow::Result;
use serde_json::json;

use crate::api::Api;
use crate::program::secrets;
use crate::setup::Setup;
use crate::stack::Stack;
use crate::table::row;

pub async fn measure(setup: &Setup) -> Result<()> {
    let resources = secrets(setup.size(1000));
    let mut seconds = [vec![], vec![]];
    for turn in setup.turns(2, 1) {
        let api = Api::start().await?;
        api.set(json!({"request_ids": turn == 0})).await?;
        seconds[turn].push(Stack::new(setup, &api, &resources)?.up(&setup.ours, 8)?);
    }
    let subject = format!("`up` of {} secrets with request IDs, s; against none", resources.len());
    row(&subject, &seconds[0], &seconds[1], Some(1.2));
    Ok(())
}
