//! Builds this workspace's binaries. `cargo test` does not build a sibling crate's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::{Run, repository};

pub const PROVIDER: &str = "pulumi-resource-agentcloud";
pub const INFRA: &str = "agentcloud-infra";
pub const PACKAGING: &str = "agentcloud-packaging";
pub const FAKE_API: &str = "agentcloud-fake-api";

/// Cargo, in the checkout.
pub fn command() -> Command {
    command_of(std::env::var_os("CARGO").map_or_else(|| "cargo".into(), PathBuf::from))
}

pub fn command_of(cargo: PathBuf) -> Command {
    let mut command = Command::new(cargo);
    // Some build scripts watch what Cargo tells a running crate, and would rebuild on every change of caller.
    let about_the_caller =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") || name == "OUT_DIR";
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(about_the_caller)) {
        command.env_remove(name);
    }
    command.current_dir(repository());
    command
}

/// Runs a build command, and returns the executables by name.
pub fn executables(build: &mut Command) -> Result<BTreeMap<String, PathBuf>> {
    let messages =
        build.args(["--locked", "--message-format=json-render-diagnostics"]).stderr(Stdio::inherit()).run()?;
    let executable = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        Some((message["target"]["name"].as_str()?.to_owned(), message["executable"].as_str()?.into()))
    };
    Ok(messages.lines().filter_map(executable).collect())
}

/// Runs a build command, and puts its executables into a new folder.
pub fn copy_executables(build: &mut Command, folder: &Path) -> Result<()> {
    std::fs::create_dir(folder)?;
    for (name, path) in executables(build)? {
        std::fs::copy(path, folder.join(name))?;
    }
    Ok(())
}

/// A debug build of these binaries. It reuses what `cargo test` has built.
pub fn debug_build(names: &[&str]) -> Command {
    let mut build = command();
    // There are no examples. Asking for them turns on the features that dev-dependencies do.
    build.args(["build", "--quiet", "--workspace", "--examples"]);
    build.args(names.iter().flat_map(|name| ["--bin", name]));
    build
}
