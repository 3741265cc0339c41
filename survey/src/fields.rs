//! Holds the names and types of a list's fields against the map.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;
use serde_json::Value;

use crate::expected::{Type, is_optional, is_write_only};
use crate::findings::Standing;
use crate::guesses::distance;
use crate::list::List;
use agentcloud_api::Object;

const MOST_OTHERS: usize = 20;

/// By collection.
pub type Ids = BTreeMap<&'static str, Vec<String>>;

fn values<'a>(items: &'a [Object], name: &'a str) -> impl Iterator<Item = &'a Value> {
    items.iter().filter_map(move |item| item.get(name)).filter(|value| !value.is_null())
}

/// A field that the map names, and that no item has.
struct Missing<'a> {
    ours: &'a str,
    items: &'a [Object],
    ids: &'a Ids,
}

impl Missing<'_> {
    fn by_synonym(&self, others: &BTreeSet<String>) -> Option<String> {
        others.iter().filter_map(|name| Some((distance(self.ours, name)?, name))).min().map(|(_, name)| name.clone())
    }

    /// `service_id` is the field that holds services' IDs, whatever its name.
    fn by_the_ids_it_holds(&self, others: &BTreeSet<String>) -> Option<String> {
        let ids = self.ids.get(format!("{}s", self.ours.strip_suffix("_id")?.replace('_', "-")).as_str())?;
        others.iter().find(|name| values(self.items, name).any(|value| ids.iter().any(|id| value == id))).cloned()
    }

    /// Too weak a sign for a field that may simply not be set.
    fn by_likeness(&self, others: &BTreeSet<String>) -> Option<String> {
        let wanted = Type::of_field(self.ours);
        let is_alike = |name: &&String| {
            let shares_a_word = name.to_snake_case().split('_').any(|word| self.ours.split('_').any(|own| own == word));
            values(self.items, name).next().and_then(Type::of) == Some(wanted)
                && (shares_a_word || !matches!(wanted, Type::Text | Type::Number))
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
    let (write_only, wanted): (Vec<String>, Vec<String>) =
        endpoint.fields.keys().filter(|ours| expected.has(ours)).cloned().partition(|ours| is_write_only(ours));
    let mut others: BTreeSet<String> =
        items.iter().flat_map(Object::keys).filter(|it| !it.is_empty()).cloned().collect();
    let as_assumed = wanted.iter().map(|ours| (ours, endpoint.fields[ours].clone()));
    let mut found: BTreeMap<_, _> = as_assumed.filter(|(_, name)| others.contains(name)).collect();
    others.retain(|other| !found.values().any(|name| name == other));

    // The surer signs get the first pick.
    for sign in [Missing::by_synonym, Missing::by_the_ids_it_holds, Missing::by_likeness] {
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
        let (assumed, wanted_type) = (endpoint.fields.entry(ours.clone()).or_default(), Type::of_field(ours));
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
            filter.clone_from(name);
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
    // They help to place a field that was not found.
    if found.len() < wanted.len() && !others.is_empty() {
        let typed = |name: &String| {
            format!("{name:?} ({})", values(items, name).next().and_then(Type::of).map_or("null", Type::name))
        };
        let others: Vec<_> = others.iter().take(MOST_OTHERS).map(typed).collect();
        subject.add(Standing::Note, format!("its other fields are {}", others.join(", ")));
    }
}
