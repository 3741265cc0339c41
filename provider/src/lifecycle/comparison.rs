//! A resource's state beside its new inputs, for Diff and for Update.

use agentcloud_api::{Phase, Result};

use super::{grants, ignored};
use crate::model::{Field, Flow, Managed, Nature, Operation, Properties, Value};

pub struct Comparison {
    /// The outputs in state.
    pub state: Properties,
    old_inputs: Properties,
    pub inputs: Properties,
    ignored: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Add,
    Update,
    Delete,
}

impl Comparison {
    pub fn new(state: Properties, old_inputs: Properties, mut inputs: Properties, ignored: Vec<String>) -> Self {
        ignored::restore(&mut inputs, &old_inputs, &ignored);
        Self { state, old_inputs, inputs, ignored }
    }

    pub(super) fn ignores(&self, field: &Field) -> bool {
        self.ignored.iter().any(|path| *path == field.name || path == "*")
    }

    /// How the platform has to change in this field.
    pub(super) fn change_of(&self, field: &Field) -> Option<ChangeKind> {
        let (old, new) = (field.bare_value(&self.state), field.bare_value(&self.inputs));
        let is_as_before = !self.old_inputs.is_empty() && new == field.bare_value(&self.old_inputs);
        let was_applied = match field.flow {
            // State has the platform's answer to this very input. A refresh that finds drift moves the old input.
            Flow::Readable => is_as_before,
            // An import left it out of the outputs.
            Flow::Local => is_as_before && old.is_none(),
            Flow::WriteOnly => false,
        };
        let is_settled = !new.as_ref().is_some_and(Value::has_unknown) && (old == new || was_applied);
        match (old, new) {
            _ if is_settled || self.ignores(field) => None,
            (_, None) => (!field.stands_when_left_out()).then_some(ChangeKind::Delete),
            (None, _) => Some(ChangeKind::Add),
            _ => Some(ChangeKind::Update),
        }
    }

    /// Only an update gets the plain copy out of the outputs in state.
    pub(super) fn became_secret(&self, field: &Field) -> bool {
        self.state
            .get(&field.name)
            .zip(self.inputs.get(&field.name))
            .is_some_and(|(old, new)| !old.hides_as_much_as(new))
    }

    /// The output that shows work left to do. A refresh clears the engine's own record of that.
    pub(super) async fn unfinished(
        &self,
        resource: &dyn Managed,
        operation: &Operation,
    ) -> Result<Option<&'static str>> {
        let (spec, status) = (resource.spec(), self.state.get("status").and_then(Value::text).unwrap_or_default());
        let by_nature = match spec.nature {
            Nature::Plain => None,
            Nature::Provisioned => (operation.session.phase(status)? != Phase::Settled).then_some("status"),
            Nature::Grant => grants::revoked(spec, operation, &self.state).await?,
        };
        Ok(by_nature.or(resource.unfinished(&self.state)))
    }
}
