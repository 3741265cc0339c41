//! Verifies a write by comparing what the platform then has with the program. An API may ignore fields that it does not
//! know, so a write that was accepted has not succeeded until the two agree.

use agentcloud_api::{Error, Freshness, Hint, Kind, Object, Result};

use super::answers::{self, is_blank, value_of};
use super::state::{self, DEFAULTED};
use crate::model::{Context, Field, Managed, Properties, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    /// The platform has the program's value, or a normalised form of it.
    Holds,
    /// The platform substituted a value of its own, such as a clamped size.
    OwnValue,
    /// The platform's default, for an input that the program leaves out.
    Default,
    /// A cleared input still has its old value, and the platform is known to fill in a default for it.
    OldDefault,
    NotTaken,
    /// The write did not include this input, yet the platform's value differs from the program's.
    Moved,
}

pub struct Write<'a> {
    pub resource: &'a dyn Managed,
    pub context: &'a Context,
    /// The outputs that the write should produce.
    pub wanted: &'a Properties,
    /// The outputs and the inputs from before the write. Both are empty for a create.
    pub old_outputs: &'a Properties,
    pub old_inputs: &'a Properties,
    /// The inputs that the write sent.
    pub sent: Vec<&'a Field>,
    /// The other inputs that the program manages.
    pub unsent: Vec<&'a Field>,
}

impl<'a> Write<'a> {
    pub fn outputs_of(&self, object: &Object) -> Result<Properties> {
        let spec = self.resource.spec();
        Ok(state::outputs(spec, self.context, &state::from_wire(spec, object.clone())?, self.wanted))
    }

    fn judge(&self, field: &Field, live: &Properties) -> Finding {
        let [wanted, has, had] = [self.wanted, live, self.old_outputs].map(|side| value_of(field, side));
        let is_sent = self.sent.iter().any(|sent| sent.name == field.name);
        // For an unchanged input that is sent again, the same answer as before does not mean that it was ignored.
        let is_old = has == had && value_of(field, self.old_inputs) != wanted;
        match () {
            () if answers::agree(field, self.wanted, live) => Finding::Holds,
            () if !is_sent && self.old_outputs.is_empty() => Finding::Default,
            () if !is_sent => Finding::Moved,
            () if is_blank(&wanted) && is_old && self.is_defaulted(field) => Finding::OldDefault,
            () if is_blank(&has) || is_old || field.target().is_some() => Finding::NotTaken,
            () if wanted == Value::Null => Finding::Default,
            () => Finding::OwnValue,
        }
    }

    fn is_defaulted(&self, field: &Field) -> bool {
        matches!(self.old_outputs.get(DEFAULTED), Some(Value::List(names)) if names.contains(&field.name.as_str().into()))
    }

    /// The fields that have one of these `findings` in the outputs `live`. Grants are verified in `model::grant`.
    pub fn with(&self, findings: &[Finding], live: &Properties) -> Vec<&'a Field> {
        let fields = self.sent.iter().chain(&self.unsent).filter(|_| !self.resource.spec().is_grant());
        fields.filter(|field| findings.contains(&self.judge(field, live))).copied().collect()
    }

    /// Reads the object again if the write's reply is incomplete or differs from the program. A mismatch counts against
    /// the write only once reads have caught up.
    pub async fn settle(&self, mut object: Object) -> Result<Object> {
        use Finding::{Moved, NotTaken, OldDefault, OwnValue};
        let (spec, live) = (self.resource.spec(), self.outputs_of(&object)?);
        let is_lost = |field: &Field| {
            let is_sent = self.sent.iter().any(|sent| sent.name == field.name);
            let is_expected = !is_sent && !field.changes_with_every_update() && !spec.is_grant();
            is_expected && is_blank(&value_of(field, &live)) && !is_blank(&value_of(field, self.old_outputs))
        };
        if self.with(&[OwnValue, OldDefault, NotTaken, Moved], &live).is_empty()
            && !spec.inputs.iter().chain(&spec.outputs).filter(|field| field.is_readable()).any(is_lost)
        {
            return Ok(object);
        }
        let wanted = state::to_wire(&spec.inputs, self.wanted)?;
        for freshness in [Freshness::Current, Freshness::CaughtUp] {
            object = self.resource.read_again(&self.context.fresh(freshness), wanted.clone(), object).await?;
            if self.with(&[OldDefault, NotTaken, Moved], &self.outputs_of(&object)?).is_empty() {
                break;
            }
        }
        Ok(object)
    }

    /// The error for the first input that the platform has not taken.
    pub fn refusal(&self, live: &Properties) -> Option<Error> {
        let field = *self.with(&[Finding::NotTaken], live).first()?;
        let (name, table) = (field.key, self.resource.spec().collection);
        let problem =
            format!("the platform did not take {}: {}", field.name, answers::contrast(field, self.wanted, live));
        let entries = match (is_blank(&value_of(field, self.wanted)), is_blank(&value_of(field, live))) {
            (_, true) => format!("fields.{name}, or not_returned = [\"{name}\"] if replies leave it out,"),
            _ => format!("fields.{name} or update"),
        };
        let way_out = if is_blank(&value_of(field, live)) {
            ""
        } else {
            "; if that is all that it allows, say the same in the program"
        };
        let error = Error::new(Kind::FailedPrecondition, problem + way_out);
        Some(error.hint(Hint::Map(format!("{entries} in [collections.{table}]"))))
    }

    /// Warns of values that the platform substituted, and records the inputs that it gave a default in `DEFAULTED`.
    pub fn conclude(&self, mut outputs: Properties) -> Properties {
        for field in self.with(&[Finding::OwnValue, Finding::OldDefault], &outputs) {
            let contrast = answers::contrast(field, self.wanted, &outputs);
            self.context.warn(format!("the platform did not take {} as it is: {contrast}", field.name));
        }
        for field in self.with(&[Finding::Default], &outputs).into_iter().filter(|field| !self.is_defaulted(field)) {
            if let Value::List(names) = outputs.entry(DEFAULTED.into()).or_insert(Value::List(vec![])) {
                names.push(field.name.as_str().into());
            }
        }
        outputs
    }
}
