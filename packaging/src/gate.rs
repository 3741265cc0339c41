//! What has to hold of a built release before it is published.

use std::fs;
use std::path::Path;

use agentcloud_toolbox::Run;
use agentcloud_toolbox::cargo::{self, PROVIDER};
use anyhow::{Context, Result, ensure};

use crate::archive::{self, sha256};
use crate::binaries::PROGRAMS;
use crate::package::{CHECKSUMS, LOCKFILE};
use crate::platform::{self, LINUX_ARM64, LINUX_X64, Platform, RELEASED};
use crate::release::Release;
use crate::{emulation, inspection};

const LARGEST_BINARY: usize = 10_000_000;
const LARGEST_TARBALL: usize = 30_000_000;

pub fn run(release: &Release) -> Result<()> {
    let (folder, version) = (release.folder()?, release.version.to_string());
    let platforms = release.platforms();
    let read =
        |name: &str| fs::read(folder.join(name)).with_context(|| format!("cannot read {name} in {}", folder.display()));
    for line in String::from_utf8(read(CHECKSUMS)?)?.lines() {
        let (digest, name) = line.split_once("  ").context("SHA256SUMS is malformed")?;
        ensure!(sha256(&read(name)?) == digest, "{name} does not match SHA256SUMS");
    }
    let tarball = read(&release.tarball_name())?;
    let files = archive::unpack(&tarball)?;
    let file = |path: String| files.get(Path::new(&path)).with_context(|| format!("the tarball lacks {path}"));
    let manifest: serde_json::Value = serde_json::from_slice(file("package/package.json".into())?)?;
    ensure!(platforms != RELEASED || manifest["private"].is_null(), "the package is private");
    ensure!(
        tarball.len() <= LARGEST_TARBALL,
        "the tarball has {} bytes, and {LARGEST_TARBALL} are allowed",
        tarball.len()
    );
    let bundled_for = |platform: Platform, name: &str| file(format!("package/bin/{platform}/{name}"));
    for &platform in &platforms {
        let bundled = |name: &str| bundled_for(platform, name);
        for name in PROGRAMS {
            let binary = bundled(name)?;
            let facts = inspection::check_identity(binary, platform, &version)
                .and_then(|()| inspection::check_stripped(binary))
                .and_then(|()| inspection::check_portability(binary, platform));
            let facts = facts.with_context(|| format!("{name} for {platform} is wrong"))?;
            ensure!(
                binary.len() <= LARGEST_BINARY,
                "{name} for {platform} has {} bytes, and {LARGEST_BINARY} are allowed",
                binary.len()
            );
            println!("{:>6.1} MB  {name} for {platform}: {facts}", binary.len() as f64 / 1e6);
        }
        let locked = String::from_utf8_lossy(bundled(LOCKFILE)?).contains(&sha256(bundled(PROVIDER)?));
        ensure!(locked, "the lockfile for {platform} has another digest");
    }

    // The wheel is the same everywhere, and conda-forge may have Pulumi's Python host for no other system.
    let tags = if Platform::host() == LINUX_X64 { "@release-gate" } else { "@release-gate and not @python" };
    let mut scenarios = cargo::command();
    scenarios
        .args(["conformance", "--tags", tags])
        .env("AC_CONFORMANCE_PLATFORMS", platform::names(&platforms))
        .env("AC_CONFORMANCE_TARBALL", folder.join(release.tarball_name()));
    scenarios.env("AC_CONFORMANCE_VERSION", &version).run_visibly()?;
    if emulation::applies_to(&platforms) {
        emulation::run(|name| bundled_for(LINUX_ARM64, name), &version)?;
    }
    println!("{} has passed the gate, for {}.", release.tarball_name(), platform::names(&platforms));
    Ok(())
}
