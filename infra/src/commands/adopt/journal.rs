//! A file that records what `adopt` is importing until the code is written, so that a later run can finish the job.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::program::write_whole;
use crate::running::project_files;

#[derive(Default, Deserialize, Serialize)]
pub struct Journal {
    /// The file that the code goes to, in a language that has modules.
    pub module: String,
    /// Each object's ID, by its name in the program.
    pub objects: BTreeMap<String, String>,
}

impl Journal {
    pub fn load(file: &Path) -> Result<Self> {
        if file.exists() { project_files::read(file) } else { Ok(Self::default()) }
    }

    /// An empty journal has no file.
    pub fn save(&self, file: &Path) -> Result<()> {
        match self.objects.is_empty() {
            true if file.exists() => Ok(fs::remove_file(file)?),
            true => Ok(()),
            false => write_whole(file, &serde_json::to_string_pretty(self)?),
        }
    }
}
