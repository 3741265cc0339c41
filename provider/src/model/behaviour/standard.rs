//! The steps of an ordinary write, for the default and for resources that rearrange them.

use std::time::Duration;

use agentcloud_api::{ApiMap, Collection, Creation, Error, Freshness, Goal, Kind, Limit, Object, Phase, Result, id_of};
use serde_json::Value as Json;

use super::live::{Aftermath, Declared, Failure, Live, Written, outcome};
use crate::model::{Context, State};

const PROVISIONING: Limit = Limit::Time(Duration::from_secs(20 * 60));

pub fn collection<R: Declared>(context: &Context) -> Result<Collection<'_>> {
    Ok(context.collection_named(R::spec().collection)?.about(&context.subject))
}

/// The inputs that are set and that the API takes, under their keys.
pub fn body<R: Declared>(inputs: &R) -> Object {
    let Ok(Json::Object(mut body)) = serde_json::to_value(inputs) else { return Object::new() };
    body.retain(|key, value| !value.is_null() && R::spec().local_inputs().all(|field| field.key != key));
    body
}

/// The inputs that tell this object from all others, with null for one that is not set.
pub fn identity<R: Declared>(inputs: &R) -> Object {
    let mut body = body(inputs);
    R::spec().identity().map(|field| (field.key.to_owned(), body.remove(field.key).unwrap_or_default())).collect()
}

pub async fn post<R: Declared>(inputs: &R, context: &Context) -> std::result::Result<Object, Failure<Live<R>>> {
    match collection::<R>(context)?.create(body(inputs), &identity(inputs), &|_| true).await? {
        Creation::Made(object) => Ok(object),
        Creation::Existed(object) => {
            let id = R::spec().canonical_id(&context.project, id_of(&object));
            let error = Error::new(Kind::FailedPrecondition, format!("it already exists, as {id}"));
            Err(Failure { error, aftermath: Aftermath::NameTaken(object) })
        }
    }
}

pub async fn send_changes<R: Declared>(prior: &Live<R>, changes: Object, context: &Context) -> Result<Object> {
    let hidden = R::spec().inputs.iter().filter(|field| !field.is_confirmed_by_reads());
    let hidden: Vec<&str> = hidden.map(|field| field.key).collect();
    collection::<R>(context)?.update(&prior.id, changes, &body(&prior.inputs), &hidden).await
}

/// The object after the changes. With none, it is only read.
pub async fn patch<R: Declared>(prior: &Live<R>, changes: Object, context: &Context) -> Result<Object> {
    let collection = collection::<R>(context)?;
    if !changes.is_empty() {
        let object = send_changes(prior, changes, context).await?;
        // A retry may send values that the platform already has, so a stale read with an old status would look current.
        let may_be_old = context.intent.is_retry && R::spec().is_provisioned;
        if !may_be_old || collection.phase(&object) == Phase::Working {
            return Ok(object);
        }
    }
    collection.fresh(Freshness::CaughtUp).get(&prior.id).await?.ok_or_else(gone)
}

pub async fn delete<R: Declared>(context: &Context, id: &str, prior: Option<&Live<R>>) -> Result<()> {
    let collection = collection::<R>(context)?;
    let was_there = collection.delete_if_there(id).await?;
    let Some(prior) = prior.filter(|_| !was_there) else { return Ok(()) };
    // Under a wrong `fields.id` in the map, state got an ID that the object never had. The delete is done either way.
    let namesakes = collection.matching(&identity(&prior.inputs)).await.unwrap_or_default();
    if let Some(other) = namesakes.iter().map(id_of).find(|other| *other != id && !collection.has_made(other)) {
        let noun = R::spec().noun();
        context.warn(format!(
            "the platform has no {noun} {id}, but the {noun} {other} has its name. That one was not deleted, \
             since nothing shows that this stack made it"
        ));
    }
    Ok(())
}

pub fn gone() -> Error {
    Error::new(Kind::NotFound, "the API no longer has it").hint("run `pulumi up --refresh`")
}

/// Decodes a write's reply, and reads the object if the reply is incomplete. The object exists now, so a failure still
/// carries partial state.
pub async fn written<R: Declared>(inputs: &R, object: Object, context: &Context) -> Written<R> {
    let id = id_of(&object).to_owned();
    let decoded = match Live::decode(object) {
        Err(_) => async { Live::decode(collection::<R>(context)?.get(&id).await?.ok_or_else(gone)?) }.await,
        live => live,
    };
    let assumed = || Aftermath::Assumed(Live::assumed(id, inputs));
    decoded.map_err(|error| Failure { error, aftermath: assumed() })
}

/// The object that was written, once it is ready for use.
pub async fn when_ready<R: Declared>(inputs: &R, mut object: Object, context: &Context) -> Written<R> {
    let waited = if R::spec().is_provisioned { wait_until_ready::<R>(&mut object, context).await } else { Ok(()) };
    outcome(written(inputs, object, context).await?, waited)
}

async fn wait_until_ready<R: Declared>(object: &mut Object, context: &Context) -> Result<()> {
    const NEXT_STEP: &str = "the next `pulumi up` looks again, and never replaces it by itself. \
        To start over, use `pulumi up --replace` with the `deleteBeforeReplace` option";
    let collection = collection::<R>(context)?;
    let id = id_of(object).to_owned();
    let look = || collection.look(&id);
    collection.wait_for_work((R::spec().noun(), Goal::Settled, NEXT_STEP), PROVISIONING, object, look).await
}

/// Whether state shows an object that is still being provisioned, or whose provisioning has failed.
pub fn is_provisioning<R: Declared>(state: &State, map: &ApiMap) -> bool {
    let has_status = || map.collection(R::spec().collection).is_ok_and(|it| it.name_of("status").is_some());
    match map.statuses.phase(state.text("status").unwrap_or_default()) {
        _ if !R::spec().is_provisioned => false,
        Phase::Settled => false,
        Phase::Missing => has_status(),
        // An object that was ready may later get a status that the map does not know, and that is no failure.
        Phase::Unknown => state.private.unfinished.is_some(),
        _ => true,
    }
}
