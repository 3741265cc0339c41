//! Tracks which objects the program still needs, so that no delete removes one.

use agentcloud_api::{Error, Kind, Result};
use agentcloud_protocol::Id;

use crate::lifecycle::state::conversion::live_id;
use crate::model::{Managed, ObjectKey, Operation, PROJECT_ID, Progress, Stage, State, Step, usage, write_failure};

fn canonical_id(resource: &dyn Managed, state: &State) -> Option<String> {
    let project = state.text(PROJECT_ID).or(Id::split(&state.id).map(|id| id.project))?;
    Some(resource.spec().canonical_id(project, live_id(resource.spec(), state)))
}

fn key_of(resource: &dyn Managed, state: &State) -> Option<ObjectKey> {
    resource.object_key(&canonical_id(resource, state)?, &state.outputs)
}

/// Records that the resource holds its object, which protects that from deletes in this run.
pub async fn hold(resource: &dyn Managed, operation: &Operation, state: &State) -> Result<()> {
    let Some(key) = key_of(resource, state) else { return Ok(()) };
    usage::keep(&key, operation).await?;
    let usage = usage::open(&key, operation).await?.content;
    if usage.is_deleted_by_another(operation) {
        // A replacement that deletes first does not wait for the engine to show the provider the other resources.
        let problem = format!("another resource held {} too, and has deleted it in this update", state.id);
        return Err(Error::new(Kind::FailedPrecondition, problem).hint("run `pulumi up --refresh` to create it again"));
    }
    if usage.is_taken_back_by_another(operation) {
        let problem = format!("another resource would take back {}, which this one holds", state.id);
        return Err(Error::new(Kind::FailedPrecondition, problem).hint("give the other resource another name"));
    }
    Ok(())
}

/// Records that the program has read this object, with `get` or to import it.
pub async fn note_read(resource: &dyn Managed, operation: &Operation, state: &State) -> Result<()> {
    let Some(key) = key_of(resource, state) else { return Ok(()) };
    usage::change(&key, operation, |usage| usage.add_reader(operation)).await
}

/// Whether this run has revoked the resource's grant, before it learnt that this resource holds it too.
pub async fn was_revoked(resource: &dyn Managed, operation: &Operation, state: &State) -> Result<bool> {
    let Some(key) = key_of(resource, state) else { return Ok(false) };
    Ok(usage::open(&key, operation).await?.content.revoked_ids.contains(live_id(resource.spec(), state)))
}

/// Records whether a create or an update has failed. With --continue-on-error the engine goes on to delete what the
/// resource has replaced, and it may send that delete to another process.
pub async fn note_outcome(operation: &Operation, step: &Step) {
    let stage = if step.is_ok() { Stage::Written } else { Stage::WriteFailed };
    let previous = operation.remember(|memory| std::mem::replace(&mut memory.stage, stage));
    if step.is_err() || previous == Stage::WriteFailed {
        // If notes cannot be kept, the delete fails for that same reason.
        let _ = write_failure(operation).await.and_then(|mut note| {
            note.content = step.is_err();
            note.save()
        });
    }
}

/// Why the program still needs an object that the engine wants deleted.
pub enum Need {
    None,
    Held,
    /// The program reads it with `get`, so it stays in state.
    Read,
}

/// An error where the object must not be deleted, and must not leave the state either.
pub async fn need_for(resource: &dyn Managed, operation: &Operation, state: &State) -> Result<Need> {
    let Some(key) = key_of(resource, state) else { return Ok(Need::None) };
    if write_failure(operation).await?.content {
        return Err(Error::new(Kind::FailedPrecondition, "what replaces it has failed")
            .hint("it is kept until an update succeeds, so the program can still go back to it"));
    }
    let mut note = usage::open(&key, operation).await?;
    let stage = operation.remember(|memory| memory.stage);
    if note.content.is_held(operation) {
        return Ok(Need::Held);
    }
    // A `get` does not block a replacement that deletes first, which puts another object in its place.
    if !note.content.is_read(operation) || stage == Stage::AwaitingCreate {
        // A grant is known by its value and not its ID, and a holder that comes later just gives it again.
        if canonical_id(resource, state).is_some_and(|id| key == ObjectKey::by_id(&id)) {
            note.content.add_deleter(operation);
            note.save()?;
        }
        return Ok(Need::None);
    }
    drop(note);
    if stage == Stage::Imported || Progress::of(operation).await? == Progress::Resources {
        Ok(Need::Read)
    } else {
        // The engine has checked no resource, so this may be `destroy --run-program`, after which nothing holds it.
        Err(Error::new(Kind::FailedPrecondition, "the program also reads it with `get`").hint(
            "to delete it, remove that `get`, or run `pulumi destroy` without --run-program. \
             To keep it, run `pulumi state delete` for this resource",
        ))
    }
}
