//! Delete, which spares what the program still declares. It writes nothing but the delete of its own object.

use agentcloud_api::{Error, Result};

use crate::lifecycle::inputs::project;
use crate::lifecycle::ownership::holders::{self, Need};
use crate::lifecycle::state::{conversion, earlier_releases};
use crate::model::{Context, Managed, Operation, Properties, State, explained};

pub async fn delete(resource: &dyn Managed, operation: Operation, id: String, outputs: Properties) -> Result<()> {
    let spec = resource.spec();
    let state = earlier_releases::load(resource, &operation, id, outputs, &Properties::new())?;
    if earlier_releases::was_never_created(spec, &operation, &state) {
        return Ok(());
    }
    let context = project::enter_for(spec, operation, &state.id, &[&state.outputs])?;
    delete_unless_needed(resource, &context, &state).await.map_err(|error| {
        let error = error.context(format!("cannot delete {}", conversion::describe(spec, &context, &state.id)));
        // The engine takes no partial state from a delete, so the user has to know.
        match context.call.writes.may_have_taken_effect() {
            true => Error::new(error.kind, explained(&error))
                .hint("it may have been deleted even so; to keep it in the program, next run `pulumi up --refresh`"),
            false => error,
        }
    })
}

async fn delete_unless_needed(resource: &dyn Managed, context: &Context, state: &State) -> Result<()> {
    let spec = resource.spec();
    let bare_id = conversion::live_id(spec, state);
    let object = conversion::to_object(spec, state);
    match holders::need_for(resource, context, state).await? {
        Need::None => return resource.delete(context, bare_id, object).await,
        Need::Held if resource.delete_duplicate(context, object).await? => {}
        Need::Held | Need::Read => context.warn(format!(
            "the {} {bare_id} is not deleted, since the program still declares it. \
             If two resources have held it, run `pulumi up --refresh` to undo what the other one changed",
            spec.noun()
        )),
    }
    Ok(())
}
