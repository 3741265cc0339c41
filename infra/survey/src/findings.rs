//! The results of a survey, grouped by collection or action.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};
use serde_json::Value;

use agentcloud_api::Secrets;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Fits,
    Differs,
    /// Not checked: there was no object to check it on, or only a write would show it.
    Unseen,
    /// Informational. Nothing needs fixing.
    Note,
}

/// One line of a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Such as `collections.services`.
    pub table: String,
    /// Such as `fields.memory_mb`.
    pub key: String,
    pub value: Value,
}

impl Entry {
    pub(crate) fn new(table: &str, key: &str, value: impl Into<Value>) -> Self {
        Self { table: table.into(), key: key.into(), value: value.into() }
    }

    /// The entry as a line of TOML, which writes text, numbers and lists as JSON does, except that DEL must be escaped.
    pub(crate) fn line(&self) -> String {
        format!("{} = {}", self.key, self.value.to_string().replace('\x7f', "\\u007f"))
    }
}

impl Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "[{}] {}", self.table, self.line())
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub standing: Standing,
    pub text: String,
    /// The map entry that would likely fix the difference.
    pub entry: Option<Entry>,
    /// The entry needs correcting, but its right value is unknown.
    pub entry_is_unknown: bool,
}

impl Finding {
    pub(crate) fn new(standing: Standing, text: impl Into<String>, entry: Option<Entry>) -> Self {
        Self { standing, text: text.into(), entry, entry_is_unknown: false }
    }

    /// Sanitises the finding: names come from the API, which could put a credential or terminal control codes into one.
    pub(crate) fn make_safe(&mut self, secrets: &Secrets) {
        let safe = |text: &str| secrets.quote(text).replace(|it: char| !it.is_ascii() && !it.is_alphanumeric(), " ");
        self.text = safe(&self.text);
        if let Some(Entry { value: Value::String(name), .. }) = &mut self.entry {
            *name = safe(name);
        }
    }
}

/// The findings for one collection or action, or for a setting that all of them share.
#[derive(Debug, Serialize)]
pub struct Subject {
    pub name: String,
    pub findings: Vec<Finding>,
    /// The map table that this subject's entries go in.
    #[serde(skip)]
    pub(crate) table: String,
}

impl Subject {
    pub(crate) fn new(name: &str, table: impl Into<String>) -> Self {
        Self { name: name.into(), findings: Vec::new(), table: table.into() }
    }

    pub(crate) fn add(&mut self, standing: Standing, text: impl Into<String>) {
        self.findings.push(Finding::new(standing, text, None));
    }

    pub(crate) fn differs(&self) -> bool {
        self.findings.iter().any(|finding| finding.standing == Standing::Differs)
    }

    pub(crate) fn add_with(&mut self, standing: Standing, text: impl Into<String>, key: &str, value: impl Into<Value>) {
        self.findings.push(Finding::new(standing, text, Some(Entry::new(&self.table, key, value))));
    }

    /// Adds a difference whose right value is unknown. The user must fix the entry `key`, which now says `assumed`.
    pub(crate) fn add_unknown(&mut self, text: impl Into<String>, key: &str, assumed: &str) {
        let entry = Some(Entry::new(&self.table, key, assumed));
        self.findings.push(Finding { entry_is_unknown: true, ..Finding::new(Standing::Differs, text, entry) });
    }

    /// Records whether the map's `assumed` value equals the one `found`, and corrects it for the checks that follow.
    pub(crate) fn settle(&mut self, what: &str, key: &str, assumed: &mut String, found: &str) {
        if assumed == found {
            self.add_with(Standing::Fits, what, key, found);
        } else {
            self.add_with(Standing::Differs, format!("{what}: {found:?}, not {assumed:?}"), key, found);
            *assumed = found.to_owned();
        }
    }
}
