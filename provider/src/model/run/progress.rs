//! What the engine has done so far in this run, whichever provider process it did it with.

use agentcloud_api::Result;
use serde::{Deserialize, Serialize};

use super::context::Operation;
use super::notes::Note;
use crate::model::digest;

/// How much of a program the provider has been shown.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Progress {
    /// No program is running, as in a refresh or a destroy.
    #[default]
    NoProgram,
    /// The program uses the provider, but the engine has checked none of its resources.
    ProviderOnly,
    Resources,
}

impl Progress {
    pub async fn of(operation: &Operation) -> Result<Self> {
        Ok(Self::open(operation).await?.content)
    }

    /// Only a delete needs this. If notes cannot be kept, that delete fails and says so.
    pub async fn reach(self, operation: &Operation) {
        if let Ok(mut note) = Self::open(operation).await
            && note.content < self
        {
            note.content = self;
            let _ = note.save();
        }
    }

    async fn open(operation: &Operation) -> Result<Note<Self>> {
        operation.run.notes.open("progress", &operation.call).await
    }
}

/// Opens the note that says whether this resource's create or update has failed in this run.
pub async fn write_failure(operation: &Operation) -> Result<Note<bool>> {
    operation.run.notes.open(&digest(&operation.urn), &operation.call).await
}
