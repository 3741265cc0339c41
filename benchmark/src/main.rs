//! Measures the provider beside a Go provider, taking turns, and prints medians and ratios.

mod direct;
mod engine;

use std::path::PathBuf;

use agentcloud_fake_api::{FakeApi, Options};
use agentcloud_toolbox::cargo::{self, PROVIDER};
use agentcloud_toolbox::{go, pulumi, repository};
use anyhow::{Result, ensure};
use clap::Parser;

const PROJECT: &str = "prj_bench";
const TOKEN: &str = "bench-token";
const RESOURCES: usize = 1000;
const STARTS_PER_TURN: usize = 5;

/// Measures the provider beside a Go provider. It takes a few minutes, and wants an idle machine.
#[derive(Parser)]
#[command(name = "cargo compare")]
struct Arguments {
    /// In a round, each contender goes first once
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Measure this plugin, such as a release's, instead of building one
    #[arg(long, value_name = "PATH")]
    provider: Option<PathBuf>,
}

struct Contender {
    binary: PathBuf,
    variables: Vec<(&'static str, String)>,
}

impl Contender {
    /// A new, empty API, and the variables that lead to it.
    async fn arena(&self) -> Result<(FakeApi, Vec<(&'static str, String)>)> {
        let api = FakeApi::start(Options { projects: vec![PROJECT.into()], token: TOKEN.into(), ..Options::default() })
            .await?;
        let variables =
            [("AC_API_URL", api.url()), ("AC_TOKEN", TOKEN.into())].into_iter().chain(self.variables.clone()).collect();
        Ok((api, variables))
    }
}

#[derive(Default)]
struct Samples {
    start_ms: Vec<f64>,
    cpu_ms: Vec<f64>,
    memory_mib: Vec<f64>,
    up_s: Vec<f64>,
    refresh_s: Vec<f64>,
}

fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The median, with the least and the most.
fn spread(samples: &[f64]) -> String {
    let (least, most) = (samples.iter().copied().fold(f64::MAX, f64::min), samples.iter().copied().fold(0.0, f64::max));
    if samples.len() == 1 { format!("{least:.2}") } else { format!("{:.2} ({least:.2}–{most:.2})", median(samples)) }
}

fn row(measure: &str, ours: &[f64], other: &[f64], at_most: Option<f64>) {
    let ratio = median(ours) / median(other);
    let verdict = at_most.map(|limit| format!("≤ {limit:.2}, {}", if ratio <= limit { "met" } else { "missed" }));
    println!("| {measure} | {} | {} | {ratio:.2} | {} |", spread(ours), spread(other), verdict.unwrap_or_default());
}

#[tokio::main]
async fn main() -> Result<()> {
    let arguments = Arguments::parse();
    ensure!(cfg!(target_os = "linux"), "the benchmark reads CPU time and memory from /proc, so it needs Linux");
    let pulumi = pulumi::engine()?;
    let binary = match &arguments.provider {
        Some(given) => std::path::absolute(given)?,
        None => {
            let mut built = cargo::executables(cargo::command().args(["build", "--release", "--package", PROVIDER]))?;
            built.remove(PROVIDER).unwrap_or_default()
        }
    };
    let ours = Contender { binary, variables: vec![] };
    let schema = ("BASELINE_SCHEMA", repository().join("schema/schema.json").display().to_string());
    let go = Contender { binary: go::program("pulumi", "baseline-provider")?, variables: vec![schema.clone()] };
    let floor = Contender { binary: go.binary.clone(), variables: vec![schema, ("BASELINE_FLOOR", "1".into())] };

    let mut contenders = [&ours, &go, &floor].map(|contender| (contender, Samples::default()));
    let mut tenfold = Samples::default();
    for round in 0..usize::from(arguments.rounds) {
        eprintln!("Round {} of {}", round + 1, arguments.rounds);
        for first in 0..contenders.len() {
            for index in (first..contenders.len()).chain(0..first) {
                let (contender, samples) = &mut contenders[index];
                let is_floor = std::ptr::eq(*contender, &floor);
                if !is_floor {
                    for _ in 0..STARTS_PER_TURN {
                        samples.start_ms.push(direct::start(contender).await?);
                    }
                    direct::creates(contender, RESOURCES, samples).await?;
                }
                // A refresh is slow and steady, so one a round will do.
                engine::up_and_refresh(&pulumi, contender, !is_floor && index == first, samples).await?;
            }
            direct::creates(&ours, 10 * RESOURCES, &mut tenfold).await?;
        }
    }

    let size =
        |contender: &Contender| Ok::<_, anyhow::Error>([std::fs::metadata(&contender.binary)?.len() as f64 / 1e6]);
    let [(_, a), (_, b), (_, least)] = &contenders;
    println!("| Measure | Ours | The other | Ratio | Target |\n|---|---|---|---|---|");
    row("Start to first answered RPC, ms; against Go", &a.start_ms, &b.start_ms, Some(1.0 / 8.0));
    row("Peak memory over 1,000 creates, MiB; against Go", &a.memory_mib, &b.memory_mib, Some(1.0 / 3.0));
    row("CPU time over 1,000 creates, ms; against Go", &a.cpu_ms, &b.cpu_ms, Some(1.0));
    row("Binary size, MB; against Go", &size(&ours)?, &size(&go)?, Some(1.0 / 3.0));
    row("`pulumi up` of 1,000, s; against Go", &a.up_s, &b.up_s, Some(1.1));
    row("`pulumi up` of 1,000, s; against the floor", &a.up_s, &least.up_s, None);
    row("`pulumi refresh` of 1,000 at 100 ms, s; against Go", &a.refresh_s, &b.refresh_s, Some(0.2));
    row("CPU time over 10,000 creates, ms; against our 1,000", &tenfold.cpu_ms, &a.cpu_ms, Some(12.0));
    row("Peak memory over 10,000 creates, MiB; against our 1,000", &tenfold.memory_mib, &a.memory_mib, Some(11.0));
    row("Peak memory over 10,000 creates, MiB; against 64 MiB", &tenfold.memory_mib, &[64.0], Some(1.0));
    Ok(())
}
