//! What a resource can do. A plain one overrides nothing.

use agentcloud_api::{ApiMap, Object, Result};

use super::{Context, Declared, Live, Operation, Problem, Properties, Written, standard};

pub trait Resource: Declared {
    /// Rules that span several inputs. Any value may be unknown or secret.
    fn check(_inputs: &Properties) -> Option<Problem> {
        None
    }

    /// A warning for inputs that are valid, but likely a mistake.
    fn likely_mistake(_inputs: &Properties) -> Option<&'static str> {
        None
    }

    /// The name of an output that shows unfinished work, if any. Diff then asks for an update.
    fn unfinished(_state: &Properties, _map: &ApiMap) -> Option<&'static str> {
        None
    }

    /// Tells the user what an update will do that its changed properties do not show.
    fn announce_update(_operation: &Operation, _state: &Properties) {}

    /// Restores the program's value in `live` wherever the API returns an equivalent in another form.
    fn reconcile(&self, _live: &mut Live<Self>) {}

    fn create(&self, context: &Context) -> impl Future<Output = Written<Self>> + Send {
        async { standard::settled(self, standard::post(self, context).await?, context).await }
    }

    /// `prior` is missing on an import.
    fn read(
        context: &Context,
        id: &str,
        _prior: Option<&Live<Self>>,
    ) -> impl Future<Output = Result<Option<Live<Self>>>> + Send {
        async { context.collection::<Self>()?.get(id).await?.map(Live::decode).transpose() }
    }

    /// `changes` holds the changed inputs under their keys, with null for a cleared one.
    /// It is empty where only unfinished work is left.
    fn update(
        &self,
        context: &Context,
        prior: &Live<Self>,
        changes: Object,
    ) -> impl Future<Output = Written<Self>> + Send {
        async { standard::settled(self, standard::patch(prior, changes, context).await?, context).await }
    }

    fn delete(context: &Context, id: &str, _prior: Option<&Live<Self>>) -> impl Future<Output = Result<()>> + Send {
        async { context.collection::<Self>()?.delete(id).await }
    }

    /// The objects that have these `fields`.
    fn list(context: &Context, fields: Object) -> impl Future<Output = Result<Vec<Object>>> + Send {
        async move { context.collection::<Self>()?.matching(&fields).await }
    }
}
