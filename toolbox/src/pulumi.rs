//! The current Pulumi engine, its language hosts, and the settings that keep it on this machine.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use semver::Version;

use crate::{Run, go};

/// As `toolbox/go/pulumi/go.mod` pins it.
const PINNED: &str = "v3.277.0";
/// Scenarios use flags and commands of recent releases.
const OLDEST_FOR_THE_SUITE: Version = Version::new(3, 260, 0);

/// The folder of a `pulumi` on `PATH` that is recent and has its language hosts beside it.
fn installed() -> Option<PathBuf> {
    let pulumi = which::which("pulumi").ok()?.canonicalize().ok()?;
    let version = Command::new(&pulumi).arg("version").env("PULUMI_SKIP_UPDATE_CHECK", "true").run().ok()?;
    let recent = Version::parse(version.trim().trim_start_matches('v')).ok()? >= OLDEST_FOR_THE_SUITE;
    let folder = pulumi.parent()?;
    (recent && folder.join("pulumi-language-yaml").exists()).then(|| folder.to_owned())
}

/// The folder that holds `pulumi`.
pub fn engine() -> Result<PathBuf> {
    let version = format!("-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version={PINNED}");
    installed()
        .map_or_else(|| go::build("pulumi", "pulumi", "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi", &version), Ok)
}

fn language_host(name: &str, package: &str) -> Result<PathBuf> {
    installed().filter(|folder| folder.join(name).exists()).map_or_else(|| go::build(name, name, package, ""), Ok)
}

pub fn yaml_host() -> Result<PathBuf> {
    language_host("pulumi-language-yaml", "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml")
}

/// Built from the last release in which the host was part of a tagged module.
pub fn node_host() -> Result<PathBuf> {
    language_host("pulumi-language-nodejs", "github.com/pulumi/pulumi/sdk/v3/nodejs/cmd/pulumi-language-nodejs")
}

/// Variables that give Pulumi a home and a backend of its own below `folder`, and keep it off the network.
pub fn isolation(folder: &Path) -> Result<Vec<(String, String)>> {
    std::fs::create_dir_all(folder.join("backend"))?;
    let variables = [
        ("PULUMI_HOME", format!("{}/pulumi-home", folder.display())),
        ("PULUMI_BACKEND_URL", format!("file://{}/backend", folder.display())),
        ("PULUMI_CONFIG_PASSPHRASE", "a throwaway passphrase".into()),
        ("PULUMI_SKIP_UPDATE_CHECK", "true".into()),
        ("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true".into()),
        ("PULUMI_IGNORE_AMBIENT_PLUGINS", "false".into()),
        ("AWS_EC2_METADATA_DISABLED", "true".into()),
    ];
    Ok(variables.map(|(name, value)| (name.to_owned(), value)).into())
}
