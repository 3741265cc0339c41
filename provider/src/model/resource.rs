//! What a resource can do. A plain one overrides nothing.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Context, Problem, Properties, Spec, standard};
use crate::api::{Error, Object, Result};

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

pub trait Resource: Declared {
    /// Rules that span several inputs. Any value may be unknown or secret.
    fn check(_inputs: &Properties) -> Option<Problem> {
        None
    }

    /// The output that shows work left to do, which makes Diff ask for an update.
    fn unfinished(_state: &Properties) -> Option<&'static str> {
        None
    }

    fn is_absent(_live: &Live<Self>) -> bool {
        false
    }

    /// Puts our spelling back where the API's means the same.
    fn reconcile(&self, _live: &mut Live<Self>) {}

    fn create(&self, context: &Context) -> impl Future<Output = Written<Self>> + Send {
        standard::create(self, context)
    }

    /// `prior` is missing on an import.
    fn read(
        context: &Context,
        id: &str,
        _prior: Option<&Live<Self>>,
    ) -> impl Future<Output = Result<Option<Live<Self>>>> + Send {
        async { context.collection::<Self>()?.get(id).await?.map(Live::decode).transpose() }
    }

    /// `changes` holds the changed inputs under their wire names, with null for a cleared one.
    fn update(
        &self,
        context: &Context,
        prior: &Live<Self>,
        changes: Object,
    ) -> impl Future<Output = Written<Self>> + Send {
        async { Ok(Live::decode(context.collection::<Self>()?.patch(&prior.id, changes).await?)?) }
    }

    fn delete(context: &Context, id: &str, _prior: Option<&Live<Self>>) -> impl Future<Output = Result<()>> + Send {
        async { context.collection::<Self>()?.delete(id).await }
    }

    /// The objects that have these `fields`.
    fn list(context: &Context, fields: Object) -> impl Future<Output = Result<Vec<Object>>> + Send {
        async move { context.collection::<Self>()?.matching(&fields).await }
    }
}
