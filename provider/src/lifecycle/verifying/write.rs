//! Verifies one write: reads the object again where the reply proves nothing, and reports what differs.

use agentcloud_api::{Error, Freshness, Hint, Kind, Object, Result, id_of};

use super::difference;
use super::judge::{Case, Verdict, judge};
use crate::lifecycle::state::conversion;
use crate::model::{Aftermath, Context, Entry, Failure, Field, Managed, Properties, State, Value, hints, is_blank};

pub struct Write<'a> {
    pub resource: &'a dyn Managed,
    pub context: &'a Context,
    /// The program's values.
    pub inputs: &'a Properties,
    /// The outputs from before the write, which are empty for a create.
    pub old_outputs: &'a Properties,
    /// The inputs to judge.
    pub cases: Vec<(&'static Field, Case)>,
}

impl Write<'_> {
    /// Judges what a create or an update gave. `expected` has the outputs that the API does not return.
    pub async fn verify(
        &self,
        written: std::result::Result<Object, Failure<Object>>,
        expected: &Properties,
    ) -> std::result::Result<State, Failure<Object>> {
        let reply = written?;
        let in_doubt = |error| Failure { error, aftermath: Aftermath::Assumed(reply.clone()) };
        let object = self.read_back(reply.clone()).await.map_err(in_doubt)?;
        let state = conversion::to_state(self.resource.spec(), self.context, &object, expected).map_err(in_doubt)?;
        if let Some(error) = self.refusal(&object) {
            return Err(Failure { error, aftermath: Aftermath::Seen(object) });
        }
        self.warn(&object);
        Ok(state)
    }

    fn verdict(&self, field: &Field, case: &Case, object: &Object) -> Verdict {
        if !field.is_readable() || self.resource.verifies_its_writes() {
            return Verdict::Holds;
        }
        judge(field, case, &field.value_in(self.inputs), &found(field, object))
    }

    /// The fields that do not hold on the platform's `object`.
    fn findings(&self, object: &Object) -> Vec<(&'static Field, Verdict)> {
        let verdicts = self.cases.iter().map(|(field, case)| (*field, self.verdict(field, case, object)));
        verdicts.filter(|(_, verdict)| *verdict != Verdict::Holds).collect()
    }

    /// The object as it really is. A reply that agrees is enough. After any other, a difference counts only once reads
    /// have caught up.
    async fn read_back(&self, mut object: Object) -> Result<Object> {
        let spec = self.resource.spec();
        let is_left_out_of_reply = |field: &Field| {
            let is_expected =
                !field.changes_with_every_update() && !self.cases.iter().any(|(it, _)| it.key == field.key);
            is_expected && is_blank(&found(field, &object)) && !is_blank(&field.value_in(self.old_outputs))
        };
        let mut readable = spec.inputs.iter().chain(&spec.outputs).filter(|field| field.is_readable());
        let is_sparse = !self.resource.verifies_its_writes() && readable.any(is_left_out_of_reply);
        if self.findings(&object).is_empty() && !is_sparse {
            return Ok(object);
        }
        let id = id_of(&object).to_owned();
        for freshness in [Freshness::Current, Freshness::CaughtUp] {
            let inputs = Field::to_wire(&spec.inputs, self.inputs)?;
            let read = self.resource.read_inputs(&self.context.fresh(freshness), &id, inputs).await?;
            // The write has waited for its outputs, and a read may not show them yet.
            let is_missing = |field: &&Field| !field.changes_with_every_update() && is_blank(&found(field, &object));
            let taken: Vec<&Field> = spec.inputs.iter().chain(spec.outputs.iter().filter(is_missing)).collect();
            object.extend(taken.iter().map(|field| (field.key.to_owned(), read.get(field.key).cloned().into())));
            if self.cases.iter().all(|(field, case)| self.is_conclusive(field, case, &object)) {
                break;
            }
        }
        Ok(object)
    }

    fn is_conclusive(&self, field: &Field, case: &Case, object: &Object) -> bool {
        match self.verdict(field, case, object) {
            Verdict::OwnValue => case.is_new(&found(field, object)),
            verdict => verdict == Verdict::Holds,
        }
    }

    /// The error for the first input that fails the step, if any does.
    fn refusal(&self, object: &Object) -> Option<Error> {
        let table = self.resource.spec().collection;
        let map_hint = |entries: &str| Hint::Map(format!("{entries} in [collections.{table}]"));
        self.findings(object).into_iter().find_map(|(field, verdict)| {
            let Field { name, key, .. } = field;
            let (problem, hint) = match verdict {
                Verdict::Reset => {
                    (format!("the update has reset {name}, which it did not name"), map_hint("update.whole = true"))
                }
                Verdict::NotTaken => {
                    let entries = match is_blank(&found(field, object)) {
                        true => format!("fields.{key}, or not_returned = [\"{key}\"] if replies leave it out,"),
                        false => format!("fields.{key} or update"),
                    };
                    let hint = format!(
                        "to accept what the platform holds, say the same in the program, or name {name} in the \
                         `ignoreChanges` option.\n  Otherwise, {}",
                        hints::in_words(&map_hint(&entries))
                    );
                    (format!("the platform did not take {name}"), hint.into())
                }
                _ => return None,
            };
            let difference = self.difference(field, object);
            Some(Error::new(Kind::FailedPrecondition, format!("{problem}: {difference}")).hint(hint))
        })
    }

    /// Records the inputs that fail the step, so that the next update sends them.
    pub fn with_failures(&self, object: &Object, mut state: State) -> State {
        for (field, verdict) in self.findings(object).into_iter().filter(|(field, _)| !field.replaces()) {
            match verdict {
                Verdict::NotTaken => state.unfinished().mark([field], Entry::NotTaken),
                Verdict::Reset => state.unfinished().mark([field], Entry::Unknown),
                _ => {}
            }
        }
        state
    }

    /// Warns of the differences that do not fail the step.
    fn warn(&self, object: &Object) {
        for (field, verdict) in self.findings(object) {
            let name = &field.name;
            self.context.warn(match verdict {
                Verdict::ChangedOutside => format!(
                    "{name} was changed outside Pulumi, and this update has left it so. \
                     To put the program's value back, run `pulumi up --refresh`"
                ),
                _ => format!("the platform did not take {name} as it is: {}", self.difference(field, object)),
            });
        }
    }

    fn difference(&self, field: &Field, object: &Object) -> String {
        let sides = [self.inputs, self.old_outputs];
        if sides.iter().any(|side| side.get(&field.name).is_some_and(Value::has_secret)) {
            return "the values are secret, so they are not shown".to_owned();
        }
        let difference = difference::describe(field.equality, &field.value_in(self.inputs), &found(field, object));
        // An excerpt may hold a part of some other secret.
        self.context.call.secrets.quote(&difference)
    }
}

pub fn found(field: &Field, object: &Object) -> Value {
    object.get(field.key).cloned().map_or(Value::Null, Value::from)
}

/// Pulumi holds every number as a double, so a very large one may not be what the program or the platform had.
pub fn warn_of_rounding(field: &Field, context: &Context, properties: &Properties) {
    let is_inexact = |part: &Value| matches!(part, Value::Number(number) if number.abs() >= Value::MAX_EXACT_INTEGER);
    if field.is_readable() && properties.get(&field.name).is_some_and(|value| value.any(&is_inexact)) {
        context.warn(format!(
            "{} has a number too large for Pulumi to hold exactly, so a write of it may change that number's last digits",
            field.name
        ));
    }
}
