//! Keeps the objects in a file, so that they outlast the process.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::agenda::Step;
use crate::kinds::Kind;
use crate::platform::SharedPlatform;
use crate::store::{Entry, Object, Store};

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    /// Each project's objects, oldest first.
    projects: BTreeMap<String, Vec<SavedObject>>,
}

#[derive(Deserialize, Serialize)]
struct SavedObject {
    collection: String,
    object: Object,
    /// The rest of its build, deployment or deletion.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    work: Vec<Step>,
}

pub struct StateFile {
    path: PathBuf,
    /// Two fakes would each write over the other's objects. The system ends this lock with the process.
    _lock: File,
}

impl StateFile {
    /// The file need not exist yet.
    pub fn open(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let lock = File::create(path.with_added_extension("lock"))
            .with_context(|| format!("cannot write beside {}", path.display()))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another fake is using {}", path.display());
        }
        Ok(Self { path, _lock: lock })
    }

    /// Pulumi's state has to last as long as the objects that it describes.
    pub fn backend_folder(&self) -> PathBuf {
        self.path.with_added_extension("backend")
    }

    /// Work that was under way ends at once, as it would have while the fake was stopped.
    pub(crate) fn load(&self, platform: &SharedPlatform) -> Result<()> {
        let name = self.path.display();
        let saved: Saved = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Saved::default(),
            Ok(bytes) if bytes.is_empty() => Saved::default(),
            bytes => serde_json::from_slice(&bytes.with_context(|| format!("cannot read {name}"))?)
                .with_context(|| format!("{name} is not a state file of the fake, so it was left as it is"))?,
        };
        let mut platform = platform.lock();
        for (project, objects) in saved.projects {
            let store = platform.projects.0.entry(project).or_insert_with(Store::with_permissions);
            for SavedObject { collection, object, work } in objects {
                let kind = Kind::find(&collection).with_context(|| format!("{name} has the unknown {collection}"))?;
                let position = store.insert(kind, object, 0);
                work.into_iter().for_each(|step| store.agenda.add(0, position, step));
            }
        }
        Ok(())
    }

    /// Replaces the file in one step, so that a kill never leaves half of it.
    pub(crate) fn save(&self, platform: &SharedPlatform) -> Result<()> {
        let platform = platform.lock();
        let projects = platform.projects.0.iter().map(|(id, store)| (id.clone(), objects_of(store))).collect();
        let write = || {
            let mut file = NamedTempFile::new_in(self.path.with_file_name(""))?;
            file.write_all(&serde_json::to_vec(&Saved { projects })?)?;
            anyhow::Ok(file.persist(&self.path)?)
        };
        write().map(drop).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn objects_of(store: &Store) -> Vec<SavedObject> {
    let collections = store.collections().filter(|name| *name != "permissions");
    let mut entries: Vec<&Entry> = collections.flat_map(|name| store.select(name, &[])).collect();
    entries.sort_by_key(|entry| entry.position);
    let saved = |entry: &Entry| SavedObject {
        collection: entry.kind.collection.into(),
        object: entry.object.clone(),
        work: store.agenda.work_on(entry.position).cloned().collect(),
    };
    entries.into_iter().map(saved).collect()
}
