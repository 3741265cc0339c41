//! One run of the suite: what it selects, what it sets up once, and how it ends.

mod console;
mod container;
pub mod page;
pub mod place;
pub mod results;
pub mod selection;
pub mod variant;

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use agentcloud_toolbox::{Missing, cargo, repository};
use anyhow::{Context, Result, ensure};
use cucumber::writer::{self, Verbosity};
use cucumber::{World as _, cli, runner};

use self::console::Console;
use self::place::Place;
use self::results::Results;
use self::selection::Selection;
use crate::platform::Platform;
use crate::platform::remote::Remote;
use crate::shell::Shell;
use crate::steps;
use crate::suite::{Releases, Suite, Tools, build_binaries, is_strict, key_service};
use crate::world::World;

const SCENARIOS_AT_ONCE: usize = 6;

#[derive(Clone, clap::Args)]
struct Arguments {
    /// Run only what is in these folders or files, or at these lines, as in features/spec or FILE:LINE
    places: Vec<Place>,
    /// Hold this build of the provider to the features, in place of the checkout's
    #[arg(long, value_name = "PATH", value_parser = as_typed)]
    provider: Option<PathBuf>,
    /// Where to write rules.md and junit.xml [default: target/conformance/full, or …/partial with a filter]
    #[arg(long, value_name = "FOLDER", value_parser = as_typed)]
    report: Option<PathBuf>,
}

type Options = cli::Opts<cli::Empty, runner::basic::Cli, cli::Compose<cli::Empty, writer::junit::Cli>, Arguments>;

/// Cargo runs a test in its crate's folder, but a path is meant from where the user stands.
fn as_typed(path: &str) -> Result<PathBuf> {
    Ok(std::env::var_os("PWD").map_or_else(repository, PathBuf::from).join(path))
}

pub fn main() -> Result<ExitCode> {
    let mut options = Options::parsed();
    // For runs beside libtest targets, which refuse the flag.
    options.runner.fail_fast |= std::env::var_os("AC_CONFORMANCE_FAIL_FAST").is_some();
    let Arguments { places, provider, report } = options.custom.clone();
    let remote = Remote::from_environment()?.map(Arc::new);
    let features = selection::read_features()?;
    let mut selection = Selection::new(&features, &mut options, &places, remote.is_some())?;
    if let Some(provider) = &provider {
        ensure!(provider.is_file(), "--provider names {}, which is no file", provider.display());
        selection.leave_out("own-build", "it is about the checkout's own build, not the given provider");
    }
    if !cfg!(target_os = "linux") {
        selection.leave_out("linux", "it is about Linux");
    }
    ensure!(!selection.is_empty(), "no scenario matches");
    if let Some(exit) = container::rerun_with_podman(selection.needs_cli())? {
        return Ok(exit);
    }
    let kind_of_run = if selection.is_full_run { "full" } else { "partial" };
    let report = report.unwrap_or_else(|| repository().join("target/conformance").join(kind_of_run));
    fs::create_dir_all(&report).with_context(|| format!("cannot make {}", report.display()))?;
    // Both are emptied now, so that a run that stops early leaves no older results.
    let page = report.join("rules.md");
    let junit = File::create(report.join("junit.xml"))?;
    fs::write(&page, "The run did not finish.\n")?;

    let tools = install_tools(&mut selection)?;
    let scratch =
        tempfile::Builder::new().prefix("agentcloud-suite-").permissions(Permissions::from_mode(0o700)).tempdir()?;
    let folder = scratch.path().canonicalize()?;
    let binaries = gather_binaries(&folder, &selection, provider.as_deref())?;

    tokio::runtime::Runtime::new()?.block_on(async {
        let container = if selection.needs_cli() { container::start(&folder, &tools, &binaries).await? } else { None };
        let queue = container.as_ref().map(|container| container.queue(&folder)).transpose()?;
        let suite = Arc::new(Suite {
            shell: Shell { folder: folder.clone(), queue },
            releases: Releases::new(binaries.join(cargo::PACKAGING), folder.clone(), &tools),
            new_stacks: Default::default(),
            key_service: key_service::start().await?,
            commands: 0.into(),
            folder,
            binaries,
            tools,
            remote,
        });
        let rerun = rerun_command(provider.as_deref())?;
        let results = World::within(suite.clone(), run_scenarios(&selection, options, junit, rerun)).await;
        let subject = provider.map_or("the checkout's provider".into(), |path| path.display().to_string());
        fs::write(&page, page::page(&results, &features, &subject))?;
        if let Some(container) = container {
            container.remove().await?;
        }

        println!(
            "{} commands were run. The report is in {}.",
            suite.commands.load(Ordering::Relaxed),
            report.display()
        );
        let complete = selection.report();
        let matches = suite.remote.as_deref().is_none_or(Remote::report);
        let totals = results.totals();
        println!("conformance: {totals}");
        Ok(if complete && matches && totals.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    })
}

/// Leaves out the scenarios whose tools cannot be had, unless the run is strict.
fn install_tools(selection: &mut Selection) -> Result<Tools> {
    let mut tools = Tools::default();
    if selection.needs_cli() {
        tools.install("")?;
    }
    for tag in Tools::TAGS {
        if selection.has_tag(tag)
            && let Err(error) = tools.install(tag)
        {
            match error.downcast_ref::<Missing>() {
                Some(missing) if !is_strict() => selection.leave_out(tag, &missing.to_string()),
                _ => return Err(error),
            }
        }
    }
    Ok(tools)
}

fn gather_binaries(scratch: &Path, selection: &Selection, provider: Option<&Path>) -> Result<PathBuf> {
    let Some(provider) = provider else {
        let all = [cargo::PROVIDER, cargo::FAKE_API, cargo::INFRA, cargo::PACKAGING];
        return build_binaries(scratch, if selection.needs_cli() { &all } else { &all[..1] });
    };
    let folder = scratch.join("bin");
    fs::create_dir(&folder)?;
    fs::copy(provider, folder.join(cargo::PROVIDER))?;
    Ok(folder)
}

fn rerun_command(provider: Option<&Path>) -> Result<String> {
    let Some(provider) = provider else { return Ok("cargo conformance".into()) };
    Ok(format!("cargo conformance --provider {}", shlex::try_quote(&provider.to_string_lossy())?))
}

async fn run_scenarios(selection: &Selection, options: Options, junit: File, rerun: String) -> Results {
    let mut results = Results::default();
    // The console takes events as they come, so that a slow scenario holds up no other feature's line.
    let console = writer::AssertNormalized::new(Console::new(&mut results, rerun));
    World::cucumber::<&str>()
        .steps(steps::all())
        .with_parser(selection.parser())
        .with_writer(writer::Tee::new(console, writer::JUnit::new(junit, Verbosity::ShowWorld)))
        .fail_on_skipped()
        .max_concurrent_scenarios(SCENARIOS_AT_ONCE)
        .before(|feature, rule, scenario, world| {
            let tags = selection::tags_of(feature, rule, scenario);
            Box::pin(async move { world.follow_tags(tags).await.expect("setting the scenario up") })
        })
        .after(|_, _, _, _, world| Box::pin(async move { end_scenario(world).await.expect("ending the scenario") }))
        .with_cli(options)
        .run(())
        .await;
    results
}

async fn end_scenario(world: Option<&mut World>) -> Result<()> {
    let Some(world) = world else { return Ok(()) };
    if let Platform::Remote(recorder) = &*world.platform {
        return recorder.clean_up().await;
    }
    ensure!(!world.expects_faults, "no command ran after a fault was set");
    Ok(())
}
