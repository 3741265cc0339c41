//! Hides a resource's types behind one interface, so that the lifecycle is compiled once.

use std::marker::PhantomData;

use agentcloud_api::{ApiMap, Error, Object, Result};
use futures::future::BoxFuture;
use serde_json::Value as Json;

use super::live::{Failure, Live, Written};
use super::resource::Resource;
use super::standard;
use crate::model::{Context, ObjectKey, Operation, Problem, Properties, Spec, State};

type Write<'a> = BoxFuture<'a, std::result::Result<Object, Failure<Object>>>;
type Reply<'a, T> = BoxFuture<'a, Result<T>>;

/// A type-erased `Resource`, which takes and returns JSON objects keyed by `Field::key`.
pub trait Managed: Sync {
    fn spec(&self) -> &'static Spec;
    fn check(&self, inputs: &Properties) -> Option<Problem>;
    fn verifies_its_writes(&self) -> bool;
    fn declare<'a>(
        &self,
        operation: &'a Operation,
        old: &'a Properties,
        new: &'a Properties,
    ) -> Reply<'a, Option<Problem>>;
    fn object_key(&self, canonical_id: &str, outputs: &Properties) -> Option<ObjectKey>;
    fn unfinished(&self, state: &State, ignored: &[&str], map: &ApiMap) -> Option<&'static str>;
    fn announce_update(&self, operation: &Operation, state: &State, ignored: &[&str]);
    fn create<'a>(&self, context: &'a Context, inputs: Object) -> Write<'a>;
    fn read<'a>(&self, context: &'a Context, id: &'a str, prior: Object) -> Reply<'a, Option<Object>>;
    /// Reads the object alone, for its inputs. Unlike `read`, this looks at no builds or deployments.
    fn read_inputs<'a>(&self, context: &'a Context, id: &'a str, inputs: Object) -> Reply<'a, Object>;
    fn update<'a>(&self, context: &'a Context, inputs: Object, prior: Object, changes: Object) -> Write<'a>;
    fn delete<'a>(&self, context: &'a Context, id: &'a str, prior: Object) -> Reply<'a, ()>;
    fn delete_duplicate<'a>(&self, context: &'a Context, prior: Object) -> Reply<'a, bool>;
    fn list<'a>(&self, context: &'a Context, fields: Object) -> Reply<'a, Vec<Object>>;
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

    fn verifies_its_writes(&self) -> bool {
        R::VERIFIES_ITS_WRITES
    }

    fn declare<'a>(
        &self,
        operation: &'a Operation,
        old: &'a Properties,
        new: &'a Properties,
    ) -> Reply<'a, Option<Problem>> {
        Box::pin(R::declare(operation, old, new))
    }

    fn object_key(&self, canonical_id: &str, outputs: &Properties) -> Option<ObjectKey> {
        R::object_key(canonical_id, outputs)
    }

    fn unfinished(&self, state: &State, ignored: &[&str], map: &ApiMap) -> Option<&'static str> {
        R::unfinished(state, ignored, map)
    }

    fn announce_update(&self, operation: &Operation, state: &State, ignored: &[&str]) {
        R::announce_update(operation, state, ignored);
    }

    fn create<'a>(&self, context: &'a Context, inputs: Object) -> Write<'a> {
        Box::pin(async {
            let inputs = decode_inputs::<R>(inputs)?;
            encode_written(&inputs, inputs.create(&context.about(standard::body(&inputs))).await)
        })
    }

    fn read<'a>(&self, context: &'a Context, id: &'a str, prior: Object) -> Reply<'a, Option<Object>> {
        Box::pin(async {
            let prior = Live::<R>::decode(prior).ok();
            let live = R::read(&about(context, prior.as_ref()), id, prior.as_ref()).await?;
            Ok(live.map(|live| encode(prior.as_ref().map(|prior| &prior.inputs), live)))
        })
    }

    fn read_inputs<'a>(&self, context: &'a Context, id: &'a str, inputs: Object) -> Reply<'a, Object> {
        Box::pin(async move {
            let inputs = decode_inputs::<R>(inputs)?;
            let found = standard::collection::<R>(&context.about(standard::body(&inputs)))?.get(id).await?;
            Ok(encode(Some(&inputs), Live::decode(found.ok_or_else(standard::gone)?)?))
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

    fn delete<'a>(&self, context: &'a Context, id: &'a str, prior: Object) -> Reply<'a, ()> {
        Box::pin(async {
            let prior = Live::decode(prior).ok();
            R::delete(&about(context, prior.as_ref()), id, prior.as_ref()).await
        })
    }

    fn delete_duplicate<'a>(&self, context: &'a Context, prior: Object) -> Reply<'a, bool> {
        Box::pin(async {
            let Ok(prior) = Live::decode(prior) else { return Ok(false) };
            R::delete_duplicate(context, &prior).await
        })
    }

    fn list<'a>(&self, context: &'a Context, fields: Object) -> Reply<'a, Vec<Object>> {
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
