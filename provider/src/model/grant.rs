//! Create, read, update and delete for grants, which are role rules and role bindings.
//!
//! A grant is identified by its value: two resources that declare the same one share one object, and one that was
//! recreated under a new ID is still the same grant. The engine works on many resources at once, so each write locks
//! the grant's usage record (see `usage`) while it works.

use agentcloud_api::{Collection, Creation, Error, Freshness, Hint, Kind, Object, Result, id_of, text_of};

use super::run_notes::digest;
use super::usage::{self, Key};
use super::{Aftermath, Context, Declared, Failure, Live, Resource, Written, standard};

/// The ID in state when an update has deleted the old grant, but has failed to create the new one.
pub const NOT_GRANTED: &str = "";

pub trait Grant: Declared {
    /// Whether the platform's value `theirs` is equivalent to ours, although it differs. `""` means not set.
    fn is_equivalent(&self, field: &str, theirs: &str) -> bool;
}

fn collection<'a, R: Grant>(inputs: &R, context: &'a Context) -> Result<Collection<'a>> {
    Ok(context.collection::<R>()?.about(&standard::body(inputs)))
}

fn key<R: Grant>(inputs: &R, context: &Context) -> Key {
    Key::by_identity(R::spec(), &context.project, &standard::identity(inputs))
}

/// Makes the grant, or adopts the equal one that exists.
pub async fn give<R: Grant>(inputs: &R, context: &Context) -> Written<R> {
    let mut note = key(inputs, context).note(context).await?;
    let (grants, body, identity) = (collection(inputs, context)?, standard::body(inputs), standard::identity(inputs));
    let is_not_revoked = |object: &Object| !note.content.revoked_ids.contains(id_of(object));
    let object = match grants.create(body, &identity, &is_not_revoked).await? {
        Creation::Made(object) => {
            if let Some(error) = difference(inputs, &object) {
                return Err(revoked_at_once(inputs, &grants, object, error).await);
            }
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
    super::outcome(standard::written(inputs, object, context).await?, note.save())
}

/// The error if the grant that was made differs from the inputs. An API that ignores an unknown field may grant more
/// than was asked for.
fn difference<R: Grant>(inputs: &R, made: &Object) -> Option<Error> {
    let (spec, wanted) = (R::spec(), standard::identity(inputs));
    let differs = |name: &str| {
        !text_of(made, name).eq_ignore_ascii_case(text_of(&wanted, name))
            && !inputs.is_equivalent(name, text_of(made, name))
    };
    let field = spec.identity().find(|field| differs(field.key))?;
    let fault = match text_of(made, field.key) {
        "" => format!("no {}, though it was sent one", field.name),
        _ => format!("another {} than it was sent", field.name),
    };
    let entry = format!("fields.{} in [collections.{}]", field.key, spec.collection);
    let problem = format!("the platform made a {} with {fault}", spec.noun());
    Some(Error::new(Kind::FailedPrecondition, problem).hint(Hint::Map(entry)))
}

/// Deletes a wrongly made grant. If that fails too, state keeps it, so that the next update or a destroy removes it.
async fn revoked_at_once<R: Grant>(
    inputs: &R,
    grants: &Collection<'_>,
    made: Object,
    mut error: Error,
) -> Failure<Live<R>> {
    let id = id_of(&made).to_owned();
    match grants.about(&made).delete(&id).await {
        Ok(()) => {
            error.message += ", so it was revoked at once";
            error.into()
        }
        Err(refusal) => {
            error.message += &format!(". That grant, {id}, is in force, as it could not be revoked: {refusal}");
            let live = Live { id, inputs: inputs.clone(), outputs: Default::default() };
            Failure { error, aftermath: Aftermath::Assumed(live) }
        }
    }
}

/// Deletes the grant, unless a resource in this run still holds it.
async fn revoke<R: Grant>(held: &Live<R>, context: &Context) -> Result<()> {
    let mut note = key(&held.inputs, context).note(context).await?;
    let (usage, grants) = (&mut note.content, collection(&held.inputs, context)?);
    if usage.is_held() || usage.revoked_ids.contains(&held.id) {
        return Ok(());
    }
    let was_there = held.id != NOT_GRANTED && grants.delete_if_there(&held.id).await?;
    usage.revoked_ids.extend((held.id != NOT_GRANTED).then(|| held.id.clone()));
    if !was_there {
        for equal in all_equal(&held.inputs, context).await? {
            if usage.revoked_ids.insert(id_of(&equal).to_owned()) {
                grants.delete(id_of(&equal)).await?;
            }
        }
    }
    note.save()
}

/// The grants that equal these inputs. It waits for reads to catch up, as a create that seemed to fail may have gone
/// through just before this run.
async fn all_equal<R: Grant>(inputs: &R, context: &Context) -> Result<Vec<Object>> {
    collection(inputs, context)?.fresh(Freshness::CaughtUp).matching(&standard::identity(inputs)).await
}

pub async fn read<R: Grant>(context: &Context, id: &str, prior: Option<&Live<R>>) -> Result<Option<Live<R>>> {
    let found = match prior {
        None => context.collection::<R>()?.get(id).await?,
        Some(prior) if id == NOT_GRANTED => all_equal(&prior.inputs, context).await?.pop(),
        Some(prior) => match collection(&prior.inputs, context)?.get(id).await? {
            None => all_equal(&prior.inputs, context).await?.pop(),
            found => found,
        },
    };
    found.map(Live::decode).transpose()
}

/// The API cannot update a grant, so the old one is deleted and a new one is created.
pub async fn update<R: Grant>(inputs: &R, context: &Context, prior: &Live<R>) -> Written<R> {
    // After a failure, the grant in state may be half deleted, or may not be the one that was asked for.
    let may_be_revoked = context.intent.is_retry && prior.id != NOT_GRANTED;
    if may_be_revoked || standard::identity(inputs) != standard::identity(&prior.inputs) {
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

/// Deletes a grant. With no usable state, it is read first, to learn which grant the ID stands for.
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
