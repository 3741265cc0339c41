//! Diff: what would change, and whether that replaces. It sends no request.

use super::naming::AUTO_NAMED;
use crate::model::{Field, Managed, Operation, PROJECT_ID, Properties, Value};

pub struct Comparison {
    /// The outputs in state.
    pub state: Properties,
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

pub struct Change {
    pub property: String,
    pub kind: ChangeKind,
    pub replaces: bool,
}

impl Change {
    pub(super) fn update(property: &str) -> Self {
        Self { property: property.to_owned(), kind: ChangeKind::Update, replaces: false }
    }
}

#[derive(Default)]
pub struct Diff {
    pub changes: Vec<Change>,
    pub deletes_first: bool,
}

impl Comparison {
    /// How the platform has to change in this field.
    pub(super) fn change_of(&self, field: &Field) -> Option<ChangeKind> {
        // For a path inside a property, the engine has put the old value into the inputs.
        if self.ignored.iter().any(|path| *path == field.name || path == "*") {
            return None;
        }
        match (field.bare_value(&self.state), field.bare_value(&self.inputs)) {
            (None, None) => None,
            (Some(_), None) => (!field.stands_when_left_out()).then_some(ChangeKind::Delete),
            (None, Some(_)) => Some(ChangeKind::Add),
            (Some(_), Some(new)) if new.has_unknown() => Some(ChangeKind::Update),
            (Some(old), Some(new)) if old == new => None,
            // The API may respell a name. That must not replace the object on every run.
            (Some(_), new) if field.replaces() && new == field.bare_value(&self.old_inputs) => None,
            (Some(_), Some(_)) => Some(ChangeKind::Update),
        }
    }

    /// Only an update gets the plain copy out of the outputs in state.
    fn became_secret(&self, field: &Field) -> bool {
        self.state
            .get(&field.name)
            .zip(self.inputs.get(&field.name))
            .is_some_and(|(old, new)| !old.hides_as_much_as(new))
    }
}

pub fn diff(resource: &dyn Managed, operation: &Operation, comparison: &Comparison) -> Diff {
    let spec = resource.spec();
    // What the import could not read waits for the next update.
    let importing = operation.session.imported_strictly.contains(&operation.urn);
    let judge = |field: &Field| match comparison.change_of(field) {
        Some(_) if importing && field.is_write_only() => None,
        Some(kind) => Some(Change { property: field.name.clone(), kind, replaces: field.replaces() }),
        None => (comparison.became_secret(field) && !importing).then(|| Change::update(&field.name)),
    };
    let mut changes: Vec<Change> = spec.inputs.iter().chain([Field::project_id()]).filter_map(judge).collect();

    if !changes.iter().any(|change| change.replaces) {
        changes.extend(resource.unfinished(&comparison.state).map(Change::update));
        return Diff { changes, deletes_first: false };
    }
    if let Some(warning) = spec.replace_warning {
        operation.warn(warning);
    }
    let is_replaced = |name: &str| changes.iter().any(|change| change.replaces && change.property == name);
    let keeps_its_name = spec.identity().next().is_some()
        && !spec.identity().any(|field| is_replaced(&field.name))
        && !is_replaced(PROJECT_ID)
        && comparison.inputs.get(AUTO_NAMED) != Some(&Value::Bool(true));
    Diff { deletes_first: spec.always_deletes_first || keeps_its_name, changes }
}
