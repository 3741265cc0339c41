//! Random sequences of edits, outside changes, updates and refreshes, on a platform with a random mix of traits. Updates
//! fail in many ways, and the program then stays, goes back or changes again. The next update that succeeds has to leave
//! the platform as its own program says, and once the cause is gone an update has to succeed.

mod draft;
mod outsiders;
mod sequences;
mod stack;
mod tally;

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use agentcloud_harness::suite::build_binaries;
use agentcloud_toolbox::cargo::PROVIDER;
use anyhow::{Result, anyhow};
use clap::Parser;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};

use self::sequences::sequence;
use self::tally::Tally;

#[derive(Parser)]
#[command(name = "cargo model-test")]
struct Arguments {
    /// Go on with further seeds until this much time has passed
    #[arg(long, default_value_t = 0)]
    seconds: u64,
    /// The first seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many steps may be spent on making a failing sequence shorter
    #[arg(long, default_value_t = 40)]
    shrink: u32,
}

const SEQUENCES_PER_SEED: u32 = 5;
/// A sequence spends most of its time waiting for the platform.
const SEEDS_AT_ONCE: u64 = 8;

fn try_seed(binary: &Path, seed: u64, max_shrink_iters: u32, total: &Mutex<Tally>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let config = Config {
        cases: SEQUENCES_PER_SEED,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&sequence(), |(traits, actions)| {
        // Shrinking takes long, and may lose a failure that depends on timing.
        let played = runtime.block_on(stack::play(binary, &traits, &actions));
        let tally = played.inspect_err(|error| eprintln!("seed {seed}: {error:#}"));
        let tally = tally.map_err(|error| TestCaseError::fail(error.root_cause().to_string()))?;
        total.lock()?.add(tally);
        Ok(())
    });
    outcome.map_err(|failure| anyhow!("seed {seed}: {failure}"))
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    let binary = build_binaries(scratch.path(), &[PROVIDER])?.join(PROVIDER);
    let next_seed = AtomicU64::new(arguments.seed);
    let total = Mutex::default();
    let started = Instant::now();
    let has_failed = AtomicBool::new(false);
    let work = || loop {
        try_seed(&binary, next_seed.fetch_add(1, Ordering::Relaxed), arguments.shrink, &total)
            .inspect_err(|_| has_failed.store(true, Ordering::Relaxed))?;
        if has_failed.load(Ordering::Relaxed) || started.elapsed() >= Duration::from_secs(arguments.seconds) {
            return anyhow::Ok(());
        }
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..SEEDS_AT_ONCE).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().map_err(|_| anyhow!("a sequence panicked"))?)
    })?;
    let sequences = (next_seed.into_inner() - arguments.seed) * u64::from(SEQUENCES_PER_SEED);
    println!("{sequences} sequences in {} s.", started.elapsed().as_secs());
    total.into_inner()?.report()?;
    println!("model: {sequences} passed, 0 failed");
    Ok(())
}
