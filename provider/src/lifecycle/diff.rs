//! Diff: what would change, and whether that replaces. It sends no request.

use agentcloud_api::Result;

use super::naming::AUTO_NAMED;
use super::{ChangeKind, Comparison, answers};
use crate::model::{Fact, Field, Flow, Managed, Operation, Spec, Value};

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
    /// It is set even if nothing replaces, since `replaceOnChanges` can turn an update into a replacement.
    pub deletes_first: bool,
}

pub async fn diff(resource: &dyn Managed, operation: &Operation, comparison: &Comparison) -> Result<Diff> {
    let (spec, session) = (resource.spec(), &operation.session);
    // What the import could not read waits for the next update.
    let importing = session.knows(Fact::ImportedStrictly, &operation.urn);
    let mut changes = Vec::new();
    for field in spec.inputs.iter().chain([Field::project_id()]) {
        match comparison.change_of(field) {
            Some(_) if importing && field.is_write_only() => {}
            // What is imported is taken to be as its triggers say.
            Some(_) if field.flow == Flow::Local && session.knows(Fact::Imported, &operation.urn) => {}
            Some(kind) => {
                if field.flow == Flow::Local {
                    session.learn(Fact::LocalInputChanged, &operation.urn);
                }
                changes.push(Change { property: field.name.clone(), kind, replaces: field.replaces() });
            }
            None if comparison.became_secret(field) && !importing => changes.push(Change::update(&field.name)),
            None if comparison.ignores(field) => {}
            None => answers::warn_unless_respelled(field, operation, &comparison.inputs, &comparison.state),
        }
    }

    let keeps_its_name = spec.identity().next().is_some()
        && spec.identity().chain([Field::project_id()]).all(|field| comparison.change_of(field).is_none())
        && comparison.inputs.get(AUTO_NAMED) != Some(&Value::Bool(true));
    let deletes_first = spec.always_deletes_first || keeps_its_name;
    if changes.iter().any(|change| change.replaces) {
        warn_of_replacement(spec, operation);
        spec.delete_first_warning.filter(|_| deletes_first).inspect(|warning| operation.warn(*warning));
    } else if !importing {
        changes.extend(comparison.unfinished(resource, operation).await?.map(Change::update));
    }
    Ok(Diff { changes, deletes_first })
}

pub(super) fn warn_of_replacement(spec: &Spec, operation: &Operation) {
    if let Some(warning) = spec.replace_warning
        && operation.session.learn(Fact::WarnedOfReplacement, &operation.urn)
    {
        operation.warn(warning);
    }
}
