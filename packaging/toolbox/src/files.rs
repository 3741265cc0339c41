//! Whole folders.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The checkout's root. Cargo names it at run time, since clones may share one target folder.
pub fn repository() -> PathBuf {
    let member =
        std::env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    member.ancestors().find(|folder| folder.join("Cargo.lock").exists()).unwrap_or(&member).to_owned()
}

/// Every file below the folder, by its relative path.
pub fn read_tree(folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        let name = PathBuf::from(entry.file_name());
        if entry.file_type()?.is_dir() {
            files.extend(read_tree(&entry.path())?.into_iter().map(|(path, content)| (name.join(path), content)));
        } else {
            files.insert(name, fs::read(entry.path())?);
        }
    }
    Ok(files)
}

pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for (path, content) in read_tree(from)? {
        let target = to.join(path);
        fs::create_dir_all(target.parent().unwrap_or(to))?;
        fs::write(target, content)?;
    }
    Ok(())
}
