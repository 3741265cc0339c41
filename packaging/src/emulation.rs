//! Runs the programs for linux-arm64 under qemu, on the machine that builds them.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use agentcloud_toolbox::{Run, cargo};
use anyhow::{Result, ensure};

use crate::binaries::PROGRAMS;
use crate::platform::{LINUX_ARM64, LINUX_X64, Platform};

/// Where Debian and Ubuntu put them.
const QEMU: &str = "/usr/bin/qemu-aarch64-static";
const LIBRARIES: &str = "/usr/aarch64-linux-gnu";

pub fn applies_to(platforms: &[Platform]) -> bool {
    Platform::host() == LINUX_X64 && platforms.contains(&LINUX_ARM64)
}

pub fn ensure_tools(platforms: &[Platform]) -> Result<()> {
    let libc = Path::new(LIBRARIES).join("lib/libc.so.6");
    ensure!(
        !applies_to(platforms) || Path::new(QEMU).exists() && libc.exists(),
        "the gate runs the programs for {LINUX_ARM64} under qemu: install qemu-user-static and libc6-arm64-cross"
    );
    Ok(())
}

/// Starts each program, and then runs the `@emulated` scenarios on them.
pub fn run<'a>(program: impl Fn(&str) -> Result<&'a Vec<u8>>, version: &str) -> Result<()> {
    ensure_tools(&[LINUX_ARM64])?;
    let folder = tempfile::tempdir()?;
    let write = |name: &str, content: &[u8]| {
        fs::write(folder.path().join(name), content)?;
        fs::set_permissions(folder.path().join(name), Permissions::from_mode(0o755))
    };
    let wrapper = format!("#!/bin/sh\nexec {QEMU} -L {LIBRARIES} \"$0.arm64\" \"$@\"\n");
    for name in PROGRAMS {
        write(&format!("{name}.arm64"), program(name)?)?;
        write(name, wrapper.as_bytes())?;
        let said = Command::new(folder.path().join(name)).arg("--version").run()?;
        ensure!(said.split_whitespace().last() == Some(version), "under qemu, {name} reports {said}");
    }
    println!("Under qemu, with the plugin for {LINUX_ARM64}:");
    let mut scenarios = cargo::command();
    scenarios.args(["conformance", "--tags", "@emulated"]).env("AC_CONFORMANCE_BINARIES", folder.path()).run_visibly()
}
