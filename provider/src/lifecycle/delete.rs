//! Delete, which spares what the program still declares.

use agentcloud_api::{Error, Kind, Result, id_of};

use super::{handover, holders, read, state, unconfirmed};
use crate::model::{Context, Managed, Operation, Progress, Properties, explained};

pub async fn delete(resource: &dyn Managed, operation: Operation, id: &str, outputs: &Properties) -> Result<()> {
    let (context, _) = read::locate(resource.spec(), operation, id, &[outputs])?;
    let bare_id = state::live_id(resource.spec(), id, outputs);
    if let Some(keeper) = holders::keeper(resource.spec(), &context, bare_id, outputs)
        && !unconfirmed::is_unconfirmed(id)
    {
        let doing = format!("cannot put back the {} {bare_id} as \"{}\" has it", resource.spec().noun(), keeper.name);
        handover::put_back(resource, &context, outputs, &keeper).await.map_err(|error| error.context(doing))?;
    }
    let deleted = delete_unless_declared(resource, &context, id, outputs).await;
    deleted.map_err(|error| {
        let error = error.context(format!("cannot delete {}", state::describe(resource.spec(), &context, id)));
        // The engine takes no partial state from a delete, so the user has to know.
        match context.call.writes.may_have_taken_effect() {
            true => Error::new(error.kind, explained(&error))
                .hint("it may have been deleted even so; to keep it in the program, next run `pulumi up --refresh`"),
            false => error,
        }
    })
}

async fn delete_unless_declared(
    resource: &dyn Managed,
    context: &Context,
    id: &str,
    outputs: &Properties,
) -> Result<()> {
    let (spec, is_unconfirmed) = (resource.spec(), unconfirmed::is_unconfirmed(id));
    let mut prior = state::prior(spec, id, outputs);
    if is_unconfirmed {
        let Some(bare_id) = unconfirmed::resolve(resource, context, id, outputs).await? else { return Ok(()) };
        // The unconfirmed create made nothing: this object comes from a create in this run.
        if context.collection_named(spec.collection)?.has_made(&bare_id) {
            return Ok(());
        }
        prior.insert("id".into(), bare_id.into());
    }
    let (bare_id, noun) = (id_of(&prior).to_owned(), spec.noun());
    if holders::is_declared(spec, context, &bare_id, outputs).await? {
        if !is_unconfirmed {
            context.warn(format!("the {noun} {bare_id} is not deleted, since the program still declares it"));
        }
        return Ok(());
    }
    // With --continue-on-error the engine goes on to delete what a failed create was to replace.
    if !spec.is_grant() && spec.has_identity() && context.remember(|memory| memory.partial.is_some()) {
        return Err(Error::new(Kind::FailedPrecondition, "what replaces it has failed")
            .hint("it is kept until an update succeeds, so the program can still go back to it"));
    }
    resource.delete(context, &bare_id, prior).await?;
    if spec.is_grant() && context.run.progress() == Progress::ProviderOnly {
        context.warn(format!(
            "this update left out the program's other resources, as --target does. \
             If one of them declares the same {noun}, `pulumi up --refresh` restores it"
        ));
    }
    Ok(())
}
