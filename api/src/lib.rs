//! The client of the agentcloud API: credentials, retries, pages, waits and errors. It knows nothing of Pulumi.
//!
//! Callers see objects under our own names. Only `map` knows how the API spells them.

mod auth;
mod call;
mod claims;
mod client;
mod collection;
mod create_once;
mod credential;
mod environment;
mod error;
mod lag;
mod map;
mod object;
mod pace;
mod pages;
mod proxy;
mod redaction;
mod reply;
mod request;
mod retry;
mod route;
mod sender;
mod snapshot;
mod survey;
mod tls;
mod transport;
mod wait;
mod writes;

pub use call::{Call, Event, RequestRecord, Writes};
pub use client::Client;
pub use collection::{Collection, Listings};
pub use create_once::Creation;
pub use environment::Environment;
pub use error::{Error, Hint, Kind, Result};
pub use map::{ApiMap, Endpoint, Phase, Statuses};
pub use object::{Object, created_at, has_fields, id_of, status_of, text_of, time_of, with_field};
pub use redaction::Secrets;
pub use route::parse_base_url;
pub use survey::{Entry, Finding, Standing, Subject, Survey};
pub use url::Url;
pub use wait::{Limit, Verdict};
