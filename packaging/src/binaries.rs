//! Builds the plugin and the infra command for each platform.

use std::path::PathBuf;

use agentcloud_toolbox::cargo::{self, INFRA, PROVIDER};
use agentcloud_toolbox::{conda, repository, search_path};
use anyhow::{Context, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Cross,
    Host { debug: bool },
}

/// Named as Node names them.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Platform {
    pub os: &'static str,
    pub arch: &'static str,
}

pub const LINUX_X64: Platform = Platform { os: "linux", arch: "x64" };
pub const DARWIN_ARM64: Platform = Platform { os: "darwin", arch: "arm64" };
pub const RELEASED: [(Platform, &str); 2] =
    [(LINUX_X64, "x86_64-unknown-linux-gnu.2.17"), (DARWIN_ARM64, "aarch64-apple-darwin")];

impl Platform {
    pub fn host() -> Self {
        Self {
            os: if cfg!(target_os = "macos") { "darwin" } else { "linux" },
            arch: if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" },
        }
    }

    pub fn pulumi_name(self) -> String {
        format!("{}-{}", self.os, self.arch.replace("x64", "amd64"))
    }
}

impl std::fmt::Display for Platform {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}-{}", self.os, self.arch)
    }
}

pub struct Built {
    pub platform: Platform,
    pub plugin: Vec<u8>,
    pub infra: Vec<u8>,
}

/// `signer` is compiled into the infra command.
pub fn build(mode: Mode, version: &str, signer: Option<&str>) -> Result<Vec<Built>> {
    let run = |platform: Platform, mut build: std::process::Command| {
        eprintln!("Building {version} for {platform}");
        build.env("AC_RELEASE_VERSION", version).env("AC_RELEASE_SIGNER", signer.unwrap_or_default());
        let built = cargo::executables(&mut build)?;
        let read = |name: &str| {
            Ok::<_, anyhow::Error>(std::fs::read(built.get(name).with_context(|| format!("cargo built no {name}"))?)?)
        };
        Ok(Built { platform, plugin: read(PROVIDER)?, infra: read(INFRA)? })
    };
    let release = ["--release", "--package", PROVIDER, "--package", INFRA];
    match mode {
        Mode::Host { debug: true } => Ok(vec![run(Platform::host(), cargo::debug_build(&[PROVIDER, INFRA]))?]),
        Mode::Host { debug: false } => {
            let mut build = cargo::command();
            build.arg("build").args(release);
            Ok(vec![run(Platform::host(), build)?])
        }
        Mode::Cross => {
            let tools = conda::cross_compiler()?;
            // Its own folder, since it is another compiler.
            let target_folder = std::env::var_os("CARGO_TARGET_DIR")
                .map_or_else(|| repository().join("target"), PathBuf::from)
                .join("cross");
            let cross = |(platform, target): (Platform, &str)| {
                let mut build = cargo::command_of(tools.join("cargo"));
                build.args(["zigbuild", "--target", target, "--target-dir"]).arg(&target_folder).args(release);
                build.env("PATH", search_path([tools.clone()])?).env("MACOSX_DEPLOYMENT_TARGET", "11.0");
                // Cargo names its own toolchain to the programs that it runs.
                build.env_remove("CARGO").env_remove("RUSTC").env_remove("LD_LIBRARY_PATH");
                run(platform, build)
            };
            RELEASED.into_iter().map(cross).collect()
        }
    }
}
