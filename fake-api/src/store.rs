//! One project's objects, in the order they were made.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use crate::kinds::{Kind, SELECTOR_TYPES};

pub type Object = Map<String, Value>;

pub fn text<'a>(object: &'a Object, field: &str) -> &'a str {
    object.get(field).and_then(Value::as_str).unwrap_or_default()
}

pub fn object(value: Value) -> Object {
    match value {
        Value::Object(object) => object,
        _ => Object::new(),
    }
}

pub fn new_id(prefix: &str) -> String {
    format!("{prefix}_{:016x}", fastrand::u64(1..))
}

pub fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}

pub struct Store {
    /// Keyed by position, which is also the cursor: a delete between pages skips nothing.
    collections: BTreeMap<&'static str, BTreeMap<u64, Object>>,
    /// Every position that has had each name. It keeps creates quick in a large project.
    by_name: HashMap<String, BTreeSet<u64>>,
    last_position: u64,
    /// How long the next objects stay out of reads.
    pub read_lag: Duration,
    lags: HashMap<String, (Instant, Duration)>,
}

impl Store {
    pub fn new() -> Self {
        let mut store = Self {
            collections: BTreeMap::new(),
            by_name: HashMap::new(),
            last_position: 0,
            read_lag: Duration::ZERO,
            lags: HashMap::new(),
        };
        for resource_type in SELECTOR_TYPES {
            for (verb, right) in [("read", "See"), ("write", "Change")] {
                let permission = json!({
                    "name": format!("{resource_type}.{verb}"),
                    "description": format!("{right} objects of the type {resource_type}."),
                    "resource_type": resource_type,
                });
                store.push("permissions", object(permission));
            }
        }
        store
    }

    /// Stores an object, giving it what the platform sets unless it has that already.
    pub fn insert(&mut self, kind: &'static Kind, mut object: Object) -> Object {
        object.entry("id").or_insert_with(|| new_id(kind.id_prefix).into());
        object.entry("created_at").or_insert_with(|| now().into());
        for (field, value) in kind.initial {
            object.entry(*field).or_insert_with(|| (*value).into());
        }
        self.lags.insert(text(&object, "id").to_owned(), (Instant::now(), self.read_lag));
        self.push(kind.collection, object.clone());
        object
    }

    pub fn shows(&self, id: &str) -> bool {
        self.lags.get(id).is_none_or(|(made, lag)| made.elapsed() >= *lag)
    }

    fn push(&mut self, collection: &'static str, object: Object) {
        self.last_position += 1;
        self.by_name.entry(text(&object, "name").to_owned()).or_default().insert(self.last_position);
        self.collections.entry(collection).or_default().insert(self.last_position, object);
    }

    /// Newest first, from just before a position. A `name` narrows the search, but the caller still has to compare.
    pub fn candidates(
        &self,
        collection: &str,
        name: Option<&str>,
        before: u64,
    ) -> Box<dyn Iterator<Item = (&u64, &Object)> + '_> {
        let Some(objects) = self.collections.get(collection) else { return Box::new(std::iter::empty()) };
        let Some(name) = name else { return Box::new(objects.range(..before).rev()) };
        let positions = self.by_name.get(name).into_iter().flat_map(move |positions| positions.range(..before).rev());
        Box::new(positions.filter_map(|position| objects.get_key_value(position)))
    }

    /// Newest first.
    pub fn all(&self, collection: &str) -> impl Iterator<Item = &Object> {
        self.candidates(collection, None, u64::MAX).map(|(_, object)| object)
    }

    pub fn overwrite(&mut self, collection: &str, id: &str, fields: Object) -> Option<&Object> {
        let (position, stored) =
            self.collections.get_mut(collection)?.iter_mut().find(|(_, object)| text(object, "id") == id)?;
        stored.extend(fields);
        self.by_name.entry(text(stored, "name").to_owned()).or_default().insert(*position);
        Some(stored)
    }

    /// Newest first.
    pub fn all_mut(&mut self, collection: &str) -> impl Iterator<Item = &mut Object> {
        self.collections.get_mut(collection).into_iter().flat_map(|objects| objects.values_mut().rev())
    }

    pub fn get(&self, collection: &str, id: &str) -> Option<&Object> {
        self.all(collection).find(|object| text(object, "id") == id)
    }

    pub fn get_mut(&mut self, collection: &str, id: &str) -> Option<&mut Object> {
        self.all_mut(collection).find(|object| text(object, "id") == id)
    }

    /// Removes the objects whose field has the value, and returns their IDs.
    pub fn remove_where(&mut self, collection: &str, field: &str, value: &str) -> Vec<String> {
        let objects = self.collections.get_mut(collection).into_iter();
        objects
            .flat_map(|objects| objects.extract_if(.., |_, object| text(object, field) == value))
            .map(|(_, object)| text(&object, "id").to_owned())
            .collect()
    }

    /// Everything but the permission catalog, write-only values included.
    pub fn dump(&self) -> Value {
        let names = self.collections.keys().filter(|name| **name != "permissions");
        names.map(|name| (*name, self.all(name).cloned().collect::<Value>())).collect()
    }
}
