//! `pulumi refresh` of a large stack, where every request takes 100 ms.

use anyhow::Result;
use serde_json::json;

use crate::api::Api;
use crate::bare;
use crate::program::databases;
use crate::setup::Setup;
use crate::stack::Stack;
use crate::table::{headline, median, row};

const PARALLEL: usize = 8;
const SAMPLES_PER_ROUND: usize = 3;

pub async fn measure(setup: &Setup) -> Result<()> {
    let api = Api::start().await?;
    let resources = databases(setup.size(1000));
    // Each refreshes the state that it wrote, since the two do not record quite the same.
    let api_of_go = Api::start().await?;
    let mut seconds = [vec![], vec![]];
    let ours = Stack::new(setup, &api, &resources)?;
    let of_go = Stack::new(setup, &api_of_go, &resources)?;
    for (stack, contender, api) in [(&ours, &setup.ours, &api), (&of_go, &setup.go, &api_of_go)] {
        stack.up(contender, PARALLEL)?;
        api.set(json!({"latency_ms": 100})).await?;
    }
    let contenders = [(&ours, &setup.ours), (&of_go, &setup.floor)];
    for turn in setup.turns(contenders.len(), SAMPLES_PER_ROUND) {
        let (stack, contender) = contenders[turn];
        seconds[turn].push(stack.refresh(contender, PARALLEL)?);
    }
    let ([ours, floor], listing) = (seconds, bare::list(&api, "databases").await?);
    let least: Vec<f64> = floor.iter().map(|floor| floor + listing).collect();
    let count = resources.len();
    let subject = format!("`refresh` of {count} databases, s; against the floor plus a bare listing of {listing:.2} s");
    row(&subject, &ours, &least, Some(1.1));
    headline(
        &format!("How long does it take to refresh {count} resources?"),
        &format!("{:.1} s", median(&ours)),
        &format!("Pulumi's own work and one list of them take {:.1} s.", median(&least)),
    );
    Ok(())
}
