//! The systems that a release has programs for.

use std::str::FromStr;

/// Named as Node names them.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Platform {
    pub os: &'static str,
    pub arch: &'static str,
}

pub const DARWIN_ARM64: Platform = Platform { os: "darwin", arch: "arm64" };
pub const DARWIN_X64: Platform = Platform { os: "darwin", arch: "x64" };
pub const LINUX_ARM64: Platform = Platform { os: "linux", arch: "arm64" };
pub const LINUX_X64: Platform = Platform { os: "linux", arch: "x64" };
pub const RELEASED: [Platform; 4] = [DARWIN_ARM64, DARWIN_X64, LINUX_ARM64, LINUX_X64];

impl Platform {
    pub fn host() -> Self {
        Self {
            os: if cfg!(target_os = "macos") { "darwin" } else { "linux" },
            arch: if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" },
        }
    }

    pub fn pulumi_name(self) -> String {
        format!("{}-{}", self.os, self.arch.replace("x64", "amd64"))
    }

    /// As cargo-zigbuild takes it, with the oldest glibc.
    pub fn target(self) -> String {
        let arch = if self.arch == "arm64" { "aarch64" } else { "x86_64" };
        format!("{arch}-{}", if self.os == "darwin" { "apple-darwin" } else { "unknown-linux-gnu.2.17" })
    }
}

pub fn names(platforms: &[Platform]) -> String {
    platforms.iter().map(Platform::to_string).collect::<Vec<_>>().join(",")
}

impl std::fmt::Display for Platform {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}-{}", self.os, self.arch)
    }
}

impl FromStr for Platform {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = RELEASED.into_iter().find(|platform| platform.to_string() == name);
        named.ok_or_else(|| format!("the platforms are {}", names(&RELEASED)))
    }
}
