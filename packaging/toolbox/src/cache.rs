//! Installs each tool once.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::progress::with_progress;

fn root() -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let caches = || variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
    let root = variable("AC_CACHE_DIR").or_else(|| Some(caches()?.join("agentcloud-pulumi")));
    Ok(std::path::absolute(root.context("set HOME or AC_CACHE_DIR, so that tools have a place")?)?)
}

/// The tool's folder. A new `recipe` gets a new folder, and an install that broke off starts again.
pub fn install(name: &str, recipe: &[&[u8]], fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let tools = root()?.join("tools");
    let folder = tools.join(format!("{name}-{}", hex::encode(&Sha256::digest(recipe.concat())[..6])));
    fs::create_dir_all(&tools).with_context(|| format!("cannot make {}", tools.display()))?;
    let lock = File::create(folder.with_extension("lock"))?;
    lock.lock()?;
    let complete = folder.join(".complete");
    if complete.exists() {
        return Ok(folder);
    }
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let message = format!("Installing {name} into {}, once", tools.display());
    with_progress(message, || fill(&folder)).with_context(|| format!("cannot install {name}"))?;
    fs::write(complete, "")?;
    Ok(folder)
}
