//! Compares a resource's state with its new inputs, for Diff and Update.

use agentcloud_api::Result;

use super::unfinished::{self, Entry, Record};
use super::{holders, ignored};
use crate::model::{ApiAccess, Field, Managed, Operation, Properties, Spec, Triggers, Value};

/// The old and new values that the engine sends to Diff and Update.
pub struct Sides {
    /// The outputs in state.
    pub state: Properties,
    pub old_inputs: Properties,
    pub inputs: Properties,
    /// The paths of `ignoreChanges`.
    pub ignored: Vec<String>,
}

pub struct Comparison {
    /// The outputs in state, without the record of unfinished work.
    pub state: Properties,
    pub record: Record,
    pub old_inputs: Properties,
    pub inputs: Properties,
    pub ignored: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Add,
    Update,
    Delete,
}

impl Comparison {
    pub fn new(resource: &dyn Managed, operation: &Operation, sides: Sides) -> Result<Self> {
        let Sides { mut state, old_inputs, mut inputs, ignored } = sides;
        ignored::restore(&mut inputs, &old_inputs, &ignored);
        // An imported object is assumed to be up to date with the program's triggers.
        if operation.remember(|memory| memory.was_imported) {
            let triggers = resource.spec().local_inputs().filter_map(|field| inputs.get_key_value(&field.name));
            state.extend(triggers.map(|(name, value)| (name.clone(), value.clone())));
        }
        let record = Record::take(resource, operation, &mut state, &old_inputs)?;
        Ok(Self { state, record, old_inputs, inputs, ignored })
    }

    pub fn ignores(&self, field: &Field) -> bool {
        self.ignored.iter().any(|path| *path == field.name || path == "*")
    }

    pub fn ignores_part_of(&self, field: &Field) -> bool {
        ignored::names_part_of(&field.name, &self.ignored)
    }

    /// Whether the program controls this field: it is neither ignored nor left to the platform.
    pub fn manages(&self, field: &Field) -> bool {
        !self.ignores(field) && (self.inputs.contains_key(&field.name) || !field.stands_when_left_out())
    }

    /// The change that this field needs on the platform, if any.
    pub fn change_of(&self, field: &Field) -> Option<ChangeKind> {
        let (old, new) = (field.bare_value(&self.state), field.bare_value(&self.inputs));
        let is_as_before = || !self.old_inputs.is_empty() && new == field.bare_value(&self.old_inputs);
        let is_applied = match (self.record.get(field), field.api_access) {
            (Some(Entry::Unknown), _) => false,
            _ if old == new => true,
            (Some(entry), _) => entry.has_accepted(field, &self.inputs),
            // The output is the platform's form of this same input. Drift would have changed the old input.
            (None, ApiAccess::Readable) => is_as_before(),
            // An import leaves triggers out of the outputs.
            (None, ApiAccess::Local) => is_as_before() && old.is_none(),
            (None, ApiAccess::WriteOnly) => false,
        };
        let is_settled = is_applied && !new.as_ref().is_some_and(Value::has_unknown);
        match (old, new) {
            _ if is_settled || !self.manages(field) => None,
            (_, None) => Some(ChangeKind::Delete),
            (None, _) => Some(ChangeKind::Add),
            _ => Some(ChangeKind::Update),
        }
    }

    pub fn changed<'a>(&self, spec: &'a Spec) -> impl Iterator<Item = &'a Field> {
        spec.inputs.iter().filter(|field| self.change_of(field).is_some())
    }

    pub fn triggers(&self, spec: &Spec) -> Triggers {
        let of = |field: &Field| match (self.change_of(field), self.record.get(field)) {
            (Some(_), _) => Triggers::Changed,
            (None, Some(_)) if self.manages(field) => Triggers::Pending,
            (None, _) => Triggers::Unchanged,
        };
        spec.local_inputs().map(of).max().unwrap_or_default()
    }

    /// Whether the input has become secret. That needs an update, as nothing else replaces the plain copy in state.
    pub fn became_secret(&self, field: &Field) -> bool {
        self.state
            .get(&field.name)
            .zip(self.inputs.get(&field.name))
            .is_some_and(|(old, new)| !old.hides_as_much_as(new))
    }

    /// A property that shows work left to do, whether or not an input has changed.
    pub async fn unfinished(&self, resource: &dyn Managed, operation: &Operation) -> Result<Option<&'static str>> {
        let spec = resource.spec();
        let recorded = spec
            .inputs
            .iter()
            .chain(spec.id_output())
            .find(|field| self.record.get(field).is_some() && !self.ignores(field));
        let shown = unfinished::unfinished_output(resource, operation, &self.state)?;
        let revoked = holders::revoked(spec, operation, &self.state).await?;
        Ok(shown.or(revoked).or(recorded.map(|field| field.name.as_str())))
    }
}
