//! What all scenarios of one run share.

pub(crate) mod key_service;
mod releases;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use self::releases::{NEXT, Releases};
pub use self::tools::{OLDEST_ENGINE, Tools, build_binaries, is_strict};
use crate::cli::NewStacks;
use crate::platform::remote::Remote;
use crate::shell::Shell;

/// The tag of the copy of a scenario that runs on the fake's realistic profile.
pub const REALISTIC_PLATFORM: &str = "realistic-platform";

pub struct Suite {
    /// Holds every scenario's files. The container sees it at the same path.
    pub folder: PathBuf,
    pub binaries: PathBuf,
    pub tools: Tools,
    pub remote: Option<Arc<Remote>>,
    pub(crate) shell: Shell,
    pub(crate) new_stacks: NewStacks,
    /// The environment variables that name the key service.
    pub(crate) key_service: [(String, String); 2],
    pub releases: Releases,
    pub commands: AtomicUsize,
}

impl Suite {
    pub fn binary(&self, name: &str) -> PathBuf {
        self.binaries.join(name)
    }

    pub fn count_command(&self) {
        self.commands.fetch_add(1, Ordering::Relaxed);
    }
}
