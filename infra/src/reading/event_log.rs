//! The file that Pulumi writes its events to, and the types of those events.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek};

use serde::{Deserialize, Serialize};

use super::diagnostic::Diagnostic;
use super::state::{Resource, or_default};

/// Every kind of step that the engine has.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Op {
    Same,
    Create,
    Update,
    Delete,
    Import,
    /// Only marks a replacement. The next five kinds of step do the work.
    Replace,
    CreateReplacement,
    ImportReplacement,
    /// The program now reads another object, in place of one that the stack held.
    ReadReplacement,
    DeleteReplaced,
    /// Forgets a replaced resource that was only read.
    DiscardReplaced,
    Read,
    /// Forgets a resource that was only read.
    Discard,
    Refresh,
    /// Forgets a resource that an earlier update deleted.
    RemovePendingReplace,
    Diff,
    ExtendParameterize,
    /// One that a later engine has added.
    #[serde(untagged)]
    Unknown(String),
}

impl Op {
    /// As the engine spells it.
    pub fn name(&self) -> String {
        serde_json::json!(self).as_str().expect("every kind of step is a word").to_owned()
    }
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PropertyDiff {
    pub diff_kind: String,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EngineStep {
    pub op: Op,
    pub urn: String,
    pub r#type: String,
    pub old: Option<Resource>,
    pub new: Option<Resource>,
    /// Keyed by property path. Some providers fill in only the next two fields.
    #[serde(default, deserialize_with = "or_default")]
    pub detailed_diff: BTreeMap<String, PropertyDiff>,
    #[serde(default)]
    pub diffs: Vec<String>,
    #[serde(default, rename = "keys")]
    pub replaced_by: Vec<String>,
    /// Whether the engine's summary counts it.
    #[serde(default)]
    pub logical: bool,
    /// The provider will reuse an existing object, so this resource's create makes nothing new.
    #[serde(skip)]
    pub reuses_object: bool,
}

impl EngineStep {
    pub fn resource(&self) -> Option<&Resource> {
        self.new.as_ref().or(self.old.as_ref())
    }

    pub fn creates(&self) -> bool {
        matches!(self.op, Op::Create | Op::CreateReplacement)
    }

    pub fn deletes(&self) -> bool {
        matches!(self.op, Op::Delete | Op::DeleteReplaced)
    }

    pub fn looks_up(&self) -> bool {
        matches!(self.op, Op::Import | Op::ImportReplacement | Op::Read | Op::ReadReplacement)
    }

    /// The resource whose object this step deletes from the platform.
    pub fn deleted_object(&self) -> Option<&Resource> {
        self.old.as_ref().filter(|old| self.deletes() && old.takes_its_object_along())
    }
}

#[derive(Deserialize)]
pub struct StepEvent {
    pub metadata: EngineStep,
    #[serde(default)]
    pub planning: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    #[serde(default, deserialize_with = "or_default")]
    pub resource_changes: BTreeMap<String, u64>,
}

#[derive(Deserialize)]
pub struct Notice {
    pub message: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Violation {
    pub resource_urn: String,
    pub message: String,
    pub policy_name: String,
    pub enforcement_level: String,
}

/// One line of the event log. At most one field is set.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub diagnostic_event: Option<Diagnostic>,
    pub stdout_event: Option<Notice>,
    pub resource_pre_event: Option<StepEvent>,
    pub res_outputs_event: Option<StepEvent>,
    pub res_op_failed_event: Option<StepEvent>,
    pub summary_event: Option<Summary>,
    pub policy_event: Option<Violation>,
}

/// Each line's event, or `None` for a line that cannot be read.
pub fn parse(log: &[u8]) -> impl Iterator<Item = Option<Event>> {
    log.split(|byte| *byte == b'\n').filter(|line| !line.is_empty()).map(|line| serde_json::from_slice(line).ok())
}

/// Follows the log while Pulumi writes it.
pub struct Tail {
    file: File,
    unfinished_line: Vec<u8>,
}

impl Tail {
    pub fn follow(file: File) -> Self {
        Self { file, unfinished_line: Vec::new() }
    }

    /// The events since the last call. They only show progress, so one that cannot be read is skipped.
    pub fn news(&mut self) -> io::Result<Vec<Event>> {
        // An update truncates the file after its own preview.
        if self.file.metadata()?.len() < self.file.stream_position()? {
            self.file.rewind()?;
            self.unfinished_line.clear();
        }
        self.file.read_to_end(&mut self.unfinished_line)?;
        let whole = self.unfinished_line.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        let lines: Vec<u8> = self.unfinished_line.drain(..whole).collect();
        Ok(parse(&lines).flatten().collect())
    }
}
