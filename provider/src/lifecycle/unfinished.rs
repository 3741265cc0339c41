//! The record of unfinished work: a hidden output that names the inputs which a failed step has sent.
//!
//! After a failed update the engine keeps the old inputs beside our new outputs, so the old inputs no longer say what
//! the platform has. For an input in the record, Diff goes by the record and by the output, which is the value that
//! the platform was last seen to have.

use std::collections::BTreeMap;

use agentcloud_api::{Phase, Result};

use super::answers;
use crate::model::grant::NOT_GRANTED;
use crate::model::{ApiAccess, Field, Managed, ObjectKind, Operation, Properties, Spec, Value, digest_of};

const RECORD: &str = "__unfinished";
const UNKNOWN: &str = "unknown";
/// Partial state travels in a gRPC header. One over the engine's limit breaks the connection, and every call on it.
const LARGEST_PARTIAL_STATE: usize = 11 * 1024 * 1024;

#[derive(Clone)]
pub enum Entry {
    /// The platform may have any value, so the input counts as changed.
    Unknown,
    /// The platform took the value that has this digest, and the work that it started has not been seen to succeed.
    Accepted(Value),
}

/// The record of unfinished work: an entry for each affected input, by name.
#[derive(Clone, Default)]
pub struct Record(BTreeMap<String, Entry>);

/// The name of an output that shows unfinished work, if any. A refresh clears the engine's own record of a failure.
pub fn unfinished_output(
    resource: &dyn Managed,
    operation: &Operation,
    state: &Properties,
) -> Result<Option<&'static str>> {
    let (spec, text) = (resource.spec(), |name: &str| state.get(name).and_then(Value::text));
    let map = operation.session.map()?;
    let by_kind = match spec.object_kind {
        ObjectKind::Plain => None,
        ObjectKind::Provisioned => {
            let is_ready = match map.statuses.phase(text("status").unwrap_or_default()) {
                Phase::Missing => map.collection(spec.collection)?.name_of("status").is_none(),
                phase => matches!(phase, Phase::Settled | Phase::Unknown),
            };
            (!is_ready).then_some("status")
        }
        ObjectKind::Grant => {
            spec.id_output().map(|field| field.name.as_str()).filter(|id| text(id) == Some(NOT_GRANTED))
        }
    };
    Ok(by_kind.or(resource.unfinished(state, map)))
}

impl Record {
    /// Takes the record out of a resource's outputs.
    pub fn take(
        resource: &dyn Managed,
        operation: &Operation,
        state: &mut Properties,
        old_inputs: &Properties,
    ) -> Result<Self> {
        let entry = |(name, value): (&String, &Value)| {
            (name.clone(), if value.text() == Some(UNKNOWN) { Entry::Unknown } else { Entry::Accepted(value.clone()) })
        };
        Ok(match state.remove(RECORD).as_ref().map(Value::revealed) {
            Some(Value::Object(entries)) => Self(entries.iter().map(entry).collect()),
            _ if old_inputs.is_empty() || unfinished_output(resource, operation, state)?.is_none() => Self::default(),
            _ => Self::migrated(resource.spec(), state, old_inputs),
        })
    }

    /// Rebuilds the record for unfinished state that has none. The outputs show what was sent, except for triggers.
    fn migrated(spec: &Spec, state: &Properties, old_inputs: &Properties) -> Self {
        let entry = |field: &Field| match field.api_access {
            ApiAccess::Local if state.contains_key(&field.name) => Some(Entry::Unknown),
            ApiAccess::Readable if !answers::agree(field, old_inputs, state) => {
                Some(Entry::Accepted(fingerprint(field, state)))
            }
            _ => None,
        };
        Self(spec.updatable().filter_map(|field| Some((field.name.clone(), entry(field)?))).collect())
    }

    pub fn get(&self, field: &Field) -> Option<&Entry> {
        self.0.get(&field.name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_unknown(&self) -> bool {
        self.0.values().any(|entry| matches!(entry, Entry::Unknown))
    }

    pub fn mark_unknown<'a>(&mut self, fields: impl IntoIterator<Item = &'a Field>) {
        self.0.extend(fields.into_iter().map(|field| (field.name.clone(), Entry::Unknown)));
    }

    /// Records that the platform took these values. No read can confirm a write-only one, so it is marked unknown.
    pub fn accept<'a>(&mut self, fields: impl IntoIterator<Item = &'a Field>, sent: &Properties) {
        for field in fields {
            let entry = if field.is_write_only() { Entry::Unknown } else { Entry::Accepted(fingerprint(field, sent)) };
            self.0.insert(field.name.clone(), entry);
        }
    }

    pub fn remove(&mut self, field: &Field) -> Option<Entry> {
        self.0.remove(&field.name)
    }

    /// Adds this record to the outputs. While a resource `is_unfinished`, even an empty record is written, since `take`
    /// treats a missing one as state from an older release.
    pub fn written_into(self, spec: &Spec, mut outputs: Properties, is_unfinished: bool) -> Properties {
        if !self.is_empty() || (is_unfinished && spec.updatable().next().is_some()) {
            let value = |entry| if let Entry::Accepted(digest) = entry { digest } else { UNKNOWN.into() };
            let entries = self.0.into_iter().map(|(name, entry)| (name, value(entry))).collect();
            outputs.insert(RECORD.into(), Value::Object(entries));
        }
        outputs
    }

    /// The outputs of a failed step. If they are too large, the largest inputs are left out and marked unknown.
    pub fn partial_state(mut self, spec: &Spec, mut outputs: Properties) -> Properties {
        let mut largest_last: Vec<&Field> = spec.updatable().collect();
        largest_last.sort_by_cached_key(|field| outputs.get(&field.name).map(Value::size));
        while outputs.values().map(Value::size).sum::<usize>() > LARGEST_PARTIAL_STATE
            && let Some(field) = largest_last.pop()
        {
            outputs.remove(&field.name);
            self.mark_unknown([field]);
        }
        self.written_into(spec, outputs, true)
    }
}

impl Entry {
    pub fn has_accepted(&self, field: &Field, inputs: &Properties) -> bool {
        matches!(self, Self::Accepted(digest) if digest.text() == fingerprint(field, inputs).text())
    }
}

/// A digest of the field's value. A secret could be guessed from its digest, so that digest is secret too.
fn fingerprint(field: &Field, properties: &Properties) -> Value {
    Value::Text(digest_of([field], properties)).with_secrets_of(properties.get(&field.name))
}
