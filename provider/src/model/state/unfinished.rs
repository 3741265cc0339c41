//! The record of unfinished work, which names the properties that a failed step has left in doubt.
//!
//! Say that `size` goes from small to large, the platform takes that, and the machine then fails to start. The engine
//! keeps the old input, small, beside our new output, large. If the program goes back to small, its inputs look
//! unchanged, and only this record shows that `size` has to be sent.

use std::collections::BTreeMap;

use crate::model::{Field, Properties, Value, digest_of};

const UNKNOWN: &str = "unknown";
const NOT_TAKEN: &str = "not taken";

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// The platform may have any value.
    Unknown,
    /// The platform accepted a write of the value, but did not store it.
    NotTaken,
    /// The platform took the value that has this fingerprint.
    Accepted(Value),
}

impl Entry {
    pub fn has_accepted(&self, field: &Field, inputs: &Properties) -> bool {
        matches!(self, Self::Accepted(digest) if digest.text() == fingerprint(field, inputs).text())
    }
}

/// A digest of the field's value. A secret could be guessed from its digest, so that digest is secret too.
pub fn fingerprint(field: &Field, properties: &Properties) -> Value {
    Value::Text(digest_of([field], properties)).with_secrets_of(properties.get(&field.name))
}

/// The entries, by the name of their property.
#[derive(Clone, Default)]
pub struct Unfinished(BTreeMap<String, Entry>);

impl Unfinished {
    pub fn get(&self, field: &Field) -> Option<&Entry> {
        self.0.get(&field.name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the platform may have a value that state does not know of.
    pub fn has_doubt(&self) -> bool {
        self.0.values().any(|entry| !matches!(entry, Entry::Accepted(_)))
    }

    pub fn mark<'a>(&mut self, fields: impl IntoIterator<Item = &'a Field>, entry: Entry) {
        self.0.extend(fields.into_iter().map(|field| (field.name.clone(), entry.clone())));
    }

    /// Records that the platform took these values. No read can confirm a write-only one, so that stays unknown.
    pub fn accept<'a>(&mut self, fields: impl IntoIterator<Item = &'a Field>, values: &Properties) {
        for field in fields {
            let entry =
                if field.is_write_only() { Entry::Unknown } else { Entry::Accepted(fingerprint(field, values)) };
            self.mark([field], entry);
        }
    }

    pub fn remove(&mut self, field: &Field) -> Option<Entry> {
        self.0.remove(&field.name)
    }
}

impl From<Properties> for Unfinished {
    fn from(stored: Properties) -> Self {
        let entry = |value: Value| match value.text() {
            Some(UNKNOWN) => Entry::Unknown,
            Some(NOT_TAKEN) => Entry::NotTaken,
            _ => Entry::Accepted(value),
        };
        Self(stored.into_iter().map(|(name, value)| (name, entry(value))).collect())
    }
}

impl From<Unfinished> for Value {
    fn from(record: Unfinished) -> Self {
        let stored = |entry| match entry {
            Entry::Unknown => UNKNOWN.into(),
            Entry::NotTaken => NOT_TAKEN.into(),
            Entry::Accepted(digest) => digest,
        };
        Value::Object(record.0.into_iter().map(|(name, entry)| (name, stored(entry))).collect())
    }
}
