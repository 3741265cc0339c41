//! What has to hold of a built release before it is published.

use std::fs;
use std::path::Path;

use agentcloud_toolbox::Run;
use agentcloud_toolbox::cargo::{self, PROVIDER};
use anyhow::{Context, Result, ensure};
use flate2::Compression;

use crate::archive::{self, Files, sha256};
use crate::binaries::PROGRAMS;
use crate::package::{CHECKSUMS, LOCKFILE};
use crate::platform::{self, LINUX_ARM64, LINUX_X64, Platform, RELEASED};
use crate::release::Release;
use crate::{emulation, inspection};

const LARGEST_BINARY: usize = 10_000_000;
/// What one platform may add to the tarball. A limit on the whole would pass whenever few platforms are built.
const LARGEST_SHARE: usize = 8_500_000;

pub fn run(release: &Release) -> Result<()> {
    let folder = release.folder()?;
    let version = release.version.to_string();
    let platforms = release.platforms();
    let read =
        |name: &str| fs::read(folder.join(name)).with_context(|| format!("cannot read {name} in {}", folder.display()));
    for line in String::from_utf8(read(CHECKSUMS)?)?.lines() {
        let (digest, name) = line.split_once("  ").context("SHA256SUMS is malformed")?;
        ensure!(sha256(&read(name)?) == digest, "{name} does not match SHA256SUMS");
    }
    let files = archive::unpack(&read(&release.tarball_name())?)?;
    let file = |path: String| files.get(Path::new(&path)).with_context(|| format!("the tarball lacks {path}"));
    let manifest: serde_json::Value = serde_json::from_slice(file("package/package.json".into())?)?;
    ensure!(platforms != RELEASED || manifest["private"].is_null(), "the package is private");
    let bundled_for = |platform: Platform, name: &str| file(format!("package/bin/{platform}/{name}"));
    for &platform in &platforms {
        let bundled = |name: &str| bundled_for(platform, name);
        println!("{:>6.1} MB  of the tarball is for {platform}", checked_share(&files, platform)? as f64 / 1e6);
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

/// The compressed size of the platform's files, if that is within the limit.
fn checked_share(package: &Files, platform: Platform) -> Result<usize> {
    let mut own = package.clone();
    own.retain(|path, _| path.starts_with(format!("package/bin/{platform}")));
    let share = archive::pack(&own, "", Compression::best())?.len();
    ensure!(share <= LARGEST_SHARE, "{platform} takes {share} bytes of the tarball, and {LARGEST_SHARE} are allowed");
    Ok(share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platform_is_held_to_the_limit_by_its_own_compressed_size() {
        let incompressible = std::iter::repeat_with(|| fastrand::u8(..)).take(LARGEST_SHARE).collect();
        let package = Files::from([
            ("package/bin/linux-x64/program".into(), incompressible),
            ("package/bin/linux-arm64/program".into(), vec![0; LARGEST_SHARE + 1]),
        ]);
        assert!(checked_share(&package, LINUX_ARM64).unwrap() < 100_000);
        let error = checked_share(&package, LINUX_X64).unwrap_err().to_string();
        assert!(error.starts_with("linux-x64 takes 85") && error.ends_with("and 8500000 are allowed"), "{error}");
    }
}
