//! The npm packages that `packaging/toolbox/node/package-lock.json` pins.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{Run, cache, copy_tree, repository, require};

/// A `node_modules` folder with TypeScript, Pulumi's SDK, other package managers and the package checkers.
pub fn modules() -> Result<PathBuf> {
    let pins = repository().join("packaging/toolbox/node");
    require("node", "build and test the npm package")?;
    let folder = cache::install("node-tools", &[&std::fs::read(pins.join("package-lock.json"))?], |folder| {
        copy_tree(&pins, folder)?;
        let npm = require("npm", "install TypeScript")?;
        Command::new(npm).current_dir(folder).args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).run()?;
        // Bun's script only moves its binary into place, from a package that is installed already.
        Command::new("node").current_dir(folder.join("node_modules/bun")).arg("install.js").run().map(drop)
    })?;
    Ok(folder.join("node_modules"))
}
