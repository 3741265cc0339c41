//! `pulumi up` with many creates at once, against an API that allows few.

use anyhow::Result;
use serde_json::json;

use crate::api::Api;
use crate::bare::Bare;
use crate::program::databases;
use crate::setup::Setup;
use crate::stack::Stack;
use crate::table::row;

const PARALLEL: usize = 64;
const PER_SECOND: u32 = 20;

async fn limited(header: &str) -> Result<Api> {
    let api = Api::distant().await?;
    api.set(json!({"rate_limit": PER_SECOND, "rate_limit_header": header})).await?;
    Ok(api)
}

/// Each is measured once, as it only waits. A create that fails ends the benchmark.
pub async fn measure(setup: &Setup) -> Result<()> {
    let resources = databases(setup.size(500));
    let limit = Bare::new(&limited("none").await?, &resources, PARALLEL).up().await?;
    for (header, with) in [("retry_after", "with"), ("none", "without")] {
        let api = limited(header).await?;
        let seconds = Stack::new(setup, &api, &resources)?.up(&setup.ours, PARALLEL)?;
        let subject = format!("{} creates at {PER_SECOND} requests a second, {with} `Retry-After`", resources.len());
        row(&format!("{subject}, s; against the limit"), &[seconds], &[limit], Some(1.3));

        let requests = api.take_requests().await?;
        let refused = requests.iter().filter(|request| request.status == Some(429)).count();
        row("Its requests that were refused; against all", &[refused as f64], &[requests.len() as f64], Some(0.25));
    }
    Ok(())
}
