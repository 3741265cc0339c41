//! The npm package, always as a packed tarball in a folder outside the checkout.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use agentcloud_toolbox::cargo::{INFRA, PACKAGING, PROVIDER};
use agentcloud_toolbox::{copy_tree, node, repository};
use anyhow::{Context, Result, ensure};
use cucumber::{given, then, when};
use sha2::Digest;

use super::commands::run_line;
use crate::outcome::{Ending, Outcome};
use crate::world::World;

const FIRST: &str = "1.2.3";
const NEXT: &str = "1.3.0-rc.1";

async fn run(world: &mut World, line: &str) -> Result<()> {
    run_line(world, &world.expand(line)?, &Ending::Success).await
}

fn sha256(file: &Path) -> Result<String> {
    Ok(hex::encode(sha2::Sha256::digest(fs::read(file)?)))
}

fn write_script(path: &Path, script: &str) -> Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(path, format!("#!/bin/sh\n{script}\n"))?;
    Ok(fs::set_permissions(path, Permissions::from_mode(0o755))?)
}

/// Sets `{{tarball}}`, `{{version}}`, the folder `{{release}}` and the plugin's `{{archive}}` in it, and `{{bundled}}`,
/// where the programs will be installed.
#[given(regex = r"^the (first|next) release is packed$")]
#[when(regex = r"^the (first|next) release is packed$")]
async fn packed(world: &mut World, which: String) -> Result<()> {
    let (version, tarball) = match (std::env::var("AC_CONFORMANCE_VERSION"), std::env::var_os("AC_CONFORMANCE_TARBALL"))
    {
        (Ok(version), Some(given)) if which == "first" => {
            let copy = world.folder.join("release.tgz");
            fs::copy(given, &copy)?;
            (version, copy)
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
    let (folder, tarball) = (tarball.with_file_name("").display().to_string(), tarball.display().to_string());
    let archive = format!("{folder}/{PROVIDER}-v{version}-{}.tar.gz", platform.replace("x64", "amd64"));
    world.variables.extend([
        ("archive".into(), archive),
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
        fs::write(world.project.join("package.json"), r#"{"name": "app", "private": true}"#)?;
    }
    Ok(())
}

/// Sets `{{sha256}}` to the digest of the installed plugin.
#[given(regex = r"^I install it with (npm|npm --ignore-scripts|pnpm|Bun)$")]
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
    run(world, &format!("{command} {{{{tarball}}}}")).await?;
    let on_path = which::which_in(PROVIDER, world.environment.get("PATH"), &world.project);
    ensure!(on_path.is_err(), "the package is not all that supplies the plugin: {on_path:?}");
    let digest = sha256(&Path::new(world.variable("bundled")?).join(PROVIDER))?;
    world.variables.insert("sha256".into(), digest);
    Ok(())
}

#[given(regex = r#"^`pulumi` (is missing|fails, saying "broken"|hangs|only writes its arguments to "called")$"#)]
fn replace_pulumi(world: &mut World, behaviour: String) -> Result<()> {
    let path = world.environment["PATH"].clone();
    let mut folders: Vec<PathBuf> =
        std::env::split_paths(&path).filter(|folder| !folder.join("pulumi").exists()).collect();
    let script = match behaviour.split([' ', ',']).next() {
        Some("fails") => Some("echo broken >&2; exit 9"),
        Some("hangs") => Some("exec sleep 600"),
        Some("only") => Some(r#"echo "$@" >{{folder}}/project/called"#),
        _ => None,
    };
    if let Some(script) = script {
        write_script(&world.folder.join("stand-in/pulumi"), &world.expand(script)?)?;
        folders.insert(0, world.folder.join("stand-in"));
    }
    world.environment.insert("PATH".into(), std::env::join_paths(folders)?.to_string_lossy().into_owned());
    Ok(())
}

#[given("a broken plugin is first on PATH, and the newest in Pulumi's cache")]
async fn decoy(world: &mut World) -> Result<()> {
    let folder = world.folder.join("decoy");
    write_script(&folder.join(PROVIDER), "exit 1")?;
    run(world, &format!("pulumi plugin install resource agentcloud 9.9.9 --file ../decoy/{PROVIDER}")).await?;
    let path = format!("{}:{}", folder.display(), world.environment["PATH"]);
    world.environment.insert("PATH".into(), path);
    Ok(())
}

/// The copy has what packaging reads before it builds any program.
#[given(regex = r#"^packaging works on a copy of the checkout, in "checkout"$"#)]
fn copy_checkout(world: &mut World) -> Result<()> {
    let copy = world.project.join("checkout");
    for folder in ["schema", "toolbox", "npm/dist", "npm/lib", "npm/cli"] {
        copy_tree(&repository().join(folder), &copy.join(folder))?;
    }
    for file in ["LICENSE", "npm/package.json", "npm/README.md", "npm/postinstall.js"] {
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

#[given(
    regex = r#"^the installed plugin (has a changed byte|is signed by someone else|is the next release's, with its bundle|and command have lost their run bit|is a script that leaves the file "ran")$"#
)]
async fn tamper(world: &mut World, change: String) -> Result<()> {
    let folder = PathBuf::from(world.variable("bundled")?);
    let (plugin, bundle) = (folder.join(PROVIDER), format!("{PROVIDER}.sigstore.json"));
    match change.as_str() {
        "has a changed byte" => {
            // In a text, so that it would still run.
            let mut content = fs::read(&plugin)?;
            let at = content.windows(10).position(|text| text == b"The Pulumi").context("no such text")?;
            content[at] = b't';
            fs::write(&plugin, content)?;
        }
        "and command have lost their run bit" => {
            for program in [PROVIDER, INFRA] {
                fs::set_permissions(folder.join(program), Permissions::from_mode(0o644))?;
            }
        }
        r#"is a script that leaves the file "ran""# => {
            write_script(&plugin, &world.expand("touch {{folder}}/project/ran")?)?
        }
        "is signed by someone else" => {
            let settings = "--signing-config sc --trusted-root tr";
            let sign = format!(
                "cosign sign-blob --yes --key cosign.key {settings} --bundle {{{{bundled}}}}/{bundle} {{{{bundled}}}}/{PROVIDER}"
            );
            let prepare = "export COSIGN_PASSWORD=; cosign generate-key-pair && cosign signing-config create --out sc && cosign trusted-root create --out tr";
            run(world, &format!("{prepare} && {sign}")).await?;
        }
        _ => {
            let next = world.suite.releases.get(NEXT).await?;
            run(
                world,
                &format!("tar -xzf {}/{PROVIDER}-*.tar.gz -C {{{{bundled}}}} {PROVIDER} {bundle}", next.display()),
            )
            .await?;
        }
    }
    Ok(())
}

#[given("the lockfile is changed to match it")]
fn forge_lockfile(world: &mut World) -> Result<()> {
    let folder = PathBuf::from(world.variable("bundled")?);
    let mut lockfile: crate::Json = serde_json::from_slice(&fs::read(folder.join("agentcloud.providers.lock"))?)?;
    lockfile["providers"]["agentcloud"]["sha256"] = sha256(&folder.join(PROVIDER))?.into();
    Ok(fs::write(folder.join("agentcloud.providers.lock"), lockfile.to_string())?)
}
