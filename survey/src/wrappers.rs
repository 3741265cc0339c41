//! Guesses where a write's reply keeps its object, for collections of which no single object could be read.

use crate::findings::Standing;
use crate::list::List;
use crate::probe::Probe;

/// The singular of the list's own name, such as `/job` for `/jobs`.
fn singular(list: &List) -> Option<String> {
    let name = list.endpoint.replies.items.rsplit('/').next()?.strip_suffix('s')?;
    list.items.is_some().then(|| format!("/{name}"))
}

/// Suggests the singular name as the wrapper, but only if every object that was read is wrapped that way.
pub fn suggest(lists: &mut [List], probe: &Probe<'_>) {
    let was_read = |list: &List| list.subject.has_entry("replies.object");
    let is_singular = |list: &List| singular(list).is_some_and(|name| name == list.endpoint.replies.object);
    if !lists.iter().any(was_read) || !lists.iter().filter(|list| was_read(list)).all(is_singular) {
        return;
    }
    for list in lists.iter_mut().filter(|list| !was_read(list) && list.expected.is_written()) {
        let is_given = !probe.map.given["collections"][list.expected.name]["replies"]["object"].is_null();
        if let Some(name) = singular(list).filter(|_| !is_given) {
            let text = "one object's place, which is likely named as in the other collections";
            list.subject.add_with(Standing::Unseen, text, "replies.object", name);
        }
    }
}
