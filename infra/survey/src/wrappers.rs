//! Guesses the member that wraps the object in a write's reply, for collections where no single object could be read.

use heck::{ToLowerCamelCase, ToSnakeCase};

use crate::findings::Standing;
use crate::list::List;
use crate::probe::Probe;

/// A way in which an API may name the wrapper of one object.
type Naming = fn(&List) -> Option<String>;

const NAMINGS: [Naming; 5] = [
    after_the_items,
    |list| singular(&list.endpoint.route).map(|name| name.to_snake_case()),
    |list| singular(&list.endpoint.route).map(|name| name.to_lower_camel_case()),
    |list| singular(list.expected.name).map(|name| name.to_snake_case()),
    |list| singular(list.expected.name).map(|name| name.to_lower_camel_case()),
];

/// Such as `job` for `/v1/jobs`.
fn singular(path: &str) -> Option<&str> {
    path.rsplit('/').next()?.strip_suffix('s')
}

/// Such as `job`, where the list is at `/jobs`. A general word, as in `/items`, does not name a type.
fn after_the_items(list: &List) -> Option<String> {
    let name = singular(&list.endpoint.replies.items)?;
    (!["item", "result", "record", "row", "object", "value"].contains(&name)).then(|| name.to_owned())
}

/// Suggests a wrapper name, using the naming pattern that fits most of the other collections.
pub fn suggest(lists: &mut [List], probe: &Probe<'_>) {
    let read: Vec<&List> = lists.iter().filter(|list| list.was_read_singly).collect();
    let place = |naming: &Naming, list: &List| naming(list).map(|name| format!("/{name}"));
    let support = |naming: &Naming| {
        read.iter().filter(|list| place(naming, list).as_ref() == Some(&list.endpoint.replies.object)).count()
    };
    let mut namings: Vec<Naming> = NAMINGS.into_iter().filter(|naming| support(naming) * 2 > read.len()).collect();
    namings.sort_by_key(|naming| std::cmp::Reverse(support(naming)));

    let is_open = |list: &&mut List| {
        let is_given = !probe.map.given["collections"][list.expected.name]["replies"]["object"].is_null();
        list.items.is_some() && !list.was_read_singly && list.expected.is_written() && !is_given
    };
    for list in lists.iter_mut().filter(is_open) {
        if let Some(guess) = namings.iter().find_map(|naming| place(naming, list)) {
            let text = "one object's place, which is likely named as in the other collections";
            list.subject.add_with(Standing::Unseen, text, "replies.object", guess);
        }
    }
}
