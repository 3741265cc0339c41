//! Checks the names and types of a list's fields against the API map.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;
use serde_json::Value;

use crate::expected::{Type, is_optional, is_write_only};
use crate::findings::Standing;
use crate::guesses::{distance, places};
use crate::list::List;
use agentcloud_api::Object;
use agentcloud_api::map::{Verb, member, pointer_of};

const MOST_OTHERS: usize = 20;

/// The IDs of the objects seen so far, by collection.
pub type Ids = BTreeMap<&'static str, Vec<String>>;

fn values<'a>(items: &'a [Object], name: &'a str) -> impl Iterator<Item = &'a Value> {
    items.iter().filter_map(move |item| member(item, name)).filter(|value| !value.is_null())
}

/// Whether the API's member `name` holds an object although our field is not one, and so may wrap the value.
fn is_wrapper(items: &[Object], ours: &str, name: &str) -> bool {
    Type::of_field(ours) != Type::Object && values(items, name).any(Value::is_object)
}

/// A field that the map names, and that no item has.
struct Missing<'a> {
    ours: &'a str,
    items: &'a [Object],
    ids: &'a Ids,
}

impl Missing<'_> {
    fn by_synonym(&self, others: &BTreeSet<String>) -> Option<String> {
        let plain = others.iter().filter(|name| !is_wrapper(self.items, self.ours, name));
        plain.filter_map(|name| Some((distance(self.ours, name)?, name))).min().map(|(_, name)| name.clone())
    }

    /// Finds the field inside a nested object, such as `/state/phase` for `status`, or `/service/id` for `service_id`.
    fn by_nesting(&self, others: &BTreeSet<String>) -> Option<String> {
        let rank = |pointer: &str| {
            let (outer, name) = pointer.rsplit_once('/')?;
            // A nested ID, name or time may belong to a referenced object, so it counts only under a known wrapper.
            let is_own = !["id", "name", "created_at"].contains(&self.ours)
                || ["/metadata", "/meta", "/attributes"].contains(&outer);
            distance(self.ours, pointer).or(distance(self.ours, name).filter(|_| is_own))
        };
        let within = |name| {
            let places = values(self.items, name).flat_map(places);
            let fitting = places.filter(|(below, value)| !below.is_empty() && Type::of_field(self.ours).admits(value));
            fitting.map(move |(below, _)| pointer_of(name) + &below)
        };
        let pointers = others.iter().map(String::as_str).flat_map(within);
        pointers
            .filter_map(|pointer| Some((rank(&pointer)?, pointer.len(), pointer)))
            .min()
            .map(|(.., pointer)| pointer)
    }

    /// Finds a reference by its values: `service_id` is the member that holds services' IDs, whatever its name.
    fn by_the_ids_it_holds(&self, others: &BTreeSet<String>) -> Option<String> {
        let ids = self.ids.get(format!("{}s", self.ours.strip_suffix("_id")?.replace('_', "-")).as_str())?;
        others.iter().find(|name| values(self.items, name).any(|value| ids.iter().any(|id| value == id))).cloned()
    }

    /// Finds the only member of a similar type and name. Too weak for an optional field, which may just be unset.
    fn by_likeness(&self, others: &BTreeSet<String>) -> Option<String> {
        let wanted = Type::of_field(self.ours);
        let is_alike = |name: &&String| {
            let shares_a_word = name.to_snake_case().split('_').any(|word| self.ours.split('_').any(|own| own == word));
            values(self.items, name).next().and_then(Type::of)
                == Some(if wanted == Type::Id { Type::Text } else { wanted })
                && (shares_a_word || !matches!(wanted, Type::Text | Type::Id | Type::Number))
        };
        let alike: Vec<_> = others.iter().filter(is_alike).collect();
        (alike.len() == 1 && !is_optional(self.ours)).then(|| alike[0].clone())
    }
}

pub fn check(list: &mut List, ids: &Ids) {
    let List { expected, subject, endpoint, items: Some(items), .. } = list else { return };
    if items.is_empty() {
        return subject.add(Standing::Unseen, "its fields and filters, as it has no object");
    }
    // The provider gets these fields from the route or from the parent, so items need not have them.
    let from_parent = |ours: &str| {
        let parent = endpoint.parent_on(Verb::List).map(|parent| parent.field);
        parent == Some(ours) || (parent == Some("agent_id") && ours == "agent_configuration_id")
    };
    let is_wanted = |ours: &&String| {
        expected.has(ours) && endpoint.returns(ours) && !from_parent(ours) && !(endpoint.is_keyed() && *ours == "id")
    };
    let (write_only, wanted): (Vec<String>, Vec<String>) =
        endpoint.fields.keys().filter(is_wanted).cloned().partition(|ours| is_write_only(ours));
    let mut others: BTreeSet<String> =
        items.iter().flat_map(Object::keys).filter(|it| !it.is_empty()).cloned().collect();
    let as_assumed = wanted.iter().map(|ours| (ours, endpoint.fields[ours].clone()));
    let mut found: BTreeMap<_, _> = as_assumed
        .filter(|(ours, name)| items.iter().any(|item| member(item, name).is_some()) && !is_wrapper(items, ours, name))
        .collect();
    others.retain(|other| !found.values().any(|name| name == other));

    // The more reliable heuristics get the first pick.
    for sign in [Missing::by_synonym, Missing::by_the_ids_it_holds, Missing::by_nesting, Missing::by_likeness] {
        for ours in &wanted {
            if !found.contains_key(ours)
                && let Some(name) = sign(&Missing { ours, items, ids }, &others)
            {
                others.remove(&name);
                found.insert(ours, name);
            }
        }
    }

    for ours in &wanted {
        let assumed = endpoint.fields.entry(ours.clone()).or_default();
        let wanted_type = Type::of_field(ours);
        let Some(name) = found.get(ours) else {
            match is_optional(ours) {
                true => subject.add(Standing::Unseen, format!("{ours}, which no object has set")),
                false => subject.add_unknown(
                    format!("{ours}: no object has {assumed:?}"),
                    &format!("fields.{ours}"),
                    assumed,
                ),
            }
            continue;
        };
        if let Some(filter) = endpoint.filters.get_mut(ours).filter(|filter| *filter == assumed) {
            *filter = if name.starts_with('/') { String::new() } else { name.clone() };
        }
        let odd_type = values(items, name).find(|value| !wanted_type.admits(value)).and_then(Type::of);
        if odd_type.is_none() || name != assumed {
            subject.settle(ours, &format!("fields.{ours}"), assumed, name);
        }
        if let Some(odd) = odd_type {
            subject.add(Standing::Differs, format!("{ours}: {}, not {}", odd.name(), wanted_type.name()));
        }
    }
    if !write_only.is_empty() {
        subject.add(Standing::Unseen, format!("{}, which only a write has", write_only.join(" and ")));
    }
    // Listing the unmatched members helps the user to identify a field that was not found.
    if found.len() < wanted.len() && !others.is_empty() {
        let typed = |name: &String| {
            format!("{name:?} ({})", values(items, name).next().and_then(Type::of).map_or("null", Type::name))
        };
        let others: Vec<_> = others.iter().take(MOST_OTHERS).map(typed).collect();
        subject.add(Standing::Note, format!("its other fields are {}", others.join(", ")));
    }
    if wanted.iter().any(|ours| !found.contains_key(ours) && !is_optional(ours)) {
        let or_unreturned =
            if endpoint.holds_grants() { "" } else { ", or list it in not_returned if only writes have it" };
        subject.add(Standing::Note, format!("name a field \"\" if the API lacks it{or_unreturned}"));
    }
}
