//! Hides a resource's types behind one interface, so that the lifecycle is compiled once.

use std::marker::PhantomData;

use futures::future::BoxFuture;
use serde_json::Value as Json;

use super::{Context, Failure, Live, Operation, Problem, Properties, Resource, Spec, Written, standard};
use agentcloud_api::{ApiMap, Error, Object, Result, id_of};

type Write<'a> = BoxFuture<'a, std::result::Result<Object, Failure<Object>>>;

/// A type-erased `Resource`, which takes and returns JSON objects keyed by `Field::key`.
pub trait Managed: Sync {
    fn spec(&self) -> &'static Spec;
    fn check(&self, inputs: &Properties) -> Option<Problem>;
    fn likely_mistake(&self, inputs: &Properties) -> Option<&'static str>;
    fn unfinished(&self, state: &Properties, map: &ApiMap) -> Option<&'static str>;
    fn announce_update(&self, operation: &Operation, state: &Properties);
    fn create<'a>(&self, context: &'a Context, inputs: Object) -> Write<'a>;
    fn read<'a>(&self, context: &'a Context, id: &'a str, prior: Object) -> BoxFuture<'a, Result<Option<Object>>>;
    /// Reads the object again after a write. Outputs that `written` already has are kept.
    fn read_again<'a>(&self, context: &'a Context, inputs: Object, written: Object) -> BoxFuture<'a, Result<Object>>;
    fn update<'a>(&self, context: &'a Context, inputs: Object, prior: Object, changes: Object) -> Write<'a>;
    fn delete<'a>(&self, context: &'a Context, id: &'a str, prior: Object) -> BoxFuture<'a, Result<()>>;
    fn list<'a>(&self, context: &'a Context, fields: Object) -> BoxFuture<'a, Result<Vec<Object>>>;
}

pub const fn managed<R: Resource>() -> &'static dyn Managed {
    &Typed::<R>(PhantomData)
}

struct Typed<R>(PhantomData<R>);

impl<R: Resource> Managed for Typed<R> {
    fn spec(&self) -> &'static Spec {
        R::spec()
    }

    fn check(&self, inputs: &Properties) -> Option<Problem> {
        R::check(inputs)
    }

    fn likely_mistake(&self, inputs: &Properties) -> Option<&'static str> {
        R::likely_mistake(inputs)
    }

    fn unfinished(&self, state: &Properties, map: &ApiMap) -> Option<&'static str> {
        R::unfinished(state, map)
    }

    fn announce_update(&self, operation: &Operation, state: &Properties) {
        R::announce_update(operation, state);
    }

    fn create<'a>(&self, context: &'a Context, inputs: Object) -> Write<'a> {
        Box::pin(async {
            let inputs = decode_inputs::<R>(inputs)?;
            encode_written(&inputs, inputs.create(&context.about(standard::body(&inputs))).await)
        })
    }

    fn read<'a>(&self, context: &'a Context, id: &'a str, prior: Object) -> BoxFuture<'a, Result<Option<Object>>> {
        Box::pin(async {
            let prior = Live::<R>::decode(prior).ok();
            let live = R::read(&about(context, prior.as_ref()), id, prior.as_ref()).await?;
            Ok(live.map(|live| encode(prior.as_ref().map(|prior| &prior.inputs), live)))
        })
    }

    fn read_again<'a>(&self, context: &'a Context, inputs: Object, written: Object) -> BoxFuture<'a, Result<Object>> {
        Box::pin(async move {
            let inputs = decode_inputs::<R>(inputs)?;
            let found = context.about(standard::body(&inputs)).collection::<R>()?.get(id_of(&written)).await?;
            let mut object = encode(Some(&inputs), Live::decode(found.ok_or_else(standard::gone)?)?);
            // The write has waited for its outputs, and a read may not show them yet.
            for field in &R::spec().outputs {
                let value = written.get(field.key).cloned().unwrap_or_default();
                if field.changes_with_every_update() || !(value.is_null() || value == "") {
                    object.insert(field.key.into(), value);
                }
            }
            Ok(object)
        })
    }

    fn update<'a>(&self, context: &'a Context, inputs: Object, prior: Object, changes: Object) -> Write<'a> {
        Box::pin(async {
            let inputs = decode_inputs::<R>(inputs)?;
            let damaged = |_| Error::invalid("its state lacks a property").hint("run `pulumi refresh`");
            let prior = Live::decode(prior).map_err(damaged)?;
            encode_written(&inputs, inputs.update(&context.about(standard::body(&inputs)), &prior, changes).await)
        })
    }

    fn delete<'a>(&self, context: &'a Context, id: &'a str, prior: Object) -> BoxFuture<'a, Result<()>> {
        Box::pin(async {
            let prior = Live::decode(prior).ok();
            R::delete(&about(context, prior.as_ref()), id, prior.as_ref()).await
        })
    }

    fn list<'a>(&self, context: &'a Context, fields: Object) -> BoxFuture<'a, Result<Vec<Object>>> {
        Box::pin(R::list(context, fields))
    }
}

fn about<R: Resource>(context: &Context, prior: Option<&Live<R>>) -> Context {
    context.about(prior.map(|prior| standard::body(&prior.inputs)).unwrap_or_default())
}

fn decode_inputs<R: Resource>(inputs: Object) -> Result<R> {
    // The decoder's own message could quote a secret.
    serde_json::from_value(inputs.into()).map_err(|_| Error::invalid("an input is missing or of the wrong type"))
}

fn encode<R: Resource>(wanted: Option<&R>, mut live: Live<R>) -> Object {
    if let Some(wanted) = wanted {
        wanted.reconcile(&mut live);
    }
    match serde_json::to_value(live) {
        Ok(Json::Object(object)) => object,
        _ => Object::new(),
    }
}

fn encode_written<R: Resource>(wanted: &R, written: Written<R>) -> std::result::Result<Object, Failure<Object>> {
    let encode = |live| encode(Some(wanted), live);
    written.map(encode).map_err(|failure| failure.map(encode))
}
