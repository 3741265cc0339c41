//! The client of the agentcloud API. It knows nothing of Pulumi, and callers see objects under our own names.
//!
//! "The map" is `schema/api-map.toml`, which gives the API's routes and its names for our fields.
//!
//! Each folder uses only those below it.
//!
//! | Folder | Job |
//! |---|---|
//! | `objects` | `Collection`: create once, update, delete, deploy, and wait for the platform's work |
//! | `freshness` | Reads: eventual consistency, shared listings and paging |
//! | `map` | Our names and routes, and the API's |
//! | `http` | One request: credentials, retries, pace, TLS, proxies and redaction |

mod environment;
mod error;
mod freshness;
pub mod http;
pub mod map;
mod objects;

pub use environment::Environment;
pub use error::{Error, Hint, Kind, Result};
pub use freshness::Freshness;
pub use http::{Call, Event, RequestRecord, Secrets, Writes, parse_base_url};
pub use jiff::Timestamp;
pub use map::{
    ApiMap, Endpoint, Object, Phase, Statuses, created_at, has_fields, id_of, status_of, text_of, time_of, with_field,
};
pub use objects::{Client, Collection, Creation, Goal, Limit, Verdict};
pub use url::Url;
