//! What is measured, with which engine, how often and how large.

use std::path::PathBuf;

use agentcloud_toolbox::cargo::{self, INFRA, PROVIDER};
use agentcloud_toolbox::{go, pulumi, repository};
use anyhow::{Context, Result};

pub struct Contender {
    pub binary: PathBuf,
    pub variables: Vec<(&'static str, String)>,
}

impl Contender {
    /// The same program, with one more environment variable.
    pub fn with(&self, name: &'static str, value: String) -> Self {
        Self { binary: self.binary.clone(), variables: self.variables.iter().cloned().chain([(name, value)]).collect() }
    }
}

pub struct Setup {
    pub ours: Contender,
    pub go: Contender,
    /// It answers a read at once and calls nothing, which shows the engine's own cost.
    pub floor: Contender,
    /// The folder that holds `pulumi`.
    pub engine: PathBuf,
    pub rounds: usize,
    shrink: usize,
}

impl Setup {
    /// With no `provider`, it builds what a release would hold.
    pub fn new(provider: Option<PathBuf>, rounds: usize, shrink: usize) -> Result<Self> {
        let binary = match provider {
            Some(given) => given.canonicalize().with_context(|| format!("cannot find {}", given.display()))?,
            None => {
                let release = ["build", "--release", "--package", PROVIDER, "--package", INFRA];
                cargo::executables(cargo::command().args(release))?.remove(PROVIDER).context("no plugin was built")?
            }
        };
        let schema = ("BASELINE_SCHEMA", repository().join("schema/schema.json").display().to_string());
        let go = Contender { binary: go::program("pulumi", "baseline-provider")?, variables: vec![schema] };
        let floor = go.with("BASELINE_FLOOR", "1".into());
        Ok(Self { ours: Contender { binary, variables: vec![] }, go, floor, engine: pulumi::engine()?, rounds, shrink })
    }

    pub fn infra(&self) -> PathBuf {
        self.ours.binary.with_file_name(INFRA)
    }

    pub fn size(&self, full: usize) -> usize {
        full / self.shrink
    }

    /// Whose turn it is, as a position among so many contenders, until each has had `per_round` turns in every round.
    pub fn turns(&self, contenders: usize, per_round: usize) -> impl Iterator<Item = usize> {
        let pass = move |pass| (0..contenders).map(move |n| if pass % 2 == 0 { n } else { contenders - 1 - n });
        (0..self.rounds * per_round).flat_map(pass)
    }
}
