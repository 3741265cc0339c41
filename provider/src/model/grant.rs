//! Rules and bindings are values: two resources that declare the same one share one object, and one that was made
//! again under a new ID is still the same grant.
//!
//! The engine works on many resources at once, so each step here holds the run's note on its grant while it works.

use agentcloud_api::{Collection, Creation, Object, Result, id_of};

use super::run_notes::digest;
use super::usage::{self, Key};
use super::{Aftermath, Context, Declared, Failure, Live, Resource, Written, standard};

/// The ID in state after an update has found the old grant deleted, and has not made the new one.
pub const NOT_GRANTED: &str = "";

pub trait Grant: Declared {
    fn collection<'a>(&self, context: &'a Context) -> Result<Collection<'a>> {
        context.collection::<Self>()
    }

    /// Drops the fields that the collection's route holds.
    fn below_route(fields: Object) -> Object {
        fields
    }
}

fn key<R: Grant>(inputs: &R, context: &Context) -> Key {
    Key::by_identity(R::spec(), &context.project, &standard::identity(inputs))
}

fn value<R: Grant>(inputs: &R) -> Object {
    R::below_route(standard::identity(inputs))
}

/// Makes the grant, or adopts the equal one that exists.
pub async fn give<R: Grant>(inputs: &R, context: &Context) -> Written<R> {
    let mut note = key(inputs, context).note(context).await?;
    let body = R::below_route(standard::body(inputs));
    let is_not_revoked = |object: &Object| !note.content.revoked_ids.contains(id_of(object));
    let object = match inputs.collection(context)?.create(None, body, &value(inputs), &is_not_revoked).await? {
        Creation::Made(object) => {
            note.content.made = true;
            note.content.keepers.insert(digest(&context.urn));
            object
        }
        Creation::Existed(object) => {
            note.content.adopted = true;
            let noun = R::spec().noun();
            context.warn(format!(
                "adopted the existing {noun} {}. If this resource was renamed, use the `aliases` option. \
                 Should this update stop early, or another stack hold the same {noun}, a later delete can remove it; \
                 `pulumi up --refresh` restores it",
                id_of(&object)
            ));
            object
        }
    };
    super::outcome(standard::written(inputs, object)?, note.save())
}

/// Deletes the grant, unless this run has a use for it.
async fn revoke<R: Grant>(held: &Live<R>, context: &Context) -> Result<()> {
    let mut note = key(&held.inputs, context).note(context).await?;
    let (usage, collection) = (&mut note.content, held.inputs.collection(context)?);
    if usage.is_held() || usage.revoked_ids.contains(&held.id) {
        return Ok(());
    }
    let was_there = held.id != NOT_GRANTED && collection.delete_if_there(&held.id).await?;
    usage.revoked_ids.extend((held.id != NOT_GRANTED).then(|| held.id.clone()));
    if !was_there {
        for equal in all_equal(&held.inputs, context).await? {
            if usage.revoked_ids.insert(id_of(&equal).to_owned()) {
                collection.delete(id_of(&equal)).await?;
            }
        }
    }
    note.save()
}

/// The objects that equal these inputs. A grant that seemed to fail may have gone through, and may not show yet.
async fn all_equal<R: Grant>(inputs: &R, context: &Context) -> Result<Vec<Object>> {
    let collection = inputs.collection(context)?;
    collection.outlast_lag().await?;
    collection.matching(&value(inputs)).await
}

pub async fn read<R: Grant>(context: &Context, id: &str, prior: &Live<R>) -> Result<Option<Object>> {
    match id {
        NOT_GRANTED => Ok(all_equal(&prior.inputs, context).await?.pop()),
        id => prior.inputs.collection(context)?.get_or_equal(id, &value(&prior.inputs)).await,
    }
}

/// The API cannot change a grant, so the old one goes and a new one is made.
pub async fn update<R: Grant>(inputs: &R, context: &Context, prior: &Live<R>, changes: &Object) -> Written<R> {
    // With the same value, a change means that an earlier delete of it may yet take effect.
    if standard::identity(inputs) != standard::identity(&prior.inputs)
        || (prior.id != NOT_GRANTED && !changes.is_empty())
    {
        usage::release(context).await?;
        revoke(prior, context).await?;
    }
    give(inputs, context).await.map_err(|failure| match failure.aftermath {
        Aftermath::Unknown => {
            let noun = R::spec().noun();
            let not_granted = Live { id: NOT_GRANTED.into(), inputs: inputs.clone(), outputs: Default::default() };
            Failure {
                error: failure.error.context(format!("the old {noun} is deleted, but the new one is not granted")),
                aftermath: Aftermath::Assumed(not_granted),
            }
        }
        _ => failure,
    })
}

/// Where state is missing, only the platform can say which grant the ID stands for.
pub async fn delete<R: Grant + Resource>(context: &Context, id: &str, prior: Option<&Live<R>>) -> Result<()> {
    let held = match prior {
        Some(prior) => Some(prior.clone()),
        None => R::read(context, id, None).await?,
    };
    match held {
        Some(held) => revoke(&held, context).await,
        None => Ok(()),
    }
}
