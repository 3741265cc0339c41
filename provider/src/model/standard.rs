//! The steps of an ordinary write, for the default and for resources that rearrange them.

use std::borrow::Cow;
use std::time::Duration;

use agentcloud_api::{Creation, Error, Freshness, Goal, Kind, Limit, Object, Phase, Result, id_of};
use serde_json::Value as Json;

use super::{Aftermath, Context, Declared, Failure, Live, ObjectKind, Written, outcome};

const PROVISIONING: Limit = Limit::Time(Duration::from_secs(20 * 60));

/// The inputs that are set and that the API takes, under their keys.
pub fn body<R: Declared>(inputs: &R) -> Object {
    let Ok(Json::Object(mut body)) = serde_json::to_value(inputs) else { return Object::new() };
    body.retain(|_, value| !value.is_null());
    without_local::<R>(body)
}

pub fn without_local<R: Declared>(mut fields: Object) -> Object {
    for field in R::spec().local_inputs() {
        fields.remove(field.key);
    }
    fields
}

/// The inputs that tell this object from all others, with null for one that is not set.
pub fn identity<R: Declared>(inputs: &R) -> Object {
    let mut body = body(inputs);
    R::spec().identity().map(|field| (field.key.to_owned(), body.remove(field.key).unwrap_or_default())).collect()
}

type Posted<R> = std::result::Result<Object, Failure<Live<R>>>;

pub async fn post<R: Declared>(inputs: &R, context: &Context) -> Posted<R> {
    let creation = context.collection::<R>()?.create(body(inputs), &identity(inputs), &|_| true).await?;
    only_if_new::<R>(creation, context)
}

pub fn only_if_new<R: Declared>(creation: Creation, context: &Context) -> Posted<R> {
    match creation {
        Creation::Made(object) => Ok(object),
        Creation::Existed(object) => {
            Err(Failure { error: already_exists::<R>(&object, context), aftermath: Aftermath::NameTaken(object) })
        }
    }
}

/// The object after the changes. With none, it is only read.
pub async fn patch<R: Declared>(prior: &Live<R>, changes: Object, context: &Context) -> Result<Object> {
    let collection = context.collection::<R>()?;
    if !changes.is_empty() {
        let object = collection.update(&prior.id, changes, &context.subject).await?;
        // A retry may send values that the platform already has, so a stale read with an old status would look current.
        let may_be_old = context.intent.is_retry && R::spec().object_kind == ObjectKind::Provisioned;
        if !may_be_old || collection.phase(&object) == Phase::Working {
            return Ok(object);
        }
    }
    collection.fresh(Freshness::CaughtUp).get(&prior.id).await?.ok_or_else(gone)
}

pub fn gone() -> Error {
    Error::new(Kind::NotFound, "the API no longer has it").hint("run `pulumi up --refresh`")
}

/// Decodes a write's reply, and reads the object if the reply is incomplete. The object exists now, so a failure still
/// carries partial state.
pub async fn written<R: Declared>(inputs: &R, object: Object, context: &Context) -> Written<R> {
    let id = id_of(&object).to_owned();
    let decoded = match Live::decode(object) {
        Err(_) => async { Live::decode(context.collection::<R>()?.get(&id).await?.ok_or_else(gone)?) }.await,
        live => live,
    };
    let assumed = || Aftermath::Assumed(Live { id, inputs: inputs.clone(), outputs: Default::default() });
    decoded.map_err(|error| Failure { error, aftermath: assumed() })
}

/// The object that was written, once it is ready for use.
pub async fn settled<R: Declared>(inputs: &R, mut object: Object, context: &Context) -> Written<R> {
    let waited = match R::spec().object_kind {
        ObjectKind::Provisioned => wait_until_settled::<R>(&mut object, context).await,
        ObjectKind::Plain | ObjectKind::Grant => Ok(()),
    };
    outcome(written(inputs, object, context).await?, waited)
}

async fn wait_until_settled<R: Declared>(object: &mut Object, context: &Context) -> Result<()> {
    const NEXT_STEP: &str = "the next `pulumi up` looks again, and never replaces it by itself. \
        To start over, use `pulumi up --replace` with the `deleteBeforeReplace` option";
    let (collection, id) = (context.collection::<R>()?, id_of(object).to_owned());
    let look = || collection.look(&id);
    collection.wait_for_work((R::spec().noun(), Goal::Settled, NEXT_STEP), PROVISIONING, object, look).await
}

/// The error for a name that is taken. Its hint suggests an import last, since importing an object that another stack
/// holds would let either stack delete it.
fn already_exists<R: Declared>(object: &Object, context: &Context) -> Error {
    let id = R::spec().canonical_id(&context.project, id_of(object));
    let import = format!("pulumi import {} {} {}", R::spec().token(), quoted(&context.name), quoted(&id));
    Error::new(Kind::FailedPrecondition, format!("it already exists, as {id}")).hint(format!(
        "if the resource was renamed in the program, give its old name in the `aliases` option.\n  \
         If you are using --replace, `replacementTrigger` or `replaceWith`, set the `deleteBeforeReplace` option.\n  \
         If another stack holds the object, read it with `get`, give this one another name, or use `pulumi state move`.\n  \
         Only if no stack holds the object, run: {import}"
    ))
}

/// A shell cannot take a word with a null byte, so then a placeholder stands in.
fn quoted(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or("NAME".into())
}
