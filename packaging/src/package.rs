//! Puts a release together.

use std::fs;
use std::path::Path;

use agentcloud_toolbox::cargo::PROVIDER;
use agentcloud_toolbox::{read_tree, repository};
use anyhow::{Context, Result};
use flate2::Compression;
use serde_json::{Value, json};

use crate::archive::{self, Files, sha256};
use crate::binaries::{self, Mode};
use crate::platform::{Platform, RELEASED};
use crate::release::Release;
use crate::{sdk, wheel};

pub const LOCKFILE: &str = "agentcloud.providers.lock";
pub const CHECKSUMS: &str = "SHA256SUMS";

pub fn build(release: &Release, mode: Mode, with_wheel: bool) -> Result<()> {
    let version = release.version.to_string();
    let signer = release.signer.trust_anchor()?;
    let compression = if mode == (Mode::Host { debug: true }) { Compression::none() } else { Compression::best() };
    let platforms = if mode == Mode::Cross { release.platforms() } else { vec![Platform::host()] };
    let mut package = sources(release, platforms == RELEASED)?;
    let mut outputs = if with_wheel { wheel::build(&package[Path::new("schema.json")])? } else { Files::new() };
    for platform in platforms {
        let mut programs = binaries::build(release, mode, platform, signer.as_deref())?;
        let plugin = programs.remove(Path::new(PROVIDER)).context("no plugin was built")?;
        let lockfile = json!({
            "formatVersion": 1,
            "platform": platform.to_string(),
            "providers": {"agentcloud": {"version": version, "sha256": sha256(&plugin)}},
        });
        let mut files = Files::from([(LOCKFILE.into(), pretty(&lockfile))]);
        if signer.is_some() {
            files.insert(format!("{PROVIDER}.sigstore.json").into(), release.signer.sign(&plugin)?);
        }
        files.insert(PROVIDER.into(), plugin);
        let name = format!("{PROVIDER}-v{version}-{}.tar.gz", platform.pulumi_name());
        outputs.insert(name.into(), archive::pack(&files, "", compression)?);
        let folder = Path::new("bin").join(platform.to_string());
        package.extend(files.into_iter().chain(programs).map(|(name, content)| (folder.join(name), content)));
    }
    outputs.insert(release.tarball_name().into(), archive::pack(&package, "package", compression)?);
    let checksums: String =
        outputs.iter().map(|(name, content)| format!("{}  {}\n", sha256(content), name.display())).collect();
    outputs.insert(CHECKSUMS.into(), checksums.into());
    write(&release.folder()?, &outputs)
}

/// All of the package but the binaries.
fn sources(release: &Release, is_complete: bool) -> Result<Files> {
    let root = repository();
    let read_json = |path: &str| Ok::<Value, anyhow::Error>(serde_json::from_slice(&fs::read(root.join(path))?)?);
    let mut manifest = read_json("npm/package.json")?;
    let mut schema = read_json("schema/schema.json")?;
    let version = json!(release.version.to_string());
    (manifest["version"], manifest["pulumi"]["version"]) = (version.clone(), version);
    schema.as_object_mut().context("schema/schema.json is no object")?.extend(release.schema_fields());
    if let Some(url) = &release.plugin_download_url {
        manifest["pulumi"]["server"] = json!(url);
    }
    if let Some(url) = &release.repository {
        manifest["repository"] = json!({"type": "git", "url": format!("git+{url}.git")});
    }
    manifest["scripts"] = json!({"postinstall": manifest["scripts"]["postinstall"]});
    let fields = manifest.as_object_mut().context("npm/package.json is no object")?;
    fields.remove("devDependencies");
    if is_complete {
        fields.remove("private");
    }

    let mut files = Files::from([
        ("package.json".into(), pretty(&manifest)),
        ("schema.json".into(), pretty(&schema)),
        ("LICENSE".into(), fs::read(root.join("LICENSE"))?),
        ("README.md".into(), fs::read(root.join("npm/README.md"))?),
        ("postinstall.js".into(), fs::read(root.join("npm/postinstall.js"))?),
    ]);
    for (folder, tree) in [
        ("dist", sdk::current_dist()?),
        ("lib", read_tree(&root.join("npm/lib"))?),
        ("cli", read_tree(&root.join("npm/cli"))?),
    ] {
        files.extend(tree.into_iter().map(|(path, content)| (Path::new(folder).join(path), content)));
    }
    Ok(files)
}

fn pretty(value: &Value) -> Vec<u8> {
    format!("{value:#}\n").into()
}

/// Removes only what an earlier run listed, since the folder may be the user's own.
fn write(folder: &Path, outputs: &Files) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let earlier = fs::read_to_string(folder.join(CHECKSUMS)).unwrap_or_default();
    let starts = [PROVIDER, "sl-testing-ac-pulumi-", wheel::NAME];
    let is_ours = |name: &&str| starts.iter().any(|start| name.starts_with(start)) && !name.contains('/');
    for name in earlier.lines().filter_map(|line| line.split("  ").nth(1)).filter(is_ours) {
        let _ = fs::remove_file(folder.join(name));
    }
    for (name, content) in outputs {
        fs::write(folder.join(name), content)?;
        println!("{:>6.1} MB  {}", content.len() as f64 / 1e6, folder.join(name).display());
    }
    Ok(())
}
