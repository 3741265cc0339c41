//! The tools that the selected scenarios need, by their tags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use agentcloud_toolbox::{cargo, conda, go, node, pulumi, require};
use anyhow::{Context, Result};

/// The tag of the copy of a scenario that runs on the oldest supported engine.
pub const OLDEST_ENGINE: &str = "oldest-engine";

/// In CI nothing may be left out or run outside a container.
pub fn is_strict() -> bool {
    std::env::var_os("AC_CONFORMANCE_STRICT").is_some_and(|value| !value.is_empty())
}

/// Folders for `PATH`, under the tag that asks for them. Those under "" serve every scenario.
#[derive(Default)]
pub struct Tools(BTreeMap<&'static str, Vec<PathBuf>>);

fn folder_of(program: PathBuf) -> Result<PathBuf> {
    Ok(program.canonicalize()?.parent().context("a program has a folder")?.to_owned())
}

fn for_tag(tag: &str) -> Result<Vec<PathBuf>> {
    Ok(match tag {
        "" => vec![pulumi::engine()?],
        OLDEST_ENGINE | "python" => vec![conda::oldest_pulumi()?],
        "cosign" => vec![conda::cosign()?],
        "s3" => vec![conda::s3_server()?],
        "pip" => vec![conda::python_wheels()?],
        "go" => go::sdk_generator().and_then(|_| go::pulumi_sdk()).map(|_| vec![])?,
        "descriptors" => vec![folder_of(go::program("pulumi", "descriptors")?)?],
        _ => {
            go::sdk_generator()?;
            vec![pulumi::node_host()?, node::modules()?.join(".bin"), folder_of(require("node", "run Node programs")?)?]
        }
    })
}

impl Tools {
    /// The tags that ask for a tool.
    pub const TAGS: [&str; 8] = [OLDEST_ENGINE, "python", "pip", "go", "npm", "cosign", "descriptors", "s3"];

    pub fn install(&mut self, tag: &'static str) -> Result<()> {
        self.0.insert(tag, for_tag(tag)?);
        Ok(())
    }

    pub fn has(&self, tag: &str) -> bool {
        self.0.contains_key(tag)
    }

    /// For a tag that asks for one folder.
    pub fn folder(&self, tag: &str) -> Result<&Path> {
        let folder = self.0.get(tag).and_then(|folders| folders.first());
        folder.map(PathBuf::as_path).with_context(|| format!("the scenario needs the tag @{tag}"))
    }

    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.values().flatten()
    }

    /// The plugin is on it too, except where the npm package has to supply it.
    pub fn search_path(&self, tags: &[String], binaries: &Path) -> String {
        let has = |wanted: &str| wanted.is_empty() || tags.iter().any(|tag| tag == wanted);
        let mut sets: Vec<_> = self.0.iter().filter(|(tag, _)| has(tag)).collect();
        // Node may be in a folder of the system, beside another Python.
        sets.sort_by_key(|(tag, _)| (**tag != OLDEST_ENGINE, **tag == "npm"));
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
    cargo::copy_executables(&mut cargo::debug_build(names), &folder)?;
    Ok(folder)
}
