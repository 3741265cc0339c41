//! The npm package, always as a packed tarball in a folder outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};

use agentcloud_toolbox::cargo::{PACKAGING, PROVIDER};
use agentcloud_toolbox::{copy_tree, node, repository};
use anyhow::{Result, ensure};
use cucumber::{given, then, when};
use sha2::Digest;

use super::commands::run_line;
use crate::outcome::{Ending, Outcome};
use crate::suite::NEXT;
use crate::world::World;

const FIRST: &str = "1.2.3";

pub async fn run(world: &mut World, line: &str) -> Result<()> {
    run_line(world, &world.expand(line)?, &Ending::Success).await
}

pub fn sha256(file: &Path) -> Result<String> {
    Ok(hex::encode(sha2::Sha256::digest(fs::read(file)?)))
}

/// Sets `{{tarball}}`, `{{version}}`, `{{platforms}}`, the folder `{{release}}` and the plugin's `{{archive}}` in it, and `{{bundled}}`,
/// where the programs will be installed.
#[given(regex = r"^the (first|next) release is packed$")]
#[when(regex = r"^the (first|next) release is packed$")]
async fn packed(world: &mut World, which: String) -> Result<()> {
    let (version, tarball) = match (std::env::var("AC_CONFORMANCE_VERSION"), std::env::var_os("AC_CONFORMANCE_TARBALL"))
    {
        (Ok(version), Some(given)) if which == "first" => {
            // The container sees only the suite's folder.
            let given = PathBuf::from(given);
            let copy = world.folder.join("release");
            copy_tree(&given.with_file_name(""), &copy)?;
            (version, copy.join(given.file_name().unwrap_or_default()))
        }
        _ => {
            let version = if which == "first" { FIRST } else { NEXT };
            (
                version.to_owned(),
                world.suite.releases.get(version).await?.join(format!("sl-testing-ac-pulumi-{version}.tgz")),
            )
        }
    };
    // Node finds Pulumi's SDK and TypeScript one folder up, so installing needs no registry.
    let modules = world.folder.join("node_modules");
    if !modules.exists() {
        std::os::unix::fs::symlink(node::modules()?, modules)?;
    }
    let platform = format!(
        "{}-{}",
        std::env::consts::OS.replace("macos", "darwin"),
        std::env::consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64")
    );
    let bundled = format!("{}/node_modules/@sl-testing/ac-pulumi/bin/{platform}", world.project.display());
    let folder = tarball.with_file_name("").display().to_string();
    let tarball = tarball.display().to_string();
    let archive = format!("{folder}/{PROVIDER}-v{version}-{}.tar.gz", platform.replace("x64", "amd64"));
    world.variables.extend([
        ("archive".into(), archive),
        ("platforms".into(), std::env::var("AC_CONFORMANCE_PLATFORMS").unwrap_or(platform)),
        ("tarball".into(), tarball),
        ("release".into(), folder),
        ("version".into(), version),
        ("bundled".into(), bundled),
    ]);
    world.variables.insert("infra".into(), "node_modules/.bin/agentcloud-infra".into());
    let offline = [
        ("npm_config_offline", "true"),
        ("npm_config_update_notifier", "false"),
        ("npm_config_audit", "false"),
        ("DO_NOT_TRACK", "1"),
    ];
    world.environment.extend(offline.map(|(name, value)| (name.into(), value.into())));
    // Pulumi would check a program's types again on each run. Each scenario in TypeScript runs `tsc` once.
    world.environment.insert("PULUMI_NODEJS_TRANSPILE_ONLY".into(), "true".into());
    world.environment.insert("npm_config_registry".into(), world.variable("closed")?.into());
    if !world.project.join("package.json").exists() {
        fs::write(world.project.join("package.json"), r#"{"name": "app", "private": true}"#)?;
    }
    Ok(())
}

/// The copy has what packaging reads before it builds any program.
#[given(regex = r#"^packaging works on a copy of the checkout, in "checkout"$"#)]
fn copy_checkout(world: &mut World) -> Result<()> {
    let copy = world.project.join("checkout");
    for folder in ["schema", "packaging/toolbox", "npm/dist", "npm/lib", "npm/cli"] {
        copy_tree(&repository().join(folder), &copy.join(folder))?;
    }
    for file in ["Cargo.lock", "LICENSE", "npm/package.json", "npm/README.md", "npm/postinstall.js"] {
        fs::copy(repository().join(file), copy.join(file))?;
    }
    Ok(())
}

#[when(regex = r"^I run the packaging with (.+?)(, which fails)?$")]
async fn run_packaging(world: &mut World, arguments: String, ending: Ending) -> Result<()> {
    let mut packaging = tokio::process::Command::new(world.suite.binary(PACKAGING));
    // Scenarios check whole messages, which a backtrace would lengthen.
    packaging.env("RUST_LIB_BACKTRACE", "0");
    if world.project.join("checkout").exists() {
        packaging.env("CARGO_MANIFEST_DIR", world.project.join("checkout/packaging"));
    }
    let output = packaging.args(world.expand(&arguments)?.split(' ')).output().await?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    world.transcript += &text;
    world.last =
        Outcome { failure: (!output.status.success()).then(|| output.status.to_string()), text, ..Outcome::default() };
    world.last.ended_in(&ending)
}

#[then("the package's dist is the checked-in one, and holds no version")]
fn dist_is_checked_in(world: &mut World) -> Result<()> {
    let packed = agentcloud_toolbox::read_tree(&world.project.join("node_modules/@sl-testing/ac-pulumi/dist"))?;
    ensure!(packed == agentcloud_toolbox::read_tree(&repository().join("npm/dist"))?, "they differ");
    let version = world.variable("version")?;
    ensure!(packed.values().all(|content| !String::from_utf8_lossy(content).contains(version)), "it holds {version}");
    Ok(())
}
