//! Puts a release together.

use std::fs;
use std::path::Path;

use agentcloud_toolbox::cargo::{INFRA, PROVIDER};
use agentcloud_toolbox::{read_tree, repository};
use anyhow::{Context, Result};
use flate2::Compression;
use serde_json::{Value, json};

use crate::archive::{self, Files, sha256};
use crate::binaries::{self, Built, Mode};
use crate::{Release, inspection, sdk};

pub const LOCKFILE: &str = "agentcloud.providers.lock";
pub const CHECKSUMS: &str = "SHA256SUMS";

pub fn build(release: &Release, mode: Mode) -> Result<()> {
    let (version, signer) = (release.version.to_string(), release.signer.trust_anchor()?);
    let compression = if mode == (Mode::Host { debug: true }) { Compression::none() } else { Compression::best() };
    let mut package = sources(release, mode)?;
    let mut outputs = Files::new();
    for Built { platform, plugin, infra } in binaries::build(mode, &version, signer.as_deref())? {
        for (name, binary) in [(PROVIDER, &plugin), (INFRA, &infra)] {
            inspection::check_identity(binary, platform, &version)
                .with_context(|| format!("{name} for {platform} is wrong"))?;
        }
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
        files.insert(INFRA.into(), infra);
        package.extend(
            files.into_iter().map(|(name, content)| (Path::new("bin").join(platform.to_string()).join(name), content)),
        );
    }
    outputs.insert(release.tarball_name().into(), archive::pack(&package, "package", compression)?);
    let checksums: String =
        outputs.iter().map(|(name, content)| format!("{}  {}\n", sha256(content), name.display())).collect();
    outputs.insert(CHECKSUMS.into(), checksums.into());
    write(&release.folder()?, &outputs)
}

/// All of the package but the binaries.
fn sources(release: &Release, mode: Mode) -> Result<Files> {
    let root = repository();
    let read_json = |path: &str| Ok::<Value, anyhow::Error>(serde_json::from_slice(&fs::read(root.join(path))?)?);
    let (mut manifest, mut schema) = (read_json("npm/package.json")?, read_json("schema/schema.json")?);
    let version = json!(release.version.to_string());
    (manifest["version"], manifest["pulumi"]["version"], schema["version"]) =
        (version.clone(), version.clone(), version);
    if let Some(url) = &release.plugin_download_url {
        (manifest["pulumi"]["server"], schema["pluginDownloadURL"]) = (json!(url), json!(url));
    }
    if let Some(url) = &release.repository {
        manifest["repository"] = json!({"type": "git", "url": url});
    }
    manifest["scripts"] = json!({"postinstall": manifest["scripts"]["postinstall"]});
    let fields = manifest.as_object_mut().context("npm/package.json is no object")?;
    fields.remove("devDependencies");
    if mode == Mode::Cross {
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
    let is_ours =
        |name: &&str| (name.starts_with(PROVIDER) || name.starts_with("sl-testing-ac-pulumi-")) && !name.contains('/');
    for name in earlier.lines().filter_map(|line| line.split("  ").nth(1)).filter(is_ours) {
        let _ = fs::remove_file(folder.join(name));
    }
    for (name, content) in outputs {
        fs::write(folder.join(name), content)?;
        println!("{:>6.1} MB  {}", content.len() as f64 / 1e6, folder.join(name).display());
    }
    Ok(())
}
