//! Programs built from Go modules, pinned by the `go.mod` files under `toolbox/go`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{Run, cache, read_tree, repository, require};

/// Builds a package, stripped, and returns the folder that holds the program `name`.
/// A package that starts with `./` is one of ours.
pub fn build(name: &str, module: &str, package: &str, linker_flags: &str) -> Result<PathBuf> {
    let module = repository().join("toolbox/go").join(module);
    let mut recipe = vec![std::fs::read(module.join("go.mod"))?, package.into(), linker_flags.into()];
    if package.starts_with("./") {
        recipe.extend(read_tree(&module.join(package))?.into_values());
    }
    cache::install(name, &[&recipe.concat()], |folder| {
        Command::new(require("go", &format!("build {name}"))?)
            .current_dir(&module)
            .args(["build", "-trimpath", "-buildvcs=false", "-ldflags", &format!("-s -w {linker_flags}"), "-o"])
            .arg(folder.join(name))
            .arg(package)
            .run()
            .map(drop)
    })
}

/// One of our own programs, which is a folder in the module.
pub fn program(module: &str, name: &str) -> Result<PathBuf> {
    Ok(build(name, module, &format!("./{name}"), "")?.join(name))
}
