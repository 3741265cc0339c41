//! Puts files and folders back as they were, unless the work that changed them succeeds.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// It acts when it is dropped, which covers an interrupt as well as an error.
#[derive(Default)]
pub struct Undo {
    /// Each watched file, with its earlier content if it existed.
    files: Vec<(PathBuf, Option<Vec<u8>>)>,
    /// The folders that were created, innermost first.
    folders: Vec<PathBuf>,
}

impl Undo {
    pub fn create_folder(&mut self, folder: &Path) -> Result<()> {
        let missing = folder.ancestors().take_while(|folder| !folder.exists());
        self.folders.splice(..0, missing.map(Path::to_owned));
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))
    }

    /// Call this before the file is written.
    pub fn watch(&mut self, file: &Path) -> Result<()> {
        let content = match fs::read(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            content => Some(content.with_context(|| format!("cannot read {}", file.display()))?),
        };
        self.files.push((file.to_owned(), content));
        Ok(())
    }

    pub fn write(&mut self, file: &Path, content: &str) -> Result<()> {
        self.watch(file)?;
        fs::write(file, content).with_context(|| format!("cannot write {}", file.display()))
    }

    pub fn copy_folder(&mut self, from: &Path, to: &Path) -> Result<()> {
        self.create_folder(to)?;
        for entry in fs::read_dir(from)? {
            let entry = entry?;
            let copy = to.join(entry.file_name());
            match entry.file_type()?.is_dir() {
                true => self.copy_folder(&entry.path(), &copy)?,
                false => self.write(&copy, &fs::read_to_string(entry.path())?)?,
            }
        }
        Ok(())
    }

    pub fn keep_changes(mut self) {
        self.files.clear();
        self.folders.clear();
    }
}

impl Drop for Undo {
    /// Errors are ignored, so that they do not hide the one that caused the rollback.
    fn drop(&mut self) {
        for (file, before) in &self.files {
            _ = match before {
                Some(content) if fs::read(file).is_ok_and(|now| now == *content) => Ok(()),
                Some(content) => fs::write(file, content),
                None => fs::remove_file(file),
            };
        }
        self.folders.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
