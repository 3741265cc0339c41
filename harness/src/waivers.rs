//! Tags that excuse a scenario from a check. Each is followed by its reason, as in `@waive-leftovers:it-was-retained`.

pub const EMPTY_PREVIEW: &str = "waive-empty-preview:";
pub const LEFTOVERS: &str = "waive-leftovers:";

pub fn is_malformed(tag: &str) -> bool {
    let has_reason = |waiver: &&str| tag.strip_prefix(waiver).is_some_and(|reason| !reason.is_empty());
    tag.starts_with("waive") && ![EMPTY_PREVIEW, LEFTOVERS].iter().any(has_reason)
}
