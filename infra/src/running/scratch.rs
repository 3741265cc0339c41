//! A private folder and a process group, which both end with this command even if it is killed.

use std::fs::{DirBuilder, Permissions};
use std::io::PipeWriter;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};
use tempfile::TempDir;
use tokio::process::Command;

/// Waits for the end of its stdin, which comes once every holder of the lease has exited, and then cleans up.
const CLEAN_UP: &str = r#"command -p cat; command -p rm -rf -- "$1"; kill -s TERM 0"#;
const PRIVATE: u32 = 0o700;

pub struct Scratch {
    folder: TempDir,
    /// A process that joins this group is ended with the folder.
    pub process_group: i32,
    lease: PipeWriter,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("agentcloud-infra-")
            .permissions(Permissions::from_mode(PRIVATE))
            .tempdir()
            .context("cannot make a temporary folder")?;
        let (end_of_lease, lease) = std::io::pipe()?;
        let mut cleaner = Command::new("/bin/sh");
        cleaner.args(["-c", CLEAN_UP, "agentcloud-infra-clean-up"]).arg(folder.path()).env_clear().process_group(0);
        let cleaner = cleaner.stdin(end_of_lease).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let process_group = cleaner.ok().and_then(|cleaner| cleaner.id()).context("cannot start /bin/sh")?;
        Ok(Self { folder, process_group: process_group.cast_signed(), lease })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn subfolder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.path().join(name);
        DirBuilder::new().mode(PRIVATE).create(&folder)?;
        Ok(folder)
    }

    /// A stdout for a child, whose output is discarded. While the child has it open, the clean-up waits, even if we are
    /// killed.
    pub fn lease(&self) -> Result<Stdio> {
        Ok(self.lease.try_clone()?.into())
    }
}
