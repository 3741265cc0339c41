//! Builds the package's programs for each platform.

use std::path::PathBuf;
use std::process::Command;

use agentcloud_toolbox::cargo::{self, FAKE_API, INFRA, PROVIDER};
use agentcloud_toolbox::{conda, repository, search_path};
use anyhow::{Context, Result};

use crate::archive::Files;
use crate::inspection;
use crate::platform::Platform;
use crate::release::Release;

pub const PROGRAMS: [&str; 3] = [PROVIDER, INFRA, FAKE_API];

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Cross,
    Host { debug: bool },
}

fn command(mode: Mode, platform: Platform) -> Result<Command> {
    let mut build = match mode {
        Mode::Host { debug: true } => return Ok(cargo::debug_build(&PROGRAMS)),
        Mode::Host { debug: false } => {
            let mut build = cargo::command();
            build.arg("build");
            build
        }
        Mode::Cross => {
            let tools = conda::cross_compiler()?;
            // Its own folder, since it is another compiler.
            let target_folder = std::env::var_os("CARGO_TARGET_DIR")
                .map_or_else(|| repository().join("target"), PathBuf::from)
                .join("cross");
            let mut build = cargo::command_of(tools.join("cargo"));
            build.args(["zigbuild", "--target", &platform.target(), "--target-dir"]).arg(&target_folder);
            build.env("PATH", search_path([tools])?).env("MACOSX_DEPLOYMENT_TARGET", "11.0");
            // Cargo names its own toolchain to the programs that it runs.
            build.env_remove("CARGO").env_remove("RUSTC").env_remove("LD_LIBRARY_PATH");
            build
        }
    };
    build.arg("--release").args(PROGRAMS.iter().flat_map(|name| ["--package", name]));
    Ok(build)
}

/// The programs, by name. `signer` is compiled into the infra command.
pub fn build(release: &Release, mode: Mode, platform: Platform, signer: Option<&str>) -> Result<Files> {
    let version = release.version.to_string();
    eprintln!("Building {version} for {platform}");
    let mut build = command(mode, platform)?;
    build.env("AC_RELEASE_VERSION", &version).env("AC_RELEASE_SIGNER", signer.unwrap_or_default());
    build.env("AC_RELEASE_API_MAP", release.api_map.as_deref().unwrap_or_default());
    build.env("AC_RELEASE_SCHEMA_FIELDS", serde_json::to_string(&release.schema_fields())?);
    let built = cargo::executables(&mut build)?;
    let read = |name: &str| {
        let binary = std::fs::read(built.get(name).with_context(|| format!("cargo built no {name}"))?)?;
        inspection::check_identity(&binary, platform, &version)
            .with_context(|| format!("{name} for {platform} is wrong"))?;
        Ok((name.into(), binary))
    };
    PROGRAMS.into_iter().map(read).collect()
}
