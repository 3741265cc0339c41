//! A planned update, and the state that each of its outcomes leaves.

use agentcloud_api::{Error, Kind, Result};

use super::comparison::Comparison;
use super::plan::{self, Action, Plan};
use crate::model::{Entry, Field, Intent, PrivateState, Properties, State, fingerprint};

pub struct PlannedUpdate<'a> {
    comparison: &'a Comparison,
    /// The inputs to send.
    pub sent: Vec<&'static Field>,
    /// There is something to send, or work to wait for.
    pub needs_the_platform: bool,
    /// The outputs, if the platform takes everything as it is.
    pub expected: Properties,
}

impl<'a> PlannedUpdate<'a> {
    pub fn new(comparison: &'a Comparison) -> Result<Self> {
        let (changes, resume) = match plan::plan(comparison) {
            Plan::Nothing => (vec![], None),
            Plan::Update { changes, resume } => (changes, resume),
            Plan::Replace { .. } => {
                return Err(Error::new(Kind::FailedPrecondition, "this change needs a replacement"));
            }
        };
        let sent: Vec<_> =
            changes.iter().filter(|change| change.action == Action::Send).map(|change| change.field).collect();
        let needs_the_platform = !sent.is_empty() || resume.is_some();
        Ok(Self { comparison, sent, needs_the_platform, expected: plan::outputs_after(comparison, &changes) })
    }

    fn sends(&self, field: &Field) -> bool {
        self.sent.iter().any(|sent| sent.key == field.key)
    }

    pub fn intent(&self) -> Intent {
        Intent {
            triggers: plan::triggers(self.comparison),
            is_retry: self.comparison.state.private.unfinished.as_ref().is_some_and(|record| !record.is_empty()),
            ignored: self.comparison.ignored_keys(),
            replaces: None,
        }
    }

    /// The inputs that the program manages, and that the write must leave as they are.
    pub fn unsent(&self) -> Vec<&'static Field> {
        let comparison = self.comparison;
        let is_managed = |field: &&Field| comparison.manages(field) && !comparison.ignores_part_of(field);
        let unsent = comparison.spec.updatable().filter(|field| field.is_readable() && !self.sends(field));
        if self.sent.is_empty() { vec![] } else { unsent.filter(is_managed).collect() }
    }

    pub fn sends_ignored_parts(&self) -> bool {
        self.sent.iter().any(|field| field.is_readable() && self.comparison.ignores_part_of(field))
    }

    /// Whether the program's value has held before, and the program has not changed it since.
    pub fn repeats(&self, field: &Field) -> bool {
        let Comparison { state, old_inputs, inputs, .. } = self.comparison;
        let is_unchanged = match PrivateState::of(old_inputs).before_drift.get(&field.name) {
            Some(digest) => digest.text() == fingerprint(field, inputs).text(),
            None => field.bare_value(old_inputs) == field.bare_value(inputs),
        };
        is_unchanged && matches!(state.entry(field), None | Some(Entry::Unknown))
    }

    /// The platform has what was sent, and its work is done. `live` is what it showed.
    pub fn succeeded(&self, live: State) -> State {
        let Comparison { spec, state: old, inputs, .. } = self.comparison;
        let mut state = self.merged(live);
        state.private.unfinished = None;
        // An ignored input stays on record if it has changed or is in doubt, for when the program manages it again.
        for field in spec.inputs.iter().filter(|field| self.comparison.ignores(field)) {
            if field.bare_value(&state.outputs) != field.bare_value(&old.outputs) {
                let entry = Entry::Accepted(fingerprint(field, &state.outputs));
                state.unfinished().mark([field], entry);
            } else if let Some(entry) = old.entry(field).filter(|entry| !entry.has_accepted(field, inputs)) {
                state.unfinished().mark([field], entry.clone());
            }
        }
        state
    }

    /// The platform accepted the write, and the step failed after that.
    pub fn accepted(&self, live: State) -> State {
        let mut state = self.merged(live);
        state.unfinished().accept(self.sent.iter().copied(), &self.comparison.inputs);
        state
    }

    /// The write was answered, but the object could not be read. Its work may have to be started again.
    pub fn unverified(&self, assumed: State) -> State {
        let spec = self.comparison.spec;
        let mut state = self.merged(assumed);
        let in_doubt = self.sent.iter().copied().chain(spec.local_inputs()).chain(spec.id_output());
        state.unfinished().mark(in_doubt, Entry::Unknown);
        state
    }

    /// The write may or may not have been carried out.
    pub fn unanswered(&self) -> State {
        let mut state = self.comparison.state.clone();
        state.unfinished().mark(self.sent.iter().copied(), Entry::Unknown);
        state
    }

    /// An input that the program manages, and that was not sent, keeps its value in state. If someone else has changed
    /// it, a refresh then still finds that as drift. An update cannot change the Pulumi ID either.
    fn merged(&self, mut live: State) -> State {
        let Comparison { spec, state: old, .. } = self.comparison;
        for field in spec.inputs.iter().filter(|field| self.comparison.manages(field) && !self.sends(field)) {
            live.outputs.remove(&field.name);
            live.outputs.extend(self.expected.get(&field.name).map(|value| (field.name.clone(), value.clone())));
        }
        live.private.unfinished.clone_from(&old.private.unfinished);
        State { id: old.id.clone(), ..live }
    }
}
