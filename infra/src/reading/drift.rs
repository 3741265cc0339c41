//! What a refresh found, as steps.

use super::changes::{self, Change, disappearing};
use super::event_log::{EngineStep, Op};
use super::events::Events;
use super::schema::DEPLOYMENT;
use super::steps::{Action, Step, sort};
use super::values::has_hidden_part;

/// Resources that the program only reads with `get` are skipped, since changes to them are not drift.
pub fn drifted(events: &Events, project: &str) -> Vec<Step> {
    let drift = |step: &EngineStep| {
        // A deployment that an update has replaced is only history.
        let old = step.old.as_ref().filter(|old| !(old.external || (old.delete && old.r#type == DEPLOYMENT)))?;
        match step.new.as_ref().filter(|_| step.op != Op::Delete) {
            None => Some(Step::new(Action::Deleted, old, disappearing(old, project))),
            Some(new) if step.op == Op::Update || !step.detailed_diff.is_empty() => {
                let changes = changes::changed(step, old, new, |property| new.outputs.get(property).cloned());
                let is_as_before =
                    |change: &Change| change.old == change.new && !change.old.as_ref().is_some_and(has_hidden_part);
                let is_input = |change: &Change| old.inputs.contains_key(&change.property);
                if !old.init_errors.is_empty() && changes.iter().all(|it| is_as_before(it) || !is_input(it)) {
                    return Some(Step::new(Action::Unfinished, old, changes).noting(Some("its last update failed")));
                }
                let note = changes.iter().all(is_as_before).then_some("or its last update did not finish");
                Some(Step::new(Action::Changed, new, changes).with_old(Some(old)).noting(note))
            }
            Some(_) => None,
        }
    };
    let mut steps: Vec<Step> = events.finished.iter().filter_map(drift).collect();
    sort(&mut steps);
    steps
}
