//! The tools that the selected scenarios need, by their tags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use agentcloud_toolbox::{Missing, cargo, conda, go, node, pulumi, require};
use anyhow::{Context, Result};

use super::is_strict;
use super::selection::Selection;

/// Folders for `PATH`, under the tag that asks for them. Those under "" serve every scenario.
#[derive(Default)]
pub struct Tools(BTreeMap<&'static str, Vec<PathBuf>>);

fn folder_of(program: PathBuf) -> Result<PathBuf> {
    Ok(program.canonicalize()?.parent().context("a program has a folder")?.to_owned())
}

fn for_tag(tag: &str) -> Result<Vec<PathBuf>> {
    Ok(match tag {
        "oldest-engine" | "python" => vec![conda::oldest_pulumi()?],
        "cosign" => vec![conda::cosign()?],
        "descriptors" => vec![folder_of(go::program("pulumi", "descriptors")?)?],
        _ => {
            go::program("node-sdk", "gen-node-sdk")?;
            vec![pulumi::node_host()?, node::modules()?.join(".bin"), folder_of(require("node", "run Node programs")?)?]
        }
    })
}

impl Tools {
    pub(super) fn provide(selection: &mut Selection) -> Result<Self> {
        let mut tools = Self::default();
        if selection.needs_cli() {
            tools.0.insert("", vec![pulumi::engine()?]);
        }
        for tag in ["oldest-engine", "python", "npm", "cosign", "descriptors"] {
            match selection.has_tag(tag).then(|| for_tag(tag)) {
                None => {}
                Some(Ok(folders)) => drop(tools.0.insert(tag, folders)),
                Some(Err(error)) => match error.downcast_ref::<Missing>() {
                    Some(missing) if !is_strict() => selection.leave_out(tag, &missing.to_string()),
                    _ => return Err(error),
                },
            }
        }
        Ok(tools)
    }

    pub fn has(&self, tag: &str) -> bool {
        self.0.contains_key(tag)
    }

    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.values().flatten()
    }

    /// The plugin is on it too, except where the npm package has to supply it.
    pub fn search_path(&self, tags: &[String], binaries: &Path) -> String {
        let has = |wanted: &str| wanted.is_empty() || tags.iter().any(|tag| tag == wanted);
        let mut sets: Vec<_> = self.0.iter().filter(|(tag, _)| has(tag)).collect();
        sets.sort_by_key(|(tag, _)| **tag != "oldest-engine");
        let folders = sets.into_iter().flat_map(|(_, folders)| folders).map(PathBuf::as_path);
        let folders =
            (!has("npm")).then_some(binaries).into_iter().chain(folders).chain(["/usr/bin", "/bin"].map(Path::new));
        folders.map(|folder| folder.to_string_lossy()).collect::<Vec<_>>().join(":")
    }
}

/// Returns a folder with copies of the binaries, which later builds leave alone.
pub fn build_binaries(scratch: &Path, names: &[&str]) -> Result<PathBuf> {
    if let Some(built) = std::env::var_os("AC_CONFORMANCE_BINARIES") {
        return Ok(built.into());
    }
    let folder = scratch.join("bin");
    std::fs::create_dir(&folder)?;
    for (name, path) in cargo::executables(&mut cargo::debug_build(names))? {
        std::fs::copy(path, folder.join(name))?;
    }
    Ok(folder)
}
