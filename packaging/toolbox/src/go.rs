//! Programs built from Go modules, pinned by the `go.mod` files under `packaging/toolbox/go`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{Run, cache, read_tree, repository, require};

/// Builds a package, stripped, and returns the folder that holds the program `name`.
/// A package that starts with `./` is one of ours.
pub fn build(name: &str, module: &str, package: &str, linker_flags: &str) -> Result<PathBuf> {
    let module = repository().join("packaging/toolbox/go").join(module);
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

/// Downloads and compiles what Go programs on Pulumi's SDK need, in the module whose folder it returns.
pub fn pulumi_sdk() -> Result<PathBuf> {
    let module = repository().join("packaging/toolbox/go/pulumi");
    let mut build = Command::new(require("go", "build programs in Go")?);
    build.current_dir(&module).args(["build", "-trimpath", "./inline"]).run()?;
    Ok(module)
}

/// Writes the SDK of this language for the schema in a file.
pub fn generate_sdk(language: &str, schema: &Path, folder: &Path) -> Result<()> {
    Command::new(sdk_generator()?).arg(language).arg(folder).stdin(File::open(schema)?).run().map(drop)
}

pub fn sdk_generator() -> Result<PathBuf> {
    program("sdk-generator", "gen-sdk")
}

/// One of our own programs, which is a folder in the module.
pub fn program(module: &str, name: &str) -> Result<PathBuf> {
    Ok(build(name, module, &format!("./{name}"), "")?.join(name))
}
