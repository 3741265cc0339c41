//! The npm package, always as a packed tarball in a folder outside the checkout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use agentcloud_toolbox::cargo::{PACKAGING, PROVIDER};
use agentcloud_toolbox::{Run, conda, node, repository};
use anyhow::{Context, Result, ensure};
use cucumber::{given, then, when};
use tokio::sync::Mutex;

use super::commands::run_command;
use crate::outcome::Outcome;
use crate::suite::Suite;
use crate::world::{World, ensure_ending};

const FIRST: &str = "1.2.3";
const NEXT: &str = "1.3.0-rc.1";
const DOWNLOAD_URL: &str = "https://downloads.agentcloud.test";

fn packaging() -> Command {
    Command::new(Suite::get().binary(PACKAGING))
}

fn cosign(folder: &Path) -> Result<Command> {
    let mut cosign = Command::new(conda::cosign()?.join("cosign"));
    cosign.current_dir(folder).env("COSIGN_PASSWORD", "").env("HOME", folder);
    Ok(cosign)
}

fn checkout_status() -> Option<String> {
    Command::new("git").current_dir(repository()).args(["status", "--porcelain"]).run().ok()
}

/// Returns the folder with the release's files. `signer` names a throwaway key.
fn build(version: &str, signer: Option<&str>) -> Result<PathBuf> {
    let out = Suite::get().folder().join(format!("release-{version}-{}", signer.unwrap_or("unsigned")));
    let mut command = packaging();
    command
        .args([
            "package",
            "--host-only",
            "--debug",
            "--version",
            version,
            "--plugin-download-url",
            DOWNLOAD_URL,
            "--out",
        ])
        .arg(&out);
    if let Some(signer) = signer {
        let key = Suite::get().folder().join(format!("{signer}.key"));
        if !key.exists() {
            cosign(Suite::get().folder())?.args(["generate-key-pair", "--output-key-prefix", signer]).run()?;
        }
        command.arg("--signing-key").arg(key).env("COSIGN_PASSWORD", "");
    }
    let before = checkout_status();
    command.run()?;
    ensure!(checkout_status() == before, "the checkout changed while packaging ran");
    Ok(out)
}

/// Each release is built once, and one at a time, as all share Cargo's folder.
async fn release(version: &'static str, signer: Option<&'static str>) -> Result<PathBuf> {
    static BUILT: Mutex<BTreeMap<(&str, Option<&str>), PathBuf>> = Mutex::const_new(BTreeMap::new());
    let mut built = BUILT.lock().await;
    let folder = match built.get(&(version, signer)) {
        Some(folder) => folder.clone(),
        None => tokio::task::spawn_blocking(move || build(version, signer)).await??,
    };
    built.insert((version, signer), folder.clone());
    Ok(folder)
}

/// Signed wherever cosign is at hand, so that one build serves all scenarios.
fn usual_signer() -> Option<&'static str> {
    Suite::get().tools.has("cosign").then_some("release")
}

/// Sets `{{tarball}}`, `{{version}}`, `{{release}}` and `{{bundled}}`.
#[given(regex = r"^the (first|next) release is packed$")]
#[when(regex = r"^the (first|next) release is packed$")]
async fn packed(world: &mut World, which: String) -> Result<()> {
    let (version, tarball) = match (std::env::var("AC_CONFORMANCE_VERSION"), std::env::var_os("AC_CONFORMANCE_TARBALL"))
    {
        (Ok(version), Some(given)) if which == "first" => {
            let copy = world.folder.join("release.tgz");
            std::fs::copy(given, &copy)?;
            (version, copy)
        }
        _ => {
            let version = if which == "first" { FIRST } else { NEXT };
            (
                version.to_owned(),
                release(version, usual_signer()).await?.join(format!("sl-testing-ac-pulumi-{version}.tgz")),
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
    let (folder, tarball) = (tarball.with_file_name("").display().to_string(), tarball.display().to_string());
    world.variables.extend([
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
    world.environment.insert("npm_config_registry".into(), world.variable("closed")?.into());
    if !world.project.join("package.json").exists() {
        std::fs::write(world.project.join("package.json"), r#"{"name": "app", "private": true}"#)?;
    }
    Ok(())
}

#[given(regex = r"^it is installed with (npm|npm --ignore-scripts|pnpm|Bun)$")]
#[when(regex = r"^I install it with (npm|npm --ignore-scripts|pnpm|Bun)$")]
async fn install(world: &mut World, manager: String) -> Result<()> {
    let command = match manager.as_str() {
        "pnpm" => "pnpm add --offline --config.auto-install-peers=false",
        // Bun asks the registry even about a peer that it leaves out, unless it is told where that is.
        "Bun" => concat!(
            r#"mkdir ../peer && echo '{"name": "@pulumi/pulumi", "version": "3.248.0"}' >../peer/package.json && "#,
            "npm pkg set overrides.@pulumi/pulumi=file:$PWD/../peer && bun add --omit=peer",
        ),
        npm => &format!("{npm} install --legacy-peer-deps --foreground-scripts"),
    };
    run_command(world, format!("{command} {{{{tarball}}}}"), String::new()).await
}

#[given(regex = r"^`pulumi` is (missing|a script that runs `.+`)$")]
fn replace_pulumi(world: &mut World, replacement: String) -> Result<()> {
    let path = world.environment["PATH"].clone();
    let mut folders: Vec<PathBuf> =
        std::env::split_paths(&path).filter(|folder| !folder.join("pulumi").exists()).collect();
    if let Some(script) = replacement.split('`').nth(1) {
        let stand_in = world.folder.join("stand-in/pulumi");
        std::fs::create_dir_all(stand_in.with_file_name(""))?;
        std::fs::write(&stand_in, format!("#!/bin/sh\n{}\n", world.expand(script)?))?;
        std::fs::set_permissions(&stand_in, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        folders.insert(0, stand_in.with_file_name(""));
    }
    world.environment.insert("PATH".into(), std::env::join_paths(folders)?.to_string_lossy().into_owned());
    Ok(())
}

#[when(regex = r"^I run the packaging with (.+?)(, which fails)?$")]
async fn run_packaging(world: &mut World, arguments: String, ending: String) -> Result<()> {
    let output = tokio::process::Command::from(packaging()).args(world.expand(&arguments)?.split(' ')).output().await?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    world.transcript += &text;
    world.last =
        Outcome { failure: (!output.status.success()).then(|| output.status.to_string()), text, ..Outcome::default() };
    ensure_ending(&world.last, &ending)
}

#[then("the package's dist is the checked-in one, and holds no version")]
fn dist_is_checked_in(world: &mut World) -> Result<()> {
    let packed = agentcloud_toolbox::read_tree(&world.project.join("node_modules/@sl-testing/ac-pulumi/dist"))?;
    ensure!(packed == agentcloud_toolbox::read_tree(&repository().join("npm/dist"))?, "they differ");
    let version = world.variable("version")?;
    ensure!(packed.values().all(|content| !String::from_utf8_lossy(content).contains(version)), "it holds {version}");
    Ok(())
}

#[given(
    regex = r"^the installed plugin (has a changed byte|is signed by someone else|is the next release's, with its bundle)$"
)]
async fn tamper(world: &mut World, change: String) -> Result<()> {
    let folder = PathBuf::from(world.variable("bundled")?);
    let (plugin, bundle) = (folder.join(PROVIDER), format!("{PROVIDER}.sigstore.json"));
    match change.as_str() {
        "has a changed byte" => {
            // In a text, so that it would still run.
            let mut content = std::fs::read(&plugin)?;
            let at = content.windows(10).position(|text| text == b"The Pulumi").context("no such text")?;
            content[at] = b't';
            std::fs::write(&plugin, content)?;
        }
        "is signed by someone else" => {
            let settings = "--signing-config sc --trusted-root tr";
            let sign = format!(
                "cosign sign-blob --yes --key cosign.key {settings} --bundle {{{{bundled}}}}/{bundle} {{{{bundled}}}}/{PROVIDER}"
            );
            let prepare = "export COSIGN_PASSWORD=; cosign generate-key-pair && cosign signing-config create --out sc && cosign trusted-root create --out tr";
            run_command(world, format!("{prepare} && {sign}"), String::new()).await?;
        }
        _ => {
            let next = release(NEXT, usual_signer()).await?;
            run_command(
                world,
                format!("tar -xzf {}/{PROVIDER}-*.tar.gz -C {{{{bundled}}}} {PROVIDER} {bundle}", next.display()),
                String::new(),
            )
            .await?;
        }
    }
    Ok(())
}

#[given("the lockfile is changed to match it")]
fn forge_lockfile(world: &mut World) -> Result<()> {
    use sha2::Digest;
    let folder = PathBuf::from(world.variable("bundled")?);
    let mut lockfile: crate::Json = serde_json::from_slice(&std::fs::read(folder.join("agentcloud.providers.lock"))?)?;
    lockfile["providers"]["agentcloud"]["sha256"] =
        hex::encode(sha2::Sha256::digest(std::fs::read(folder.join(PROVIDER))?)).into();
    Ok(std::fs::write(folder.join("agentcloud.providers.lock"), lockfile.to_string())?)
}
