//! The current Pulumi engine, its language hosts, and the settings that keep it on this machine.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use semver::Version;

use crate::{Run, cache, go};

/// As `packaging/toolbox/go/pulumi/go.mod` pins it.
const PINNED: &str = "v3.281.0";
pub const YAML_HOST: &str = "pulumi-language-yaml";
const NODE_HOST: &str = "pulumi-language-nodejs";
/// Scenarios use flags and commands of recent releases.
const OLDEST_FOR_THE_SUITE: Version = Version::new(3, 277, 0);
const OLDEST_SUPPORTED: Version = Version::new(3, 125, 0);

/// The folder of the `pulumi` on `PATH`, if that is recent enough.
fn installed(oldest: &Version) -> Option<PathBuf> {
    let pulumi = which::which("pulumi").ok()?.canonicalize().ok()?;
    let version = Command::new(&pulumi).arg("version").env("PULUMI_SKIP_UPDATE_CHECK", "true").run().ok()?;
    let recent = Version::parse(version.trim().trim_start_matches('v')).ok()? >= *oldest;
    pulumi.parent().filter(|_| recent).map(Path::to_owned)
}

/// As `installed`, if it has this language host beside it.
fn installed_with(host: &str) -> Option<PathBuf> {
    installed(&OLDEST_FOR_THE_SUITE).filter(|folder| folder.join(host).exists())
}

fn yaml_host() -> Result<PathBuf> {
    go::build(YAML_HOST, YAML_HOST, "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml", "")
}

/// The folder that holds `pulumi` and the YAML language host.
pub fn engine() -> Result<PathBuf> {
    if let Some(folder) = installed_with(YAML_HOST) {
        return Ok(folder);
    }
    let version = format!("-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version={PINNED}");
    let programs = [
        ("pulumi", go::build("pulumi", "pulumi", "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi", &version)?),
        (YAML_HOST, yaml_host()?),
    ];
    cache::install("pulumi-with-yaml", &[format!("{programs:?}").as_bytes()], |folder| {
        std::fs::create_dir(folder)?;
        Ok(programs.iter().try_for_each(|(name, built)| std::fs::hard_link(built.join(name), folder.join(name)))?)
    })
}

/// The folders for `PATH` that run YAML programs on the user's own Pulumi, if a supported one is installed.
pub fn users_engine() -> Result<Option<Vec<PathBuf>>> {
    let Some(folder) = installed(&OLDEST_SUPPORTED) else { return Ok(None) };
    let has_host = folder.join(YAML_HOST).exists() || which::which(YAML_HOST).is_ok();
    Ok(Some(if has_host { vec![folder] } else { vec![folder, yaml_host()?] }))
}

/// Unless Pulumi came with one, it is built from the last release in which the host was part of a tagged module.
pub fn node_host() -> Result<PathBuf> {
    let package = "github.com/pulumi/pulumi/sdk/v3/nodejs/cmd/pulumi-language-nodejs";
    installed_with(NODE_HOST).map_or_else(|| go::build(NODE_HOST, NODE_HOST, package, ""), Ok)
}

/// Variables that give Pulumi a home and a backend of its own below `folder`, and keep it off the network.
pub fn isolation(folder: &Path) -> Result<Vec<(String, String)>> {
    std::fs::create_dir_all(folder.join("backend"))?;
    let variables = [
        ("PULUMI_HOME", format!("{}/pulumi-home", folder.display())),
        ("PULUMI_BACKEND_URL", format!("file://{}/backend", folder.display())),
        ("PULUMI_CONFIG_PASSPHRASE", "a throwaway passphrase".into()),
        ("PULUMI_SKIP_UPDATE_CHECK", "true".into()),
        ("PULUMI_HIDE_NOTIFICATIONS", "true".into()),
        ("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true".into()),
        ("PULUMI_DISABLE_REGISTRY_RESOLVE", "true".into()),
        ("PULUMI_IGNORE_AMBIENT_PLUGINS", "false".into()),
        ("AWS_EC2_METADATA_DISABLED", "true".into()),
    ];
    Ok(variables.map(|(name, value)| (name.to_owned(), value)).into())
}
