//! Makes lists take less room as JSON.

use serde::Serialize;

use crate::reading::steps::Step;

pub fn size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |bytes| bytes.len())
}

/// Drops items from the end until `excess` bytes are saved, and returns what is still to save.
pub fn shorten(items: &mut Vec<impl Serialize>, mut excess: usize) -> usize {
    while let Some(item) = items.pop_if(|_| excess > 0) {
        excess = excess.saturating_sub(size(&item));
    }
    excess
}

/// A step without its values still says what happens to which resource.
pub fn drop_longest_values(steps: &mut Vec<Step>, room: usize) {
    let mut excess = size(steps).saturating_sub(room);
    let mut values: Vec<_> = steps.iter_mut().map(|step| &mut step.changes).collect();
    values.sort_by_cached_key(size);
    while let Some(longest) = values.pop_if(|_| excess > 0) {
        excess = excess.saturating_sub(size(&std::mem::take(longest)));
    }
}
