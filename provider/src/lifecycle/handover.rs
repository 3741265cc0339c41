//! Puts an object right when one of the two resources that hold it leaves the stack.
//!
//! The one that leaves may have changed the object, as after a rename in an update that failed. The state of the one
//! that stays then shows no change, so its Diff cannot know. Only the Delete of the other has both sides.

use agentcloud_api::{Freshness, Result};

use super::unfinished::Record;
use super::update::{self, Call};
use super::{Comparison, state};
use crate::model::{ApiAccess, Context, Field, Keeper, Managed, Properties};

/// Makes the object as its `keeper` says, wherever the resource that leaves, with the outputs `left`, says otherwise.
pub async fn put_back(resource: &dyn Managed, context: &Context, left: &Properties, keeper: &Keeper) -> Result<()> {
    let (spec, mut left) = (resource.spec(), left.clone());
    let unfinished = Record::take(resource, context, &mut left, &Properties::new())?;
    let differs = |field: &Field, other: &Properties| field.bare_value(other) != field.bare_value(&keeper.outputs);
    let is_disputed = |field: &&Field| {
        field.api_access != ApiAccess::Local && (differs(field, &left) || unfinished.get(field).is_some())
    };
    let disputed: Vec<&Field> = spec.updatable().filter(is_disputed).collect();
    if disputed.is_empty() {
        return Ok(());
    }

    let mut operation = (**context).clone();
    keeper.inputs.values().for_each(|value| value.each_secret_text(&mut |text| operation.call.secrets.add(text)));
    let context = &operation.in_project(context.project.clone());
    let (bare_id, prior) =
        (state::live_id(spec, &keeper.id, &keeper.outputs), state::prior(spec, &keeper.id, &keeper.outputs));
    let Some(object) = resource.read(&context.fresh(Freshness::CaughtUp), bare_id, prior).await? else { return Ok(()) };
    let live = state::from_wire(spec, object)?;

    let endpoint = context.session.map()?.collection(spec.collection)?;
    let wrote_last = spec.write_time().is_some_and(|time| live.contains_key(&time.name) && !differs(time, &live));
    let may_be_wrong = |field: &&Field| match field.is_confirmed_by_reads() && endpoint.returns(field.key) {
        true => differs(field, &live),
        // An import never clears a write-only value, so a keeper that lacks one does not mean to.
        false => !wrote_last && (!field.is_write_only() || keeper.inputs.contains_key(&field.name)),
    };
    let mut record = Record::default();
    record.mark_unknown(disputed.into_iter().filter(may_be_wrong));
    let state = state::outputs(spec, context, &live, &keeper.outputs);
    let (inputs, ignored) = (keeper.inputs.clone(), keeper.ignored.clone());
    let comparison = Comparison { state, record, old_inputs: inputs.clone(), inputs, ignored };
    update::apply(resource, context, &keeper.id, &comparison, Call::IfNeeded).await.map_err(|failed| failed.error)?;
    for field in comparison.changed(spec) {
        let (name, keeper) = (&field.name, &keeper.name);
        context
            .warn(format!("it disagreed with \"{keeper}\", so this update has put {name} back as \"{keeper}\" has it"));
    }
    Ok(())
}
