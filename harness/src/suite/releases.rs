//! Host-only releases, packed from the checkout for the scenarios that install one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use agentcloud_toolbox::{Run, conda, repository};
use anyhow::{Result, ensure};
use tokio::sync::Mutex;

use super::tools::Tools;

pub const NEXT: &str = "1.3.0-rc.1";
const DOWNLOAD_URL: &str = "https://downloads.agentcloud.test";

#[derive(Clone)]
struct Packer {
    program: PathBuf,
    folder: PathBuf,
    signs: bool,
    has_wheel: bool,
}

pub struct Releases {
    packer: Packer,
    packed: Mutex<BTreeMap<&'static str, PathBuf>>,
}

impl Releases {
    /// As far as the tools allow, each release is signed with a throwaway key, and has a wheel.
    pub fn new(program: PathBuf, folder: PathBuf, tools: &Tools) -> Self {
        let signs = tools.has("cosign");
        let has_wheel = tools.has("python");
        Self { packer: Packer { program, folder, signs, has_wheel }, packed: Mutex::default() }
    }

    /// The folder with the release's files. Each is packed once, and one at a time, as all share Cargo's folder.
    pub async fn get(&self, version: &'static str) -> Result<PathBuf> {
        let mut packed = self.packed.lock().await;
        if !packed.contains_key(version) {
            let packer = self.packer.clone();
            packed.insert(version, tokio::task::spawn_blocking(move || packer.pack(version)).await??);
        }
        Ok(packed[version].clone())
    }
}

fn checkout_status() -> Option<String> {
    Command::new("git").current_dir(repository()).args(["status", "--porcelain"]).run().ok()
}

impl Packer {
    fn pack(&self, version: &str) -> Result<PathBuf> {
        let out = self.folder.join(format!("release-{version}"));
        let mut command = Command::new(&self.program);
        command.args(["package", "--host-only", "--debug", "--version", version]);
        command.args(["--plugin-download-url", DOWNLOAD_URL, "--out"]).arg(&out);
        command.args(["--publisher", "Test Publisher", "--repository", "https://source.agentcloud.test/provider"]);
        command.args(self.has_wheel.then_some("--wheel"));
        // This release also carries the packaged map, since a separate one would cost another build.
        if version == NEXT {
            command.arg("--api-map").arg(repository().join("harness/fixtures/maps/packaged.toml"));
        }
        if self.signs {
            command.arg("--signing-key").arg(self.key()?).env("COSIGN_PASSWORD", "");
        }
        let before = checkout_status();
        command.run()?;
        ensure!(checkout_status() == before, "the checkout changed while packaging ran");
        Ok(out)
    }

    fn key(&self) -> Result<PathBuf> {
        let key = self.folder.join("release.key");
        if !key.exists() {
            let mut cosign = Command::new(conda::cosign()?.join("cosign"));
            cosign.current_dir(&self.folder).env("COSIGN_PASSWORD", "").env("HOME", &self.folder);
            cosign.args(["generate-key-pair", "--output-key-prefix", "release"]).run()?;
        }
        Ok(key)
    }
}
