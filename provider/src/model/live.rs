//! A resource's objects as typed structs, and what a write gives.

use agentcloud_api::{Error, Object, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Spec;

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
}

impl<R: Declared> Live<R> {
    /// A field that is missing is an error, not drift: drift in a name would replace the object.
    pub fn decode(object: Object) -> Result<Self> {
        serde_json::from_value(object.into()).map_err(|error| {
            let problem = error.to_string();
            // Other messages quote the value.
            let problem = if problem.starts_with("missing field") { &problem } else { "a field has the wrong type" };
            Error::odd_reply(format!("is not a {}: {problem}", R::spec().name))
        })
    }
}

/// A write that failed. `partial` is what is true now, if the write changed something first.
pub struct Failure<T> {
    pub error: Error,
    pub partial: Option<T>,
}

impl<T> From<Error> for Failure<T> {
    fn from(error: Error) -> Self {
        Self { error, partial: None }
    }
}

pub type Written<R> = std::result::Result<Live<R>, Failure<Live<R>>>;
