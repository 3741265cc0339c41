//! Installing the packed tarball with each package manager, with no registry.

use std::fs;
use std::path::Path;
use std::process::Command;

use agentcloud_toolbox::cargo::{FAKE_API, PROVIDER};
use agentcloud_toolbox::{Run, node};
use anyhow::{Result, ensure};
use cucumber::{given, when};

use super::commands::quoted;
use super::package::{run, sha256};
use crate::shell::eventually;
use crate::world::World;

/// Sets `{{sha256}}` to the digest of the installed plugin, where that is in `node_modules`.
#[given(regex = r"^I install it with (npm|npm --ignore-scripts|pnpm|Bun|Yarn 1|Yarn 4|Yarn 4 and Plug'n'Play)$")]
#[when(regex = r"^I install it with (npm|npm --ignore-scripts|pnpm|Bun|Yarn 1|Yarn 4|Yarn 4 and Plug'n'Play)$")]
async fn install(world: &mut World, manager: String) -> Result<()> {
    let linker = if manager.ends_with("Play") { "pnp" } else { "node-modules" };
    let command = match manager.as_str() {
        "pnpm" => "pnpm add --offline --config.auto-install-peers=false ",
        // Bun asks the registry even about a peer that it leaves out, unless it is told where that is.
        "Bun" => concat!(
            r#"mkdir ../peer && echo '{"name": "@pulumi/pulumi", "version": "3.248.0"}' >../peer/package.json && "#,
            "npm pkg set overrides.@pulumi/pulumi=file:$PWD/../peer && bun add --omit=peer ",
        ),
        "Yarn 1" => {
            put_yarn_on_path(world, "yarn")?;
            "yarn add --offline --cache-folder ../yarn-cache file:"
        }
        "Yarn 4" | "Yarn 4 and Plug'n'Play" => {
            put_yarn_on_path(world, "@yarnpkg/cli-dist")?;
            let settings = format!("enableNetwork: false\nenableTelemetry: false\nnodeLinker: {linker}\n");
            fs::write(world.project.join(".yarnrc.yml"), settings)?;
            "yarn add @sl-testing/ac-pulumi@file:"
        }
        npm => &format!("{npm} install --legacy-peer-deps --foreground-scripts "),
    };
    let line = format!("{command}{{{{tarball}}}}");
    if manager == "npm --ignore-scripts" {
        unpack_with_npm(world, &line).await?
    } else {
        run(world, &line).await?
    }
    let on_path = which::which_in(PROVIDER, world.environment.get("PATH"), &world.project);
    ensure!(on_path.is_err(), "the package is not all that supplies the plugin: {on_path:?}");
    if linker != "pnp" {
        let digest = sha256(&Path::new(world.variable("bundled")?).join(PROVIDER))?;
        world.variables.insert("sha256".into(), digest);
    }
    Ok(())
}

/// With no script, npm leaves the same `node_modules` each time. A copy of the first saves later scenarios seconds.
async fn unpack_with_npm(world: &mut World, line: &str) -> Result<()> {
    let kept = world.suite.folder.join(format!("unpacked-{}", world.variable("version")?));
    if kept.exists() {
        let copy = format!("cp -a {} node_modules", shlex::try_quote(&kept.to_string_lossy())?);
        return run(world, &format!("rm -rf node_modules && {copy}")).await;
    }
    run(world, line).await?;
    let copy = world.folder.join("unpacked");
    Command::new("cp").arg("-a").args([&world.project.join("node_modules"), &copy]).run()?;
    // Another scenario may have been quicker.
    let _ = fs::rename(copy, kept);
    Ok(())
}

/// Both versions call their command `yarn`.
fn put_yarn_on_path(world: &mut World, package: &str) -> Result<()> {
    let folder = world.folder.join("yarn");
    fs::create_dir(&folder)?;
    std::os::unix::fs::symlink(node::modules()?.join(package).join("bin/yarn.js"), folder.join("yarn"))?;
    world.put_first_on_path(&folder);
    Ok(())
}

/// It runs until "I press Ctrl-C".
#[when(
    regex = r"^I start `(node_modules/\.bin/agentcloud-fake-api.*)`, and take the URL that it prints as AC_API_URL$"
)]
async fn start_packaged_fake(world: &mut World, words: String) -> Result<()> {
    let printed = world.folder.join("fake-url");
    world.running = Some(world.start_command(&format!("exec {} >../fake-url", quoted(world, &words)?))?);
    let url = || fs::read_to_string(&printed).unwrap_or_default();
    eventually(&format!("{FAKE_API} to print its URL"), async || Ok(url().ends_with('\n'))).await?;
    world.environment.insert("AC_API_URL".into(), url().trim().to_owned());
    Ok(())
}
