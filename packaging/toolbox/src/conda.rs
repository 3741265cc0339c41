//! Programs from conda-forge and PyPI. Each function returns a `bin` folder, unless it says otherwise.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{Run, cache, require};

const PYTHON: [&str; 2] = ["python=3.12", "pip"];
/// Pulumi's SDK, and what else a generated SDK needs.
const PULUMI_FOR_PYTHON: [&str; 2] = ["pulumi==3.272.0", "parver==0.5"];
const SETUPTOOLS: &str = "setuptools==80.9.0";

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
    environment("pulumi-oldest", &["pulumi-core=3.125.0", "pulumi-sdk-python=3.125.0"], &PULUMI_FOR_PYTHON)
}

/// A folder of wheels, from which pip can build and install a generated SDK with no index.
pub fn python_wheels() -> Result<PathBuf> {
    let python = oldest_pulumi()?.join("python");
    let packages = [&PULUMI_FOR_PYTHON[..], &[SETUPTOOLS]].concat();
    cache::install("python-wheels", &[packages.join(" ").as_bytes()], |folder| {
        Command::new(python).args(["-m", "pip", "download", "--quiet", "--dest"]).arg(folder).args(&packages).run()?;
        Ok(())
    })
}

/// MinIO, and a curl that can sign requests for it.
pub fn s3_server() -> Result<PathBuf> {
    environment("s3-server", &["minio-server=2025.01.20.14.49.07", "curl=8"], &[])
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
    environment("wheel-builder", &[], &[SETUPTOOLS])
}

pub fn linters() -> Result<PathBuf> {
    environment("linters", &["actionlint=1.7", "lychee=0.23", "shellcheck"], &["ruff==0.17.8"])
}
