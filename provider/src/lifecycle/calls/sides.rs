//! What the engine sends to Diff and to Update.

use std::sync::atomic::Ordering;

use agentcloud_api::Result;

use crate::lifecycle::ownership::holders;
use crate::lifecycle::planning::comparison::{Comparison, Import};
use crate::lifecycle::planning::ignored;
use crate::lifecycle::state::earlier_releases;
use crate::model::{Managed, Operation, Properties, Stage};

pub struct Sides {
    pub id: String,
    pub outputs: Properties,
    pub old_inputs: Properties,
    pub inputs: Properties,
    /// The paths of `ignoreChanges`.
    pub ignored: Vec<String>,
}

impl Sides {
    /// Adds what this run knows of the resource.
    pub(super) async fn compare(self, resource: &dyn Managed, operation: &Operation) -> Result<Comparison> {
        let Self { id, outputs, old_inputs, mut inputs, ignored } = self;
        let spec = resource.spec();
        ignored::restore(&mut inputs, &old_inputs, &ignored);
        let state = earlier_releases::load(resource, operation, id, outputs, &old_inputs)?;
        let stage = operation.remember(|memory| memory.stage);
        let import = match stage {
            Stage::Imported if operation.run.updates_after_import.load(Ordering::Relaxed) => Import::ThenUpdate,
            Stage::Imported => Import::WithNoUpdate,
            _ => Import::No,
        };
        let mut comparison = Comparison { spec, state, old_inputs, inputs, ignored, unfinished_output: None, import };
        comparison.unfinished_output =
            if stage != Stage::Unseen && holders::was_revoked(resource, operation, &comparison.state).await? {
                spec.id_output().map(|field| field.name.as_str())
            } else {
                resource.unfinished(&comparison.state, &comparison.ignored_keys(), operation.session.map()?)
            };
        Ok(comparison)
    }
}
