//! Reads a binary's facts without running it, since those for macOS cannot run where they are built.

use anyhow::{Context, Result, bail, ensure};
use memchr::memmem;
use object::macho::{LC_CODE_SIGNATURE, MachHeader64};
use object::read::macho::{LoadCommandVariant, MachHeader};
use object::{Architecture, BinaryFormat, Endianness, Object, ObjectSymbol, SymbolKind};

use crate::platform::{DARWIN_ARM64, Platform};

const VERSION_MARK: &str = concat!("agentcloud-", "version=");
const NEWEST_GLIBC: u32 = 17;
const OLDEST_MACOS: u32 = 11;

fn after<'a>(binary: &'a [u8], mark: &'a str) -> impl Iterator<Item = &'a [u8]> {
    memmem::find_iter(binary, mark).map(|at| &binary[at + mark.len()..])
}

pub fn check_identity(binary: &[u8], platform: Platform, version: &str) -> Result<()> {
    let file = object::File::parse(binary).context("it is no executable")?;
    let wanted = (
        if platform.os == "darwin" { BinaryFormat::MachO } else { BinaryFormat::Elf },
        if platform.arch == "arm64" { Architecture::Aarch64 } else { Architecture::X86_64 },
    );
    let found = (file.format(), file.architecture());
    ensure!(found == wanted, "it is {found:?}, not for {platform}");
    let mut versions = after(binary, VERSION_MARK).filter_map(|rest| rest.split(|byte| *byte == b';').next());
    ensure!(versions.any(|found| found == version.as_bytes()), "it does not have the version {version}");
    Ok(())
}

/// A Mach-O file keeps the names that it imports and exports, so only local ones count.
pub fn check_stripped(binary: &[u8]) -> Result<()> {
    let file = object::File::parse(binary)?;
    let count = file.symbols().filter(|symbol| symbol.is_local() && symbol.kind() == SymbolKind::Text).count();
    ensure!(count == 0, "it is not stripped: it names {count} functions");
    Ok(())
}

/// That it runs on the oldest system that the package promises. Returns what it found.
pub fn check_portability(binary: &[u8], platform: Platform) -> Result<String> {
    if platform.os == "darwin" {
        return check_macos(binary, platform);
    }
    let minor =
        |rest: &[u8]| str::from_utf8(rest.split(|byte| !byte.is_ascii_digit()).next()?).ok()?.parse::<u32>().ok();
    let needed = after(binary, "GLIBC_2.").filter_map(minor).max().context("it names no glibc version")?;
    ensure!(needed <= NEWEST_GLIBC, "it needs glibc 2.{needed}, and 2.{NEWEST_GLIBC} is promised");
    Ok(format!("glibc 2.{needed}"))
}

fn check_macos(binary: &[u8], platform: Platform) -> Result<String> {
    let header = MachHeader64::<Endianness>::parse(binary, 0)?;
    let endian = header.endian()?;
    let mut commands = header.load_commands(endian, binary, 0)?;
    let mut libraries = Vec::new();
    let mut signed = false;
    let mut oldest = None;
    while let Some(command) = commands.next()? {
        signed |= command.cmd() == LC_CODE_SIGNATURE;
        match command.variant()? {
            LoadCommandVariant::Dylib(library) => {
                libraries.push(String::from_utf8_lossy(command.string(endian, library.dylib.name)?))
            }
            LoadCommandVariant::BuildVersion(build, ..) => oldest = Some(build.minos.get(endian).major()),
            _ => {}
        }
    }
    ensure!(signed || platform != DARWIN_ARM64, "it has no code signature, which Apple silicon demands");
    ensure!(
        oldest.is_some_and(|major| u32::from(major) <= OLDEST_MACOS),
        "it needs macOS {oldest:?}, and {OLDEST_MACOS} is promised"
    );
    if let Some(foreign) = libraries.iter().find(|library| !library.starts_with("/usr/lib/")) {
        bail!("it links {foreign}, which is no system library");
    }
    Ok(format!("macOS {OLDEST_MACOS}, {}, links {}", if signed { "signed" } else { "unsigned" }, libraries.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::LINUX_X64;

    fn this_binary_and(more: &str) -> Vec<u8> {
        [std::fs::read(std::env::current_exe().unwrap()).unwrap(), more.into()].concat()
    }

    #[test]
    fn the_wrong_architecture_or_version_is_refused() {
        let binary = this_binary_and(&format!("{VERSION_MARK}{}.2.30;", 1));
        let problem = |platform, version| check_identity(&binary, platform, version).unwrap_err().to_string();
        check_identity(&binary, Platform::host(), "1.2.30").unwrap();
        assert_eq!(problem(Platform::host(), "1.2.3"), "it does not have the version 1.2.3");
        assert!(
            problem(if Platform::host() == LINUX_X64 { DARWIN_ARM64 } else { LINUX_X64 }, "1.2.30").contains("not for")
        );
        assert!(check_identity(b"#!/bin/sh", Platform::host(), "1.2.30").is_err());
    }

    #[test]
    fn a_newer_glibc_is_refused() {
        assert_eq!(check_portability(b"GLIBC_2.2.5\0GLIBC_2.17\0", LINUX_X64).unwrap(), "glibc 2.17");
        assert!(check_portability(b"GLIBC_2.17\0GLIBC_2.28\0", LINUX_X64).is_err());
    }
}
