//! Stand-ins for Pulumi, and changes to the installed programs.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use agentcloud_toolbox::cargo::{INFRA, PROVIDER};
use anyhow::{Context, Result};
use cucumber::given;
use memchr::memmem;

use super::files::write_script;
use super::package::{run, sha256};
use crate::suite::NEXT;
use crate::world::World;

/// Changes a program in place, where it first holds `old`.
fn overwrite(program: &Path, old: &str, new: &str) -> Result<()> {
    let mut content = fs::read(program)?;
    let at = memmem::find(&content, old.as_bytes()).with_context(|| format!("it does not hold {old}"))?;
    content[at..at + new.len()].copy_from_slice(new.as_bytes());
    Ok(fs::write(program, content)?)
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
    world.put_first_on_path(&folder);
    Ok(())
}

#[given(
    regex = r#"^the installed plugin (has a changed byte|is signed by someone else|is the next release's, with its bundle|and command have lost their run bit|and command ask for a loader that is missing|is a script that leaves the file "ran")$"#
)]
async fn tamper(world: &mut World, change: String) -> Result<()> {
    let folder = PathBuf::from(world.variable("bundled")?);
    let plugin = folder.join(PROVIDER);
    let bundle = format!("{PROVIDER}.sigstore.json");
    match change.as_str() {
        // The byte is in a string, so the program would still run.
        "has a changed byte" => overwrite(&plugin, "The Pulumi", "the Pulumi")?,
        "and command have lost their run bit" => {
            for program in [PROVIDER, INFRA] {
                fs::set_permissions(folder.join(program), Permissions::from_mode(0o644))?;
            }
        }
        // As on a system without glibc.
        "and command ask for a loader that is missing" => {
            for program in [PROVIDER, INFRA] {
                overwrite(&folder.join(program), "ld-linux", "no-linux")?;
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
