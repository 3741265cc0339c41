//! A resource's objects as typed structs, and what a write gives.

use agentcloud_api::{Error, Hint, Object, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::model::{Observed, Role, Shape, Spec};

/// What `resource!` implements. `Self` holds the inputs.
pub trait Declared: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    type Outputs: Clone + Default + Serialize + DeserializeOwned + Send + Sync;

    fn spec() -> &'static Spec;
}

/// An object on the platform, or as state last saw it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Live<R: Declared> {
    pub id: String,
    #[serde(flatten)]
    pub inputs: R,
    #[serde(flatten)]
    pub outputs: R::Outputs,
    #[serde(flatten)]
    pub observed: Observed,
}

impl<R: Declared> Live<R> {
    /// An object of which no more is known than what it was sent.
    pub fn assumed(id: String, inputs: &R) -> Self {
        Self { id, inputs: inputs.clone(), outputs: Default::default(), observed: Observed::default() }
    }

    /// Decodes an API object. An output that the platform has yet to fill becomes empty. A missing input is an error
    /// rather than drift, since drift in a name would replace the object.
    pub fn decode(mut object: Object) -> Result<Self> {
        let spec = R::spec();
        let unusable = |field: &str, problem: String| {
            let entries = format!("fields.{field} in [collections.{}]", spec.collection);
            Error::odd_reply(format!("is not a {}: {problem}", spec.name)).hint(Hint::Map(entries))
        };
        // An unreadable write time is dropped, not an error: the only loss is that outside writes go undetected.
        object.retain(|name, value| !value.is_null() && (value.is_string() || name != "updated_at"));
        for field in spec.outputs.iter().filter(|field| field.is_always_set() && field.role != Role::OwnId) {
            object.entry(field.key).or_insert_with(|| "".into());
        }
        for field in spec.inputs.iter().chain(&spec.outputs) {
            match object.get(field.key) {
                None if field.is_always_set() => {
                    return Err(unusable(field.key, format!("missing field `{}`", field.key)));
                }
                Some(value) if !has_shape(value, field.shape) => {
                    return Err(unusable(field.key, format!("`{}` is not {}", field.key, field.shape.name())));
                }
                _ => {}
            }
        }
        // The decoder's own message could quote a value.
        serde_json::from_value(object.into()).map_err(|_| unusable("id", "it has no text in `id`".into()))
    }
}

fn has_shape(value: &Json, shape: Shape) -> bool {
    match shape {
        Shape::Text => value.is_string(),
        Shape::Integer => value.is_i64(),
        Shape::Number => value.is_number(),
        Shape::TextList => value.as_array().is_some_and(|items| items.iter().all(Json::is_string)),
        Shape::AnyObject => value.is_object(),
    }
}

/// What is known of the object after a write has failed.
pub enum Aftermath<T> {
    /// If a write was sent, it may or may not have been carried out.
    Unknown,
    /// The platform took the write, and this is how the object was last seen.
    Seen(T),
    /// The object exists, so state must hold its ID, but its values are only assumed from what was sent.
    Assumed(T),
    /// Nothing was created, since this existing object has the name.
    NameTaken(Object),
}

pub struct Failure<T> {
    pub error: Error,
    pub aftermath: Aftermath<T>,
}

impl<T> Failure<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Failure<U> {
        let aftermath = match self.aftermath {
            Aftermath::Unknown => Aftermath::Unknown,
            Aftermath::Seen(object) => Aftermath::Seen(change(object)),
            Aftermath::Assumed(object) => Aftermath::Assumed(change(object)),
            Aftermath::NameTaken(object) => Aftermath::NameTaken(object),
        };
        Failure { error: self.error, aftermath }
    }
}

impl<T> From<Error> for Failure<T> {
    fn from(error: Error) -> Self {
        Self { error, aftermath: Aftermath::Unknown }
    }
}

/// The result of a write whose object exists. If a later step failed, the error carries the object as partial state.
pub fn outcome<R: Declared>(live: Live<R>, waited: Result<()>) -> Written<R> {
    match waited {
        Ok(()) => Ok(live),
        Err(error) => Err(Failure { error, aftermath: Aftermath::Seen(live) }),
    }
}

pub type Written<R> = std::result::Result<Live<R>, Failure<Live<R>>>;
