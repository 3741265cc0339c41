//! Merges the user's map entries and the suggested fixes into one map.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::findings::{Entry, Finding, Standing, Subject};

/// The entries that a collection inherits from the general tables, unless it sets its own.
const GENERAL: [&str; 7] = [
    "replies.items",
    "replies.next_cursor",
    "replies.object",
    "fields.id",
    "fields.created_at",
    "fields.status",
    "fields.failure_reason",
];

#[derive(Default)]
pub struct Suggestion {
    /// Values by table and key, each with its trailing TOML comment.
    entries: BTreeMap<(String, String), (Value, &'static str)>,
}

impl Suggestion {
    pub fn starting_from(given: &Value) -> Self {
        let mut suggestion = Self::default();
        suggestion.take(&[], given);
        suggestion
    }

    fn take(&mut self, path: &[&str], given: &Value) {
        match given {
            Value::Null => {}
            Value::Object(table) => table.iter().for_each(|(key, value)| self.take(&[path, &[key]].concat(), value)),
            value => {
                let (table, key) = path.split_at(if matches!(path[0], "collections" | "actions") { 2 } else { 1 });
                self.set(&Entry::new(&table.join("."), &key.join("."), value.clone()), "");
            }
        }
    }

    fn set(&mut self, entry: &Entry, comment: &'static str) {
        // An entry replaces a table of the same name, as `get = false` does.
        self.entries.retain(|(table, key), _| *table != entry.table || !key.starts_with(&format!("{}.", entry.key)));
        self.entries.insert((entry.table.clone(), entry.key.clone()), (entry.value.clone(), comment));
    }

    /// Turns a fix that most collections share into one default entry, which also covers empty collections. Returns
    /// those findings, and removes them from the individual collections.
    pub fn generalise(&mut self, subjects: &mut [Subject]) -> Vec<Finding> {
        let mut shared = Vec::new();
        for key in GENERAL {
            let entry_of =
                |finding: &Finding| finding.entry.clone().filter(|entry| entry.key == key && !finding.entry_is_unknown);
            let seen: Vec<Entry> = subjects.iter().flat_map(|subject| &subject.findings).filter_map(entry_of).collect();
            let votes: Vec<&Value> =
                seen.iter().filter(|entry| entry.table.starts_with("collections.")).map(|entry| &entry.value).collect();
            let has_majority = |value: &&&Value| {
                let count = votes.iter().filter(|vote| vote == value).count();
                // One collection's wrapper or nesting says little about the others.
                let is_nested = key.starts_with("fields.") && value.as_str().is_some_and(|name| name.starts_with('/'));
                (count > 1 || (key != "replies.object" && !is_nested)) && count * 2 > votes.len()
            };
            let Some(common) = votes.iter().find(has_majority).map(|value| (*value).clone()) else { continue };
            let is_covered = |entry: &Entry| {
                entry.value == common && !self.entries.contains_key(&(entry.table.clone(), entry.key.clone()))
            };
            let is_shared =
                |it: &mut Finding| it.standing == Standing::Differs && entry_of(it).is_some_and(|it| is_covered(&it));
            let moved: Vec<Finding> = subjects
                .iter_mut()
                .flat_map(|subject| subject.findings.extract_if(.., is_shared).collect::<Vec<_>>())
                .collect();
            let Some(first) = moved.into_iter().next() else { continue };
            seen.iter().filter(|entry| entry.value != common).for_each(|entry| self.set(entry, ""));
            let (table, key) = key.split_once('.').unwrap_or_default();
            shared.push(Finding { entry: Some(Entry::new(table, key, common)), ..first });
        }
        shared
    }

    /// Adds the finding's entry to the map. A finding that fits needs no entry, so its entry is removed instead.
    pub fn mend(&mut self, finding: &mut Finding) {
        finding.entry.take_if(|_| finding.standing == Standing::Fits);
        if let Some(entry) = &finding.entry {
            let comment = match finding.standing {
                _ if finding.entry_is_unknown => " # not found: correct this",
                Standing::Unseen => " # a guess",
                _ => "",
            };
            self.set(entry, comment);
        }
    }

    /// The map as TOML, with the general tables first.
    pub fn text(&self) -> String {
        let mut tables: BTreeMap<(bool, &str), String> = BTreeMap::new();
        for ((table, key), (value, comment)) in &self.entries {
            let lines = tables.entry((table.contains('.'), table)).or_insert_with(|| format!("[{table}]\n"));
            *lines += &format!("{}{comment}\n", Entry::new(table, key, value.clone()).line());
        }
        tables.into_values().collect::<Vec<_>>().join("\n")
    }
}
