//! What a resource can do. A plain one overrides nothing.

use agentcloud_api::{ApiMap, Object, Result};

use super::live::{Declared, Live, Written};
use super::standard;
use crate::model::{Context, ObjectKey, Operation, Problem, Properties, State};

pub trait Resource: Declared {
    /// Whether `create` and `update` compare what the platform made with the inputs, so that the lifecycle need not.
    const VERIFIES_ITS_WRITES: bool = false;

    /// Rules that span several inputs. Any value may be unknown or secret.
    fn check(_inputs: &Properties) -> Option<Problem> {
        None
    }

    /// Compares valid inputs with those of the program's other resources. The API itself refuses a name that is taken.
    fn declare(
        _operation: &Operation,
        _old_inputs: &Properties,
        _inputs: &Properties,
    ) -> impl Future<Output = Result<Option<Problem>>> + Send {
        async { Ok(None) }
    }

    /// The key under which a run protects the object from deletes. `None` if it needs no protection.
    fn object_key(canonical_id: &str, _outputs: &Properties) -> Option<ObjectKey> {
        Some(ObjectKey::by_id(canonical_id))
    }

    /// The name of an output that shows unfinished work, if any. Diff then asks for an update.
    /// `ignored` has the keys of the inputs that `ignoreChanges` names.
    fn unfinished(state: &State, _ignored: &[&str], map: &ApiMap) -> Option<&'static str> {
        standard::is_provisioning::<Self>(state, map).then_some("status")
    }

    /// Tells the user what an update will do that its changed properties do not show.
    fn announce_update(_operation: &Operation, _state: &State, _ignored: &[&str]) {}

    /// Restores the program's value in `live` wherever the API returns an equivalent in another form.
    fn reconcile(&self, _live: &mut Live<Self>) {}

    fn create(&self, context: &Context) -> impl Future<Output = Written<Self>> + Send {
        async { standard::when_ready(self, standard::post(self, context).await?, context).await }
    }

    /// `prior` is missing on an import.
    fn read(
        context: &Context,
        id: &str,
        _prior: Option<&Live<Self>>,
    ) -> impl Future<Output = Result<Option<Live<Self>>>> + Send {
        async { standard::collection::<Self>(context)?.get(id).await?.map(Live::decode).transpose() }
    }

    /// `changes` holds the changed inputs under their keys, with null for a cleared one.
    /// It is empty where only unfinished work is left.
    fn update(
        &self,
        context: &Context,
        prior: &Live<Self>,
        changes: Object,
    ) -> impl Future<Output = Written<Self>> + Send {
        async { standard::when_ready(self, standard::patch(prior, changes, context).await?, context).await }
    }

    fn delete(context: &Context, id: &str, prior: Option<&Live<Self>>) -> impl Future<Output = Result<()>> + Send {
        standard::delete(context, id, prior)
    }

    /// Called in place of `delete` where another resource holds an object with the same key. If that is a second,
    /// equal object, this deletes ours, and returns true.
    fn delete_duplicate(_context: &Context, _prior: &Live<Self>) -> impl Future<Output = Result<bool>> + Send {
        async { Ok(false) }
    }

    /// The objects that have these `fields`.
    fn list(context: &Context, fields: Object) -> impl Future<Output = Result<Vec<Object>>> + Send {
        async move { standard::collection::<Self>(context)?.matching(&fields).await }
    }
}
