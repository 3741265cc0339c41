//! Measures the provider beside a Go provider and beside bare requests, and prints medians and ratios.

mod api;
mod bare;
mod language;
mod plugin;
mod program;
mod rows;
mod setup;
mod stack;
mod table;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

use crate::setup::Setup;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Rows {
    /// Start, memory, CPU time and size
    Process,
    /// `up` and `destroy` of mixed resources, against the bare requests
    Mixed,
    /// `up` and `destroy` of databases, against the Go provider
    Databases,
    /// `refresh` of databases, against the engine's own time
    Refresh,
    /// A new image for a stack at rest, against the platform's own time
    Shipping,
    /// Many secrets, with and without request IDs
    Secrets,
    /// Creates against an API that limits its rate
    RateLimit,
    /// `agentcloud-infra plan`, against `pulumi preview`
    Plan,
    /// Hard cases, at one size and at ten times that size
    Growth,
    /// Creates and deletes of each type on the realistic profile, at one size and at ten times that size
    Types,
    /// Memory in an `up` with no change, of resources of 1 MB
    LargeInputs,
}

/// Measures the provider beside a Go provider and bare requests. It wants an idle machine.
#[derive(Parser)]
#[command(name = "cargo compare")]
struct Arguments {
    /// Measure only these rows
    #[arg(long, value_name = "ROWS", value_delimiter = ',')]
    only: Vec<Rows>,
    /// The contenders take turns, and the order is reversed after each round
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Divide every size by this, for a quick look. The targets are for the full sizes
    #[arg(long, value_name = "DIVISOR", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=20))]
    shrink: u16,
    /// Measure this plugin, such as a release's, and the agentcloud-infra beside it, instead of building them
    #[arg(long, value_name = "PATH")]
    provider: Option<PathBuf>,
}

#[tokio::main]
async fn main() -> Result<()> {
    let Arguments { only, rounds, shrink, provider } = Arguments::parse();
    ensure!(cfg!(target_os = "linux"), "the benchmark reads CPU time and memory from /proc, so it needs Linux");
    let setup = Setup::new(provider, rounds.into(), shrink.into())?;
    let started = Instant::now();
    for rows in if only.is_empty() { Rows::value_variants() } else { &only } {
        match rows {
            Rows::Process => rows::process::measure(&setup).await?,
            Rows::Mixed => rows::changes::of_mixed_resources(&setup).await?,
            Rows::Databases => rows::changes::of_databases(&setup).await?,
            Rows::Refresh => rows::refresh::measure(&setup).await?,
            Rows::Shipping => rows::shipping::measure(&setup).await?,
            Rows::Secrets => rows::secrets::measure(&setup).await?,
            Rows::RateLimit => rows::rate_limit::measure(&setup).await?,
            Rows::Plan => rows::plan::measure(&setup).await?,
            Rows::Growth => rows::growth::measure(&setup).await?,
            Rows::Types => rows::types::measure(&setup).await?,
            Rows::LargeInputs => rows::large_inputs::measure(&setup).await?,
        }
    }
    table::print();
    eprintln!("Measured in {} s.", started.elapsed().as_secs());
    Ok(())
}
