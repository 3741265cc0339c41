//! One run of the suite: what it selects, what it sets up once, and how it ends.

mod container;
mod selection;
mod tools;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use agentcloud_toolbox::cargo;
use anyhow::Result;
use cucumber::writer::{self, Coloring, Stats, Verbosity};
use cucumber::{World as _, WriterExt};
use testcontainers::{ContainerAsync, GenericImage};

use self::selection::Selection;
pub use self::tools::{Tools, build_binaries};
use crate::platform::Platform;
use crate::platform::remote::Remote;
use crate::world::World;

const SCENARIOS_AT_ONCE: usize = 3;

static SUITE: OnceLock<Suite> = OnceLock::new();

pub struct Suite {
    folder: PathBuf,
    binaries: PathBuf,
    pub tools: Tools,
    pub remote: Option<Remote>,
    container: Option<ContainerAsync<GenericImage>>,
    commands: AtomicUsize,
}

impl Suite {
    pub fn get() -> &'static Self {
        SUITE.get().expect("the suite has started")
    }

    /// Holds every scenario's files. The container sees it at the same path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn binaries(&self) -> &Path {
        &self.binaries
    }

    pub fn binary(&self, name: &str) -> PathBuf {
        self.binaries.join(name)
    }

    pub fn container(&self) -> Option<&ContainerAsync<GenericImage>> {
        self.container.as_ref()
    }

    pub fn count_command(&self) {
        self.commands.fetch_add(1, Ordering::Relaxed);
    }
}

/// In CI nothing may be left out or run outside a container.
pub fn is_strict() -> bool {
    std::env::var_os("AC_CONFORMANCE_STRICT").is_some_and(|value| !value.is_empty())
}

pub fn main() -> Result<ExitCode> {
    let mut options = cucumber::cli::Opts::<_, cucumber::runner::basic::Cli, _, cucumber::cli::Empty>::parsed();
    // For runs beside libtest targets, which refuse the flag.
    options.runner.fail_fast |= std::env::var_os("AC_CONFORMANCE_FAIL_FAST").is_some();
    let remote = Remote::from_environment()?;
    let mut selection = Selection::load(&mut options, remote.is_some())?;
    if let Some(exit) = container::rerun_with_podman(selection.needs_cli())? {
        return Ok(exit);
    }
    let tools = Tools::provide(&mut selection)?;
    let scratch = tempfile::Builder::new().prefix("agentcloud-suite-").tempdir()?;
    let folder = scratch.path().canonicalize()?;
    let programs = [cargo::PROVIDER, cargo::FAKE_API, cargo::INFRA, cargo::PACKAGING];
    let binaries = build_binaries(&folder, if selection.needs_cli() { &programs } else { &programs[..1] })?;

    tokio::runtime::Runtime::new()?.block_on(async {
        let container = if selection.needs_cli() { container::start(&folder, &tools, &binaries).await? } else { None };
        let suite = SUITE.get_or_init(|| Suite { folder, binaries, tools, remote, container, commands: 0.into() });
        let output = writer::Basic::new(std::io::stdout(), Coloring::Auto, Verbosity::ShowWorld).summarized();
        let written = World::cucumber::<&str>()
            .with_parser(selection.parser())
            .with_writer(output)
            .fail_on_skipped()
            .max_concurrent_scenarios(SCENARIOS_AT_ONCE)
            .before(move |feature, rule, scenario, world| {
                Box::pin(async move {
                    world.tags = selection::tags_of(feature, rule, scenario);
                    world.environment.insert("PATH".into(), suite.tools.search_path(&world.tags, &suite.binaries));
                })
            })
            .after(|_, _, _, _, world| {
                Box::pin(async move {
                    if let Some(Platform::Remote(recorder)) = world.map(|world| &*world.platform) {
                        recorder.clean_up().await.expect("cleaning up");
                    }
                })
            })
            .with_cli(options)
            .run(())
            .await;
        if let Some(container) = &suite.container {
            container::remove(container).await?;
        }

        println!("{} commands were run.", suite.commands.load(Ordering::Relaxed));
        let complete = selection.report();
        let matches = suite.remote.as_ref().is_none_or(Remote::report);
        let scenarios = written.scenarios_stats();
        println!("conformance: {} passed, {} failed", scenarios.passed, scenarios.failed + scenarios.skipped);
        Ok(if complete && matches && !written.execution_has_failed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    })
}
