//! The current Pulumi engine, its language hosts, and the settings that keep it on this machine.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use semver::Version;

use crate::{Run, cache, go};

/// As `toolbox/go/pulumi/go.mod` pins it.
const PINNED: &str = "v3.277.0";
const YAML_HOST: &str = "pulumi-language-yaml";
const NODE_HOST: &str = "pulumi-language-nodejs";
/// Scenarios use flags and commands of recent releases.
const OLDEST_FOR_THE_SUITE: Version = Version::new(3, 277, 0);

/// The folder of a `pulumi` on `PATH` that is recent and has its language hosts beside it.
fn installed() -> Option<PathBuf> {
    let pulumi = which::which("pulumi").ok()?.canonicalize().ok()?;
    let version = Command::new(&pulumi).arg("version").env("PULUMI_SKIP_UPDATE_CHECK", "true").run().ok()?;
    let recent = Version::parse(version.trim().trim_start_matches('v')).ok()? >= OLDEST_FOR_THE_SUITE;
    let folder = pulumi.parent()?;
    (recent && folder.join(YAML_HOST).exists()).then(|| folder.to_owned())
}

/// The folder that holds `pulumi` and the YAML language host. Pulumi warns about a host that is elsewhere.
pub fn engine() -> Result<PathBuf> {
    if let Some(folder) = installed() {
        return Ok(folder);
    }
    let version = format!("-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version={PINNED}");
    let programs = [
        ("pulumi", go::build("pulumi", "pulumi", "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi", &version)?),
        (YAML_HOST, go::build(YAML_HOST, YAML_HOST, "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml", "")?),
    ];
    cache::install("pulumi-with-yaml", &[format!("{programs:?}").as_bytes()], |folder| {
        std::fs::create_dir(folder)?;
        Ok(programs.iter().try_for_each(|(name, built)| std::fs::hard_link(built.join(name), folder.join(name)))?)
    })
}

/// Unless Pulumi came with one, it is built from the last release in which the host was part of a tagged module.
pub fn node_host() -> Result<PathBuf> {
    let package = "github.com/pulumi/pulumi/sdk/v3/nodejs/cmd/pulumi-language-nodejs";
    installed()
        .filter(|folder| folder.join(NODE_HOST).exists())
        .map_or_else(|| go::build(NODE_HOST, NODE_HOST, package, ""), Ok)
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
        ("PULUMI_DISABLE_REGISTRY_RESOLVE", "true".into()),
        ("PULUMI_IGNORE_AMBIENT_PLUGINS", "false".into()),
        ("AWS_EC2_METADATA_DISABLED", "true".into()),
    ];
    Ok(variables.map(|(name, value)| (name.to_owned(), value)).into())
}
