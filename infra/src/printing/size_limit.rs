//! Shrinks lists so that the JSON result fits its size limit.

use serde::Serialize;

use super::console;
use crate::reading::steps::Step;

/// A grant's values say who may do what, so they are dropped last, unless they are longer than this.
const LONGEST_GRANT: usize = 2_000;

pub fn size(value: &impl Serialize) -> usize {
    console::json(value).len()
}

/// Drops items from the end until `excess` bytes are saved, and returns what is still to save.
pub fn shorten(items: &mut Vec<impl Serialize>, mut excess: usize) -> usize {
    while let Some(item) = items.pop_if(|_| excess > 0) {
        excess = excess.saturating_sub(size(&item));
    }
    excess
}

/// A step without its values still says what happens to which resource. Returns what is still to save.
pub fn drop_longest_values<'a>(steps: impl Iterator<Item = &'a mut Step>, mut excess: usize) -> usize {
    let mut steps: Vec<_> = steps.collect();
    steps.sort_by_cached_key(|step| (!step.is_grant() || size(&step.changes) > LONGEST_GRANT, size(&step.changes)));
    while let Some(longest) = steps.pop_if(|_| excess > 0) {
        excess = excess.saturating_sub(size(&std::mem::take(&mut longest.changes)) - "[]".len());
    }
    excess
}

/// As `shorten`, but only among the steps that are `expendable`.
pub fn drop_steps(steps: &mut Vec<Step>, expendable: fn(&Step) -> bool, mut excess: usize) -> usize {
    steps.reverse();
    steps.retain(|step| {
        let stays = excess == 0 || !expendable(step);
        excess = excess.saturating_sub(if stays { 0 } else { size(step) });
        stays
    });
    steps.reverse();
    excess
}
