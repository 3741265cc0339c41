//! A collection of objects. Every request for an object goes through one.

use std::ops::Deref;

use jiff::Timestamp;

use super::client::Client;
use crate::Result;
use crate::freshness::{Freshness, Reader, Source};
use crate::http::Call;
use crate::map::{Endpoint, Object};

/// One collection in one project. It derefs to `Reader` for its reads.
#[derive(Clone)]
pub struct Collection<'a> {
    pub(super) client: &'a Client,
    pub(super) reader: Reader<'a>,
}

impl<'a> Deref for Collection<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl<'a> Collection<'a> {
    pub fn new(client: &'a Client, call: &'a Call, project: &'a str, name: &str) -> Result<Self> {
        let Client { sender, map, memory, caches, .. } = client;
        let source =
            Source { sender, map, memory, call, endpoint: map.collection(name)?, project, parent: String::new() };
        Ok(Self { client, reader: Reader { source, caches, freshness: Freshness::Current, assumed: Object::new() } })
    }

    /// This collection, for requests about an object that is known to have these `fields`. They supply its parent's ID,
    /// and the values that the API does not return.
    pub fn about(&self, fields: &Object) -> Self {
        let is_assumed = |(field, _): &(&String, &serde_json::Value)| self.source.endpoint.not_returned.contains(field);
        let assumed = fields.iter().filter(is_assumed).map(|(field, value)| (field.clone(), value.clone())).collect();
        Self { reader: Reader { source: self.source.below(fields), assumed, ..self.reader.clone() }, ..*self }
    }

    pub fn fresh(&self, freshness: Freshness) -> Self {
        Self { reader: Reader { freshness, ..self.reader.clone() }, ..*self }
    }

    /// The map's entries for this collection.
    pub fn endpoint(&self) -> &'a Endpoint {
        self.source.endpoint
    }

    /// The time on the API's own clock.
    pub fn now(&self) -> Timestamp {
        self.source.sender.clock.now()
    }

    /// Whether this process has made the object.
    pub fn has_made(&self, id: &str) -> bool {
        self.source.memory.writes.made_at(id).is_some()
    }
}
