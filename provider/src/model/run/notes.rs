//! Notes: small locked JSON files, through which all provider processes of one Pulumi run share state.
//!
//! Memory would not do: a delete goes to the provider that made the resource, which after a move or an upgrade is
//! another process. The files are in a private folder that is valid only while one of the run's processes lives.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use agentcloud_api::{Call, Error, Kind, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::model::digest;

/// Each process of a run holds a shared lock on this file.
const ALIVE: &str = "alive";
const LOCK_POLL: Duration = Duration::from_millis(5);
/// Limits how many notes are open at once. macOS gives a process 256 file handles, and connections need most of them.
static HANDLES: Semaphore = Semaphore::const_new(64);

#[derive(Default)]
pub struct RunNotes {
    run: String,
    joined: OnceLock<Result<(PathBuf, File)>>,
}

/// An open note. It holds the file's exclusive lock until it is dropped.
pub struct Note<T> {
    pub content: T,
    file: File,
    _handle: SemaphorePermit<'static>,
}

fn failed(error: io::Error) -> Error {
    let folder = std::env::temp_dir();
    Error::new(Kind::FailedPrecondition, format!("cannot keep this run's notes in {}: {error}", folder.display()))
        .hint("set TMPDIR to a folder that can be written")
}

fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

impl RunNotes {
    /// With no engine, the process is a run of its own.
    pub fn new(engine: Option<&str>) -> Self {
        Self { run: digest(engine.unwrap_or(&std::process::id().to_string())), joined: OnceLock::new() }
    }

    pub async fn open<T: Default + DeserializeOwned>(&self, name: &str, call: &Call) -> Result<Note<T>> {
        let (folder, _) = self.joined.get_or_init(|| join(&self.run).map_err(failed)).as_ref().map_err(Clone::clone)?;
        let handle = HANDLES.acquire().await.map_err(|error| failed(io::Error::other(error)))?;
        let file = open(&folder.join(name)).map_err(failed)?;
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) => call.unless_stopped(tokio::time::sleep(LOCK_POLL)).await?,
                Err(TryLockError::Error(error)) => return Err(failed(error)),
            }
        }
        let text = io::read_to_string(&file).map_err(failed)?;
        let content = if text.is_empty() { Ok(T::default()) } else { serde_json::from_str(&text) };
        Ok(Note { content: content.map_err(|error| failed(error.into()))?, file, _handle: handle })
    }
}

impl<T: Serialize> Note<T> {
    pub fn save(&mut self) -> Result<()> {
        let Self { content, file, .. } = self;
        let mut write = || {
            file.set_len(0)?;
            file.rewind()?;
            file.write_all(&serde_json::to_vec(content)?)
        };
        write().map_err(failed)
    }
}

/// Returns the run's folder, and the lock that keeps it.
fn join(run: &str) -> io::Result<(PathBuf, File)> {
    let user = rustix::process::geteuid().as_raw();
    let root = std::env::temp_dir().join(format!("agentcloud-pulumi-{user}"));
    fs::DirBuilder::new().recursive(true).mode(0o700).create(&root)?;
    let found = root.symlink_metadata()?;
    if !found.is_dir() || found.uid() != user {
        return Err(io::Error::other(format!("{} is someone else's", root.display())));
    }
    let one_at_a_time = open(&root.join("joining"))?;
    one_at_a_time.lock()?;
    // The engine kills its providers, so a run's folder is cleared away by a later one.
    for folder in fs::read_dir(&root)?.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()) {
        if open(&folder.join(ALIVE))?.try_lock().is_ok() {
            fs::remove_dir_all(folder)?;
        }
    }
    let folder = root.join(run);
    fs::create_dir_all(&folder)?;
    let alive = open(&folder.join(ALIVE))?;
    alive.lock_shared()?;
    Ok((folder, alive))
}
