//! Rules and bindings are values: two resources that declare the same one share one object.
//!
//! The engine thinks of each resource alone, and works on many at once. So whatever touches a grant first
//! opens the run's note on it, and a grant that the run has a use for is not deleted.

use std::collections::BTreeSet;

use agentcloud_api::{Collection, Creation, Object, Result, id_of};
use serde::{Deserialize, Serialize};

use super::run_notes::{Note, digest};
use super::{Context, Declared, Live, Operation, Resource, Spec, Written, standard};

/// The ID in state after an update has deleted the old grant, and not made the new one.
pub const NOT_GRANTED: &str = "";

/// What this run has done with one grant. Processes of different versions read it, so fields are only added.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Usage {
    /// Digests of the URNs of the resources that had it, and still declare it.
    keepers: BTreeSet<String>,
    adopted: bool,
    made: bool,
    revoked_ids: BTreeSet<String>,
}

/// Tells one grant from all others.
#[derive(PartialEq)]
pub struct Key(String);

impl Key {
    /// `identity` has bare IDs.
    pub fn new(spec: &Spec, project: &str, identity: &Object) -> Self {
        let values: Vec<_> = spec.identity().map(|field| identity.get(field.wire_name)).collect();
        Self(digest(&serde_json::json!([spec.id_type, project, values]).to_string()))
    }

    fn of<R: Declared>(inputs: &R, context: &Context) -> Self {
        Self::new(R::spec(), &context.project, &standard::identity(inputs))
    }

    async fn note(&self, operation: &Operation) -> Result<Note<Usage>> {
        operation.session.run_notes.open(&self.0, &operation.call).await
    }

    /// The URN of another resource that declares it too.
    pub fn other_declarer(&self, operation: &Operation) -> Option<String> {
        Some(operation.session.first_declarer(&self.0, &operation.urn)).filter(|urn| *urn != operation.urn)
    }

    /// Notes that this resource goes on holding it.
    pub async fn keep(&self, operation: &Operation) -> Result<()> {
        let mut note = self.note(operation).await?;
        note.content.keepers.insert(digest(&operation.urn));
        note.save()
    }

    /// Whether this run deleted the object, before it could know that another resource holds it too.
    pub async fn was_revoked(&self, id: &str, operation: &Operation) -> Result<bool> {
        Ok(self.note(operation).await?.content.revoked_ids.contains(id))
    }
}

pub trait Grant: Declared {
    fn collection<'a>(&self, context: &'a Context) -> Result<Collection<'a>> {
        context.collection::<Self>()
    }

    /// Drops the fields that the collection's route holds.
    fn below_route(fields: Object) -> Object {
        fields
    }
}

/// Makes the grant, or adopts the equal one that exists.
pub async fn give<R: Grant>(inputs: &R, context: &Context) -> Written<R> {
    let mut note = Key::of(inputs, context).note(context).await?;
    let (body, identity) = (R::below_route(standard::body(inputs)), R::below_route(standard::identity(inputs)));
    let is_not_revoked = |object: &Object| !note.content.revoked_ids.contains(id_of(object));
    let object = match inputs.collection(context)?.create(None, body, &identity, &is_not_revoked).await? {
        Creation::Made(object) => {
            note.content.made = true;
            object
        }
        Creation::Existed(object) => {
            note.content.adopted = true;
            let noun = R::spec().noun();
            context.warn(format!(
                "adopted the existing {noun} {}. If this resource was renamed, use the `aliases` option. \
                 Should this update stop early, or another stack hold the same {noun}, a later delete can remove it; \
                 `pulumi up --refresh` restores it",
                id_of(&object)
            ));
            object
        }
    };
    super::outcome(standard::written(inputs, object)?, note.save())
}

/// Deletes the grant, unless this run has a use for it.
pub async fn take_back<R: Grant>(held: &Live<R>, context: &Context) -> Result<()> {
    let mut note = Key::of(&held.inputs, context).note(context).await?;
    let usage = &mut note.content;
    usage.keepers.remove(&digest(&context.urn));
    let id = match held.id.as_str() {
        _ if usage.adopted || !usage.keepers.is_empty() => None,
        NOT_GRANTED if usage.made => None,
        NOT_GRANTED => find(&held.inputs, context).await?.map(|object| id_of(&object).to_owned()),
        id => Some(id.to_owned()),
    };
    if let Some(id) = id.filter(|id| !usage.revoked_ids.contains(id)) {
        held.inputs.collection(context)?.delete(&id).await?;
        usage.revoked_ids.insert(id);
    }
    note.save()
}

/// Where state is missing, only the platform can say which grant the ID stands for.
pub async fn delete<R: Grant + Resource>(context: &Context, id: &str, prior: Option<&Live<R>>) -> Result<()> {
    let held = match prior {
        Some(prior) => Some(prior.clone()),
        None => R::read(context, id, None).await?,
    };
    match held {
        Some(held) => take_back(&held, context).await,
        None => Ok(()),
    }
}

/// The object that equals these inputs. A grant that seemed to fail may have gone through, and may not show yet.
pub async fn find<R: Grant>(inputs: &R, context: &Context) -> Result<Option<Object>> {
    let collection = inputs.collection(context)?;
    collection.outlast_lag().await?;
    Ok(collection.matching(&R::below_route(standard::identity(inputs))).await?.pop())
}
