//! Reads the files in `features/`.

use std::path::PathBuf;

use agentcloud_toolbox::{read_tree, repository};
use anyhow::{Context, Result};
use cucumber::gherkin::GherkinEnv;
pub use cucumber::gherkin::{Feature, Rule, Scenario, StepType};

/// Each feature, by its path below `features/`, in the order of those paths.
pub fn as_written() -> Result<Vec<(PathBuf, Feature)>> {
    let folder = repository().join("features");
    let paths = read_tree(&folder)?.into_keys().filter(|path| path.extension().is_some_and(|end| end == "feature"));
    let parse = |path: PathBuf| {
        let feature = Feature::parse_path(folder.join(&path), GherkinEnv::default());
        let feature = feature.with_context(|| path.display().to_string())?;
        Ok((path, feature))
    };
    paths.map(parse).collect()
}
