//! Programs from conda-forge and PyPI. Each function returns a `bin` folder.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{Run, cache, require};

const PYTHON: [&str; 2] = ["python=3.12", "pip"];

fn environment(name: &str, packages: &[&str], from_pypi: &[&str]) -> Result<PathBuf> {
    let recipe = [packages, from_pypi].concat().join(" ");
    let folder = cache::install(name, &[recipe.as_bytes()], |folder| {
        Command::new(require("micromamba", &format!("install {name}"))?)
            .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"])
            .arg(folder)
            .args(packages)
            .args(if from_pypi.is_empty() { &[][..] } else { &PYTHON })
            .run()?;
        if !from_pypi.is_empty() {
            Command::new(folder.join("bin/python")).args(["-m", "pip", "install", "--quiet"]).args(from_pypi).run()?;
        }
        Ok(())
    })?;
    Ok(folder.join("bin"))
}

/// The oldest supported engine, with the Python language host and a Python that has Pulumi's SDK.
pub fn oldest_pulumi() -> Result<PathBuf> {
    environment(
        "pulumi-oldest",
        &["pulumi-core=3.125.0", "pulumi-sdk-python=3.125.0"],
        &["pulumi==3.272.0", "parver==0.5"],
    )
}

pub fn cosign() -> Result<PathBuf> {
    environment("cosign", &["cosign=3.0.4"], &[])
}

/// A Rust that has the standard libraries of the released platforms, and Zig to link with.
pub fn cross_compiler() -> Result<PathBuf> {
    let rust = [
        "rust=1.94.0",
        "rust-std-aarch64-apple-darwin=1.94.0",
        "rust-std-aarch64-unknown-linux-gnu=1.94.0",
        "rust-std-x86_64-apple-darwin=1.94.0",
    ];
    environment("cross-compiler", &rust, &["ziglang==0.17.1", "cargo-zigbuild==0.24.1"])
}

/// A Python that builds wheels with no download.
pub fn wheel_builder() -> Result<PathBuf> {
    environment("wheel-builder", &[], &["setuptools==80.9.0"])
}

pub fn linters() -> Result<PathBuf> {
    environment("linters", &["actionlint=1.7", "shellcheck"], &["ruff==0.17.8"])
}
