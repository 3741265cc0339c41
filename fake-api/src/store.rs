//! One project's objects, in the order they were made.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::ops::{Index, RangeBounds};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value, json};

use crate::agenda::{Agenda, Position, Step};
use crate::kinds::{Kind, SELECTOR_TYPES};
use crate::refusal::{Refusal, Result};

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

pub struct Entry {
    pub kind: &'static Kind,
    pub position: Position,
    pub object: Object,
    pub lag: Lag,
}

/// How far the platform is behind with an object.
#[derive(Default)]
pub struct Lag {
    pub hidden: bool,
    /// The object as it was before each update that reads do not show yet, oldest first.
    pub stale: VecDeque<Object>,
    pub busy: bool,
    pub deleting: bool,
}

impl Entry {
    pub fn text(&self, field: &str) -> &str {
        text(&self.object, field)
    }

    /// What a read shows of the object, if anything.
    pub fn as_read(&self) -> Option<&Object> {
        (!self.lag.hidden).then(|| self.lag.stale.front().unwrap_or(&self.object))
    }
}

/// A search by one of these fields stays quick in a large project.
#[rustfmt::skip]
const INDEXED: &[&str] = &[
    "id", "name", "key", "status", "role_id", "subject_id", "resource_id", "image_id", "image_version_id", "service_id",
    "agent_configuration_id", "job_id", "run_id",
];

static NOTHING: BTreeSet<Position> = BTreeSet::new();

#[derive(Default)]
struct Collection {
    all: BTreeSet<Position>,
    by_field: HashMap<&'static str, HashMap<String, BTreeSet<Position>>>,
}

impl Collection {
    fn add(&mut self, position: Position, object: &Object) {
        self.all.insert(position);
        for field in INDEXED.iter().filter(|field| !text(object, field).is_empty()) {
            self.by_field.entry(field).or_default().entry(text(object, field).into()).or_default().insert(position);
        }
    }

    fn remove(&mut self, position: Position, object: &Object) {
        self.all.remove(&position);
        for (field, by_value) in &mut self.by_field {
            if let Some(positions) = by_value.get_mut(text(object, field)) {
                positions.remove(&position);
            }
        }
    }

    /// The smallest set that holds every match.
    fn candidates(&self, wanted: &[(&str, &str)]) -> &BTreeSet<Position> {
        let indexed = wanted.iter().filter(|(field, value)| INDEXED.contains(field) && !value.is_empty());
        let sets = indexed.map(|(field, value)| self.by_field.get(*field)?.get(*value));
        sets.map(|set| set.unwrap_or(&NOTHING)).min_by_key(|set| set.len()).unwrap_or(&self.all)
    }
}

#[derive(Default)]
pub struct Store {
    pub agenda: Agenda,
    entries: HashMap<Position, Entry>,
    collections: BTreeMap<&'static str, Collection>,
    last_position: Position,
    last_time: Timestamp,
}

impl Index<Position> for Store {
    type Output = Entry;

    fn index(&self, position: Position) -> &Entry {
        &self.entries[&position]
    }
}

impl Store {
    pub fn with_permissions() -> Self {
        let mut store = Self::default();
        for resource_type in SELECTOR_TYPES {
            for (verb, right) in [("read", "See"), ("write", "Change")] {
                let permission = json!({
                    "name": format!("{resource_type}.{verb}"),
                    "description": format!("{right} objects of the type {resource_type}."),
                    "resource_type": resource_type,
                });
                store.push(Kind::of("permissions"), object(permission));
            }
        }
        store
    }

    /// Always later than the last time that it gave.
    pub fn now(&mut self) -> String {
        self.last_time = Timestamp::now().max(self.last_time + SignedDuration::from_micros(1));
        format!("{:.6}", self.last_time)
    }

    /// Stores an object, giving it what the platform sets unless it has that already.
    pub fn insert(&mut self, kind: &'static Kind, mut object: Object, read_lag_ms: u64) -> Position {
        object.entry("id").or_insert_with(|| new_id(kind.id_prefix).into());
        object.entry("created_at").or_insert_with(|| self.now().into());
        for (field, value) in kind.initial {
            object.entry(*field).or_insert_with(|| (*value).into());
        }
        let position = self.push(kind, object);
        self.hold_back(position, read_lag_ms, |lag| lag.hidden = true, Step::Show);
        position
    }

    fn push(&mut self, kind: &'static Kind, object: Object) -> Position {
        self.last_position += 1;
        let position = self.last_position;
        self.collections.entry(kind.collection).or_default().add(position, &object);
        self.entries.insert(position, Entry { kind, position, object, lag: Lag::default() });
        position
    }

    pub fn at(&self, position: Position) -> Option<&Entry> {
        self.entries.get(&position)
    }

    pub fn lag_mut(&mut self, position: Position) -> Option<&mut Lag> {
        self.entries.get_mut(&position).map(|entry| &mut entry.lag)
    }

    /// Begins a lag now, and puts the step that ends it on the agenda.
    pub fn hold_back(&mut self, position: Position, for_ms: u64, begin: impl FnOnce(&mut Lag), end: Step) {
        if let Some(lag) = self.lag_mut(position).filter(|_| for_ms > 0) {
            begin(lag);
            self.agenda.add(for_ms, position, end);
        }
    }

    pub fn set(&mut self, position: Position, fields: Object) {
        let Some(entry) = self.entries.get_mut(&position) else { return };
        let collection = self.collections.entry(entry.kind.collection).or_default();
        collection.remove(position, &entry.object);
        entry.object.extend(fields);
        collection.add(position, &entry.object);
    }

    pub fn set_field(&mut self, position: Position, field: &str, value: impl Into<Value>) {
        self.set(position, Object::from_iter([(field.to_owned(), value.into())]));
    }

    pub fn remove(&mut self, position: Position) -> Option<Entry> {
        let entry = self.entries.remove(&position)?;
        self.collections.entry(entry.kind.collection).or_default().remove(position, &entry.object);
        self.agenda.end_work(position);
        Some(entry)
    }

    /// The objects within a range of positions whose fields have these values, newest first.
    pub fn select_within<'a, 'w, R: RangeBounds<Position>>(
        &'a self,
        collection: &str,
        wanted: &'w [(&'w str, &'w str)],
        range: R,
    ) -> impl DoubleEndedIterator<Item = &'a Entry> + use<'a, 'w, R> {
        let candidates = self.collections.get(collection).map_or(&NOTHING, |found| found.candidates(wanted));
        let entries = candidates.range(range).rev().map(|position| &self[*position]);
        entries.filter(|entry| wanted.iter().all(|(field, value)| entry.text(field) == *value))
    }

    /// The objects whose fields have these values, newest first.
    pub fn select(&self, collection: &str, wanted: &[(&str, &str)]) -> Vec<&Entry> {
        self.select_within(collection, wanted, ..).collect()
    }

    /// As `select`, for a caller that goes on to change the objects.
    pub fn positions(&self, collection: &str, wanted: &[(&str, &str)]) -> Vec<Position> {
        self.select_within(collection, wanted, ..).map(|entry| entry.position).collect()
    }

    pub fn newest(&self, collection: &str, wanted: &[(&str, &str)]) -> Option<&Entry> {
        self.select_within(collection, wanted, ..).next()
    }

    pub fn get(&self, collection: &str, id: &str) -> Option<&Entry> {
        self.newest(collection, &[("id", id)])
    }

    pub fn find(&self, collection: &str, id: &str) -> Result<&Entry> {
        self.get(collection, id).ok_or_else(|| Refusal::missing(collection, id))
    }

    /// As `find`, but blind to what reads do not show yet.
    pub fn read(&self, collection: &str, id: &str) -> Result<&Object> {
        self.get(collection, id).and_then(Entry::as_read).ok_or_else(|| Refusal::missing(collection, id))
    }

    /// Those that hold an object, or once did.
    pub fn collections(&self) -> impl Iterator<Item = &'static str> {
        self.collections.keys().copied()
    }
}
