//! Tells the objects of one run apart.

use agentcloud_api::Object;
use serde_json::json;

use crate::model::{Field, PROJECT_ID, Properties, Spec, digest};

/// Identifies one object, and names the file of its usage record. An earlier release may serve the deletes of the same
/// run, so the way in which a key is made must not change.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ObjectKey(pub(super) String);

impl ObjectKey {
    pub fn by_id(canonical_id: &str) -> Self {
        Self(digest(canonical_id))
    }

    /// A key from the inputs that no two objects share. References in `identity` must be bare IDs.
    pub fn by_identity(spec: &Spec, project: &str, identity: &Object) -> Self {
        let values: Vec<_> = spec.identity().map(|field| identity.get(field.key)).collect();
        Self(digest(json!([spec.id_type, project, values]).to_string()))
    }

    /// The same, from Pulumi's properties. `None` while any of them is unknown.
    pub fn by_inputs(spec: &Spec, properties: &Properties) -> Option<Self> {
        let identity = Field::to_wire(spec.identity(), properties).ok()?;
        Some(Self::by_identity(spec, properties.get(PROJECT_ID)?.text()?, &identity))
    }
}
