//! The steps of an ordinary create, for the default and for resources that rearrange them.

use serde_json::Value as Json;

use super::{Context, Declared, Failure, Live, Written};
use agentcloud_api::{Creation, Error, Kind, Object, id_of};

/// The inputs that are set, under their wire names.
pub fn body<R: Declared>(inputs: &R) -> Object {
    let Ok(Json::Object(mut body)) = serde_json::to_value(inputs) else { return Object::new() };
    body.retain(|_, value| !value.is_null());
    body
}

/// The inputs that tell this object from all others, with null for one that is not set.
pub fn identity<R: Declared>(inputs: &R) -> Object {
    let mut body = body(inputs);
    R::spec()
        .identity()
        .map(|field| (field.wire_name.to_owned(), body.remove(field.wire_name).unwrap_or_default()))
        .collect()
}

pub async fn create<R: Declared>(
    inputs: &R,
    context: &Context,
    exists: &(dyn Fn(&Object) -> bool + Sync),
) -> Written<R> {
    let creation = context.collection::<R>()?.create(None, body(inputs), &identity(inputs), exists).await?;
    only_if_new(inputs, creation, context)
}

pub fn only_if_new<R: Declared>(inputs: &R, creation: Creation, context: &Context) -> Written<R> {
    match creation {
        Creation::Made(object) => made(inputs, object),
        Creation::Existed(object) => Err(already_exists::<R>(&object, context).into()),
    }
}

/// The object exists now, so state has to hold it even if the rest of the reply makes no sense.
pub fn made<R: Declared>(inputs: &R, object: Object) -> Written<R> {
    let id = id_of(&object).to_owned();
    let partial = || Some(Live { id, inputs: inputs.clone(), outputs: Default::default() });
    Live::decode(object).map_err(|error| Failure { error, partial: partial() })
}

/// Aliases come first: importing after a rename makes the next `up` delete the object.
pub fn already_exists<R: Declared>(object: &Object, context: &Context) -> Error {
    let id = R::spec().canonical_id(&context.project, id_of(object));
    let import = format!("pulumi import {} {} {}", R::spec().token(), shell_word(&context.name), shell_word(&id));
    Error::new(Kind::FailedPrecondition, format!("it already exists, as {id}")).hint(format!(
        "if the resource was renamed in the program, give its old name in the `aliases` option.\n  \
         If you are using --replace, set the `deleteBeforeReplace` option.\n  \
         Only if this stack does not hold the object, run: {import}"
    ))
}

fn shell_word(text: &str) -> String {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c)) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
