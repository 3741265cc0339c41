//! The behaviour of grants, which are role rules and role bindings.
//!
//! A grant is identified by its value: two resources that declare the same one share one object, and one that was
//! recreated under a new ID is still the same grant. The engine works on many resources at once, so each write locks
//! the grant's usage record while it works.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use agentcloud_api::{Collection, Creation, Error, Event, Freshness, Hint, Kind, Object, Result, id_of, text_of};
use agentcloud_protocol::split_urn;

use super::live::{Aftermath, Declared, Failure, Live, Written, outcome};
use super::resource::Resource;
use super::standard;
use crate::model::usage::{self, Usage};
use crate::model::{Context, Declarer, Field, ObjectKey, Operation, Problem, Progress, Properties};

pub trait Grant: Declared {
    /// Rules that span several inputs. Any value may be unknown or secret.
    fn check(inputs: &Properties) -> Option<Problem>;

    /// This grant as a platform that tidies grants is likely to store it.
    fn tidied(&self) -> Self;

    /// Whether the platform may have worked out its value `theirs` from our inputs. `""` means not set.
    fn may_derive(&self, field: &str, theirs: &str) -> bool;
}

impl<R: Grant> Resource for R {
    const VERIFIES_ITS_WRITES: bool = true;

    fn check(inputs: &Properties) -> Option<Problem> {
        <R as Grant>::check(inputs)
    }

    async fn declare(operation: &Operation, old_inputs: &Properties, inputs: &Properties) -> Result<Option<Problem>> {
        let Some(key) = ObjectKey::by_inputs(R::spec(), inputs) else { return Ok(None) };
        let declarer = Declarer { urn: operation.urn.clone(), is_new: old_inputs.is_empty() };
        if let Some(other) = operation.run.other_declarer(&key, declarer) {
            operation.warn(format!(
                "\"{}\" and \"{}\" are the same {}, which the platform holds only once; remove one of them",
                split_urn(&other.urn).1,
                operation.name,
                R::spec().noun()
            ));
        }
        // Another resource's replacement may delete the grant before this one's Diff.
        if ObjectKey::by_inputs(R::spec(), old_inputs).as_ref() == Some(&key) {
            usage::keep(&key, operation).await?;
        }
        Ok(None)
    }

    fn object_key(_canonical_id: &str, outputs: &Properties) -> Option<ObjectKey> {
        ObjectKey::by_inputs(R::spec(), outputs)
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        give(self, context).await
    }

    async fn read(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<Option<Live<Self>>> {
        let mut found = if id.is_empty() { None } else { standard::collection::<R>(context)?.get(id).await? };
        if let (None, Some(prior)) = (&found, prior) {
            found = equal_grants(prior, context, Freshness::CaughtUp).await?.pop();
        }
        found.map(Live::decode).transpose()
    }

    /// The API cannot update a grant, so the old one is deleted and a new one is created.
    async fn update(&self, context: &Context, prior: &Live<Self>, changes: Object) -> Written<Self> {
        let must_revoke = match prior.id.is_empty() {
            true => standard::identity(self) != standard::identity(&prior.inputs),
            // After a failure, the grant in state may be half deleted, or may not be the one that was asked for.
            false => context.intent.is_retry || !changes.is_empty(),
        };
        if must_revoke {
            usage::release(context).await?;
            revoke(prior, context).await?;
        }
        give(self, context).await.map_err(|failure| match failure.aftermath {
            Aftermath::Unknown => {
                let problem = format!("the old {} is deleted, but the new one is not granted", R::spec().noun());
                let aftermath = Aftermath::Assumed(Live::assumed(String::new(), self));
                Failure { error: failure.error.context(problem), aftermath }
            }
            _ => failure,
        })
    }

    /// With no usable state, the grant is read first, to learn which one the ID stands for.
    async fn delete(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<()> {
        let held = match prior {
            Some(prior) => Some(prior.clone()),
            None => Self::read(context, id, None).await?,
        };
        let Some(held) = held else { return Ok(()) };
        let progress = Progress::of(context).await?;
        revoke(&held, context).await?;
        explain_unseen_holders(R::spec().noun(), progress, context);
        Ok(())
    }

    async fn delete_duplicate(context: &Context, prior: &Live<Self>) -> Result<bool> {
        let mut note = usage::open(&key(&prior.inputs, context), context).await?;
        let was_duplicate = revoke_duplicate(prior, &mut note.content, context).await?;
        note.save().map(|()| was_duplicate)
    }
}

fn collection<'a, R: Grant>(inputs: &R, context: &'a Context) -> Result<Collection<'a>> {
    Ok(standard::collection::<R>(context)?.about(&standard::body(inputs)))
}

fn key<R: Grant>(inputs: &R, context: &Context) -> ObjectKey {
    ObjectKey::by_identity(R::spec(), &context.project, &standard::identity(inputs))
}

async fn equal_grants<R: Grant>(held: &Live<R>, context: &Context, freshness: Freshness) -> Result<Vec<Object>> {
    collection(&held.inputs, context)?.fresh(freshness).matching(&standard::identity(&held.inputs)).await
}

/// Makes or adopts the grant, and notes it under the platform's spelling as well, since a delete goes by that.
async fn give<R: Grant>(inputs: &R, context: &Context) -> Written<R> {
    let mut revoked_meanwhile = BTreeSet::new();
    loop {
        let live = make_or_adopt(inputs, context, &revoked_meanwhile).await?;
        let keep_unless_revoked = |usage: &mut Usage| {
            usage.add_keeper(context);
            usage.revoked_ids.contains(&live.id)
        };
        match usage::change(&key(&live.inputs, context), context, keep_unless_revoked).await {
            Ok(true) if revoked_meanwhile.insert(live.id.clone()) => {}
            Ok(true) => {
                let problem = format!("the platform answers with {}, which this update has just revoked", live.id);
                return Err(Error::new(Kind::FailedPrecondition, problem).hint("run `pulumi up` again").into());
            }
            noted => return outcome(live, noted.map(drop)),
        }
    }
}

async fn make_or_adopt<R: Grant>(inputs: &R, context: &Context, revoked: &BTreeSet<String>) -> Written<R> {
    let mut note = usage::open(&key(inputs, context), context).await?;
    let grants = collection(inputs, context)?;
    let noun = R::spec().noun();
    let is_in_force =
        |object: &Object| !revoked.contains(id_of(object)) && !note.content.revoked_ids.contains(id_of(object));

    let identity = standard::identity(inputs);
    let tidied = standard::identity(&inputs.tidied());
    let is_conflict = |error: &Error| error.is_api_status(409) && !error.is_unconfirmed;
    let mut creation = grants.create(standard::body(inputs), &identity, &is_in_force).await;
    if creation.as_ref().is_err_and(is_conflict) && tidied != identity {
        creation = grants.create(standard::body(inputs), &tidied, &is_in_force).await;
    }
    let object = match creation {
        Ok(Creation::Made(object)) => match difference(inputs, &object) {
            Some(error) => return Err(revoked_at_once(inputs, &grants, object, error).await),
            None => object,
        },
        Ok(Creation::Existed(object)) => {
            context.warn(format!(
                "adopted the existing {noun} {}. If this resource was renamed, use the `aliases` option. \
                 Should this update stop early, or another stack hold the same {noun}, a later delete can remove it; \
                 `pulumi up --refresh` restores it",
                id_of(&object)
            ));
            object
        }
        Err(error) if is_conflict(&error) => {
            let hint = format!(
                "the platform may have this {noun} in another form, such as a user's ID in place of an e-mail address; \
                 write the platform's form in the program"
            );
            return Err(error.hint(hint).into());
        }
        Err(error) => return Err(error.into()),
    };
    note.content.add_keeper(context);
    outcome(standard::written(inputs, object, context).await?, note.save())
}

/// The error if the grant that was made differs from the inputs. An API that ignores an unknown field may grant more
/// than was asked for.
fn difference<R: Grant>(inputs: &R, made: &Object) -> Option<Error> {
    let spec = R::spec();
    let wanted = standard::identity(inputs);
    let differs = |field: &&Field| {
        let theirs = text_of(made, field.key);
        !field.equality.holds_for_text(text_of(&wanted, field.key), theirs) && !inputs.may_derive(field.key, theirs)
    };
    let field = spec.identity().find(differs)?;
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
            Failure { error, aftermath: Aftermath::Assumed(Live::assumed(id, inputs)) }
        }
    }
}

/// Deletes the grant, unless a resource in this run still holds it. Its ID is empty if a failed update left none.
async fn revoke<R: Grant>(held: &Live<R>, context: &Context) -> Result<()> {
    let mut note = usage::open(&key(&held.inputs, context), context).await?;
    let usage = &mut note.content;
    if usage.is_held(context) {
        revoke_duplicate(held, usage, context).await?;
        return note.save();
    }
    let grants = collection(&held.inputs, context)?;
    if !held.id.is_empty() {
        let was_revoked_already = !usage.revoked_ids.insert(held.id.clone());
        if was_revoked_already || grants.delete_if_there(&held.id).await? {
            return note.save();
        }
    }
    // The grant may have been made again under a new ID, even just before this run.
    for equal in equal_grants(held, context, Freshness::CaughtUp).await? {
        if usage.revoked_ids.insert(id_of(&equal).to_owned()) {
            grants.delete(id_of(&equal)).await?;
        }
    }
    note.save()
}

/// On an API that allows equal grants, deletes ours if another one stays for the resource that holds the same value.
async fn revoke_duplicate<R: Grant>(held: &Live<R>, usage: &mut Usage, context: &Context) -> Result<bool> {
    // The first read usually shows that there is no duplicate. Only the second is sure that the other one still exists.
    for freshness in [Freshness::Current, Freshness::CaughtUp] {
        let mut equal = equal_grants(held, context, freshness).await?;
        equal.retain(|grant| !usage.revoked_ids.contains(id_of(grant)));
        if equal.len() < 2 || !equal.iter().any(|grant| id_of(grant) == held.id) {
            return Ok(false);
        }
    }
    collection(&held.inputs, context)?.delete(&held.id).await?;
    Ok(usage.revoked_ids.insert(held.id.clone()))
}

/// The engine does not show the provider a resource that `--target` or `--exclude` leaves out, nor say that it does so.
/// It is likely if the provider has been shown no resource at all.
fn explain_unseen_holders(noun: &str, progress: Progress, context: &Context) {
    if progress == Progress::NoProgram || context.run.has_explained_revoking.swap(true, Ordering::Relaxed) {
        return;
    }
    let message = format!(
        "--target and --exclude hide the program's other resources from the provider. \
         If one of them declares the same {noun}, `pulumi up --refresh` restores it"
    );
    context.call.report(if progress == Progress::ProviderOnly {
        Event::Warning(message)
    } else {
        Event::Notice(message)
    });
}
