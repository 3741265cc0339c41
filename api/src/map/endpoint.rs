//! What the map says of one collection or action.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use crate::Hint;
use crate::http::ErrorShape;

/// From our name to the API's. An empty one means that the API has no such thing.
type Names = BTreeMap<String, String>;

/// JSON pointers.
#[derive(Clone, Deserialize)]
pub struct Replies {
    pub object: String,
    pub items: String,
    pub next_cursor: String,
    pub error_code: String,
    pub error_message: String,
    pub request_id: String,
}

/// The names of a list's parameters. Of `link`, `page`, `offset` and `cursor`, the first that is set is used.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Paging {
    pub link: bool,
    pub page: String,
    pub offset: String,
    pub cursor: String,
    pub limit: String,
    pub page_size: usize,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Operation {
    pub method: String,
    /// Empty if the API has none.
    pub route: String,
    /// An update sends the whole object, and not only what changes.
    pub whole: bool,
}

/// An action has no operations or paging of its own: it is one request to its `route`.
#[derive(Clone, Deserialize)]
pub struct Endpoint {
    /// Such as `collections.jobs`.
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
    /// The statuses that we act on by name.
    #[serde(default)]
    pub words: Names,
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

    /// Whether its objects are addressed by a key that the caller chooses.
    pub fn is_keyed(&self) -> bool {
        self.fields.contains_key("key")
    }

    /// The hint that names the `entries` of this endpoint that would mend an error.
    pub fn mended_by(&self, entries: impl std::fmt::Display) -> Hint {
        Hint::Map(format!("{entries} in [{}]", self.table))
    }
}
