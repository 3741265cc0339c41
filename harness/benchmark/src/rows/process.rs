//! What the provider's process costs, beside the Go provider's.

use anyhow::{Result, ensure};

use crate::api::Api;
use crate::plugin::{Plugin, all_of};
use crate::program::databases;
use crate::setup::{Contender, Setup};
use crate::table::{headline, median, row};

const STARTS_PER_ROUND: usize = 25;
const SAMPLES_PER_ROUND: usize = 4;

#[derive(Default)]
struct Usage {
    cpu_ms: Vec<f64>,
    memory_mib: Vec<f64>,
}

impl Usage {
    async fn sample(&mut self, contender: &Contender, creates: usize) -> Result<()> {
        let api = Api::start().await?;
        let plugin = Plugin::launch(contender, &api).await?;
        let databases = databases(creates);
        let create = databases.iter().map(|it| plugin.create("Database", &it.name, it.inputs.clone()));
        ensure!(all_of(create).await?.iter().all(|created| created.id.contains("/db_")), "an ID is not from the API");
        self.cpu_ms.push(plugin.cpu_ms()?);
        self.memory_mib.push(plugin.peak_memory_mib()?);
        plugin.end().await
    }
}

fn megabytes(contender: &Contender) -> Result<[f64; 1]> {
    Ok([std::fs::metadata(&contender.binary)?.len() as f64 / 1e6])
}

pub async fn measure(setup: &Setup) -> Result<()> {
    let contenders = [&setup.ours, &setup.go];
    let count = setup.size(1000);
    let api = Api::start().await?;
    let mut start_ms = [vec![], vec![]];
    for turn in setup.turns(contenders.len(), STARTS_PER_ROUND) {
        let plugin = Plugin::launch(contenders[turn], &api).await?;
        start_ms[turn].push(plugin.start.as_secs_f64() * 1e3);
        plugin.end().await?;
    }
    row("Start to first answered RPC, ms; against Go", &start_ms[0], &start_ms[1], Some(1.0 / 8.0));
    row("Binary size, MB; against Go", &megabytes(&setup.ours)?, &megabytes(&setup.go)?, Some(1.0 / 3.0));

    let mut usage = <[Usage; 2]>::default();
    let mut tenfold = Usage::default();
    for turn in setup.turns(contenders.len(), SAMPLES_PER_ROUND) {
        usage[turn].sample(contenders[turn], count).await?;
    }
    let [ours, go] = usage;
    row(
        &format!("Peak memory over {count} creates, MiB; against Go"),
        &ours.memory_mib,
        &go.memory_mib,
        Some(1.0 / 3.0),
    );
    headline(
        &format!("How much memory does the plugin need to create {count} resources?"),
        &format!("{:.0} MiB", median(&ours.memory_mib)),
        &format!("A minimal provider in Go needs {:.0} MiB.", median(&go.memory_mib)),
    );
    row(&format!("CPU time over {count} creates, ms; against Go"), &ours.cpu_ms, &go.cpu_ms, Some(1.0));

    for _ in 0..setup.rounds {
        tenfold.sample(&setup.ours, 10 * count).await?;
    }
    let over = format!("over {} creates", 10 * count);
    row(&format!("CPU time {over}, ms; against a tenth"), &tenfold.cpu_ms, &ours.cpu_ms, Some(12.0));
    row(&format!("Peak memory {over}, MiB; against 64"), &tenfold.memory_mib, &[64.0], Some(1.0));
    Ok(())
}
