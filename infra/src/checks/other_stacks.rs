//! Finds out which other stack on the same backend manages an object.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::running::interrupts;
use crate::running::stack::Stack;

/// Reading each stack takes one run of Pulumi.
const MOST_STACKS: usize = 30;

pub struct Holder {
    pub stack: String,
    pub urn: String,
}

/// The holder of each ID. The search is not exhaustive, so a missing entry does not prove that no stack has the object.
pub async fn holders(stack: &Stack<'_>, mut ids: HashSet<&str>) -> Result<HashMap<String, Holder>> {
    let mut found = HashMap::new();
    if ids.is_empty() {
        return Ok(found);
    }
    let schema = stack.plugin.schema().await?;
    let listing = stack.pulumi.stacks(true).await.unwrap_or_default();
    let mut others = listing.others(&stack.pulumi.stack);
    // The stacks of other Pulumi projects have longer names, and are the less likely holders.
    others.sort_by_key(|other| other.matches('/').count());
    for other in others.into_iter().take(MOST_STACKS) {
        interrupts::ensure_none()?;
        let Ok(state) = stack.state_of(other).await else { continue };
        for resource in state.resources.iter().filter(|resource| resource.holds_object()) {
            for id in resource.ids(schema).into_iter().filter(|id| ids.remove(id.as_str())) {
                found.insert(id, Holder { stack: other.into(), urn: resource.urn.clone() });
            }
        }
        if ids.is_empty() {
            break;
        }
    }
    Ok(found)
}
