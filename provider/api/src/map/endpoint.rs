//! The API map's entries for one collection or action.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::paging::Paging;
use crate::http::ErrorShape;
use crate::{Error, Hint};

/// Maps our names to the API's. An empty API name means that the API has no equivalent.
type Names = BTreeMap<String, String>;

/// Where a reply keeps each of its parts, as JSON pointers.
#[derive(Clone, Deserialize)]
pub struct Replies {
    pub object: String,
    pub items: String,
    pub next_cursor: String,
    pub error_code: String,
    pub error_message: String,
    pub request_id: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Operation {
    pub method: String,
    /// Empty if the API lacks this operation.
    pub route: String,
    /// An update sends the whole object, and not only what changes.
    pub whole: bool,
}

/// The map's entries for one collection or action. An action has no operations or paging: it is one request to `route`.
#[derive(Clone, Deserialize)]
pub struct Endpoint {
    /// The endpoint's table in the map, such as `collections.jobs`.
    #[serde(skip)]
    pub table: String,
    #[serde(skip)]
    pub errors: Arc<ErrorShape>,
    pub route: String,
    pub replies: Replies,
    #[serde(default)]
    pub fields: Names,
    #[serde(default)]
    pub filters: Names,
    /// The API's values for the statuses that we check by name, such as `healthy`.
    #[serde(default)]
    pub words: Names,
    /// For a field whose change replaces the object: the values that the API is known to take.
    #[serde(default)]
    pub known_words: BTreeMap<String, Vec<String>>,
    /// The fields that the API takes, and leaves out of its replies.
    #[serde(default)]
    pub not_returned: Vec<String>,
    #[serde(default)]
    pub paging: Paging,
    #[serde(default)]
    pub list: Operation,
    #[serde(default)]
    pub get: Operation,
    #[serde(default)]
    pub create: Operation,
    #[serde(default)]
    pub update: Operation,
    #[serde(default)]
    pub delete: Operation,
    /// The exchange's body has the bootstrap token under this name.
    #[serde(default)]
    pub token_field: String,
}

impl Endpoint {
    /// The API's name for one of our fields, if it has that field.
    pub fn name_of(&self, field: &str) -> Option<&str> {
        self.fields.get(field).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn returns(&self, field: &str) -> bool {
        self.name_of(field).is_some() && !self.not_returned.iter().any(|listed| listed == field)
    }

    /// Whether objects are addressed by a key that the caller chooses, rather than an ID that the API assigns.
    pub fn is_keyed(&self) -> bool {
        self.fields.contains_key("key")
    }

    /// A hint that tells the user to correct these `entries` in this endpoint's table of the map.
    pub fn map_hint(&self, entries: impl std::fmt::Display) -> Hint {
        Hint::Map(format!("{entries} in [{}]", self.table))
    }

    /// Like `map_hint`, for the route of a write. It does not lead to `check-api`, which can only check reads.
    pub(crate) fn write_hint(&self, entries: impl std::fmt::Display) -> Hint {
        Hint::Text(format!(
            "if the API takes this write in another way, set {entries} in [{}] in the file that AC_API_MAP names",
            self.table
        ))
    }

    /// Names the `entries` that give a write its route, if the error may mean that the API has no such route.
    pub(crate) fn explain_write(&self, entries: &str, error: Error) -> Error {
        if error.is_not_found() {
            error.hint(self.write_hint(format!("{entries}, unless something that it refers to was deleted,")))
        } else if error.is_status(404) {
            error.hint(self.write_hint(format!("{entries}, unless a proxy is in the way,")))
        } else if error.is_status(405) {
            error.hint(self.write_hint(entries))
        } else {
            error
        }
    }

    /// Whether its objects are rules or bindings, which give access.
    pub fn holds_grants(&self) -> bool {
        self.fields.contains_key("role_id")
    }
}
