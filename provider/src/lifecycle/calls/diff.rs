//! Diff: shows the plan to the engine. It sends no request.

use agentcloud_api::{Error, Hint, Result};

use super::sides::Sides;
use crate::lifecycle::ownership::{holders, take_back};
use crate::lifecycle::planning::comparison::Comparison;
use crate::lifecycle::planning::plan::{self, Action, ChangeKind, FieldChange, Plan};
use crate::lifecycle::state::{conversion, earlier_releases};
use crate::model::{Field, Intent, Managed, Operation, Stage, Target, Value};

pub struct Change {
    pub property: String,
    pub kind: ChangeKind,
    pub replaces: bool,
}

impl Change {
    pub(super) fn update(property: &str) -> Self {
        Self { property: property.to_owned(), kind: ChangeKind::Update, replaces: false }
    }

    fn of(change: &FieldChange) -> Self {
        Self { property: change.field.name.clone(), kind: change.kind, replaces: change.action == Action::Replace }
    }
}

#[derive(Default)]
pub struct Diff {
    pub changes: Vec<Change>,
    /// Set even if no change replaces, since `replaceOnChanges` can turn an update into a replacement.
    pub deletes_first: bool,
}

pub async fn diff(resource: &dyn Managed, operation: &Operation, sides: Sides) -> Result<Diff> {
    let comparison = sides.compare(resource, operation).await?;
    let plan = plan::plan(&comparison);
    let stage = operation.remember(|memory| memory.stage);
    if !matches!(stage, Stage::Checked | Stage::Imported) {
        // With no Check before it, this Diff is about a refresh, or about another resource's replacement.
        let is_dependent = comparison.inputs.values().any(Value::has_unknown);
        return Ok(if is_dependent { diff_for_dependent(&comparison, plan) } else { shown(&comparison, &plan) });
    }

    take_back::carry_over(operation, &comparison.state.id, &comparison.old_inputs);
    if earlier_releases::was_never_created(comparison.spec, operation, &comparison.state) {
        // Only a replacement gets a resource a new ID. It loses nothing here, so it needs no warning of that.
        operation.remember(|memory| memory.stage = Stage::Unseen);
        let id = comparison.spec.id_output().map(|field| Change { replaces: true, ..Change::update(&field.name) });
        return Ok(Diff { changes: Vec::from_iter(id), deletes_first: false });
    }
    if stage == Stage::Checked {
        operation.remember(|memory| memory.stage = Stage::Diffed);
    }

    match &plan {
        Plan::Nothing => holders::hold(resource, operation, &comparison.state).await?,
        Plan::Update { changes, .. } => {
            // A rule that changes no longer holds its old value, which may then be deleted.
            if !changes.iter().any(|change| change.field.identifies() && change.action == Action::Send) {
                holders::hold(resource, operation, &comparison.state).await?;
            }
            if stage == Stage::Checked {
                resource.announce_update(operation, &comparison.state, &comparison.ignored_keys());
            }
        }
        Plan::Replace { changes, delete_first: true } => {
            changes.iter().try_for_each(|change| refuse_unknown_word(&comparison, operation, change.field))?;
            comparison.spec.delete_first_warning.inspect(|warning| operation.warn(*warning));
        }
        Plan::Replace { .. } => {}
    }
    // `replaceOnChanges` can make a replacement of any change. With none, digests of large inputs would be wasted.
    if !matches!(plan, Plan::Nothing) {
        remember_predecessor(&comparison, operation);
    }
    Ok(shown(&comparison, &plan))
}

fn shown(comparison: &Comparison, plan: &Plan) -> Diff {
    let (changes, resume) = match plan {
        Plan::Nothing => (&[][..], None),
        Plan::Update { changes, resume } => (&changes[..], *resume),
        Plan::Replace { changes, .. } => (&changes[..], None),
    };
    let resume = resume.filter(|property| changes.iter().all(|change| change.field.name != *property));
    let changes = changes.iter().map(Change::of).chain(resume.map(Change::update)).collect();
    Diff { changes, deletes_first: plan::deletes_first(comparison) }
}

/// The Diff that the engine sends, with unknown inputs, to each dependent of a delete-first replacement. A dependent
/// that reports a replacement is deleted at once, so only one that refers to the other on the platform does.
fn diff_for_dependent(comparison: &Comparison, plan: Plan) -> Diff {
    let Plan::Replace { mut changes, .. } = plan else { return Diff::default() };
    changes.retain(|FieldChange { field, action, .. }| {
        let refers = matches!(field.target(), Some(Target::ImageVersion))
            || field.target_type(&comparison.state.outputs).is_some();
        refers && *action == Action::Replace && field.value_in(&comparison.inputs).has_unknown()
    });
    Diff { changes: changes.iter().map(Change::of).collect(), deletes_first: false }
}

/// The API judges a word such as an agent's `provider` only at the create, and by then the old object would be gone.
fn refuse_unknown_word(comparison: &Comparison, operation: &Operation, field: &Field) -> Result<()> {
    let table = comparison.spec.collection;
    let Some(known) = operation.session.map()?.collection(table)?.known_words.get(field.key) else { return Ok(()) };
    let word = field.value_in(&comparison.inputs);
    if word.text().is_none_or(|word| known.iter().any(|known| known == word)) {
        return Ok(());
    }
    let problem = format!(
        "the new {} is not one of the known words, which are {}. This replacement deletes the {} first, \
         so it would be lost if the API then refused the create",
        field.name,
        known.join(", "),
        comparison.spec.noun()
    );
    Err(Error::invalid(problem).hint(Hint::Text(format!(
        "if the word is right, change the name as well, so that the create comes first. \
         Or list it in known_words.{} in [collections.{table}], in the file that AC_API_MAP names",
        field.key
    ))))
}

fn remember_predecessor(comparison: &Comparison, operation: &Operation) {
    let entry = take_back::entry_for(comparison);
    let intent = Intent {
        triggers: plan::triggers(comparison),
        is_retry: plan::unfinished_work(comparison).is_some(),
        ignored: vec![],
        replaces: Some(conversion::live_id(comparison.spec, &comparison.state).to_owned()),
    };
    operation.remember(|memory| {
        memory.predecessor.entry = entry;
        memory.predecessor.intent = Some(intent);
    });
}
