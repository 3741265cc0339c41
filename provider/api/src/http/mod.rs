//! Sends one request: credentials, retries, rate limiting, TLS, proxies and redaction.

mod auth;
mod call;
mod clock;
mod credential;
mod outage;
mod pace;
mod proxy;
mod redaction;
mod reply;
mod request;
mod retry;
mod route;
mod sender;
mod tls;
mod transport;

pub use auth::{Auth, Exchange, Identity};
pub use call::{Call, Event, RequestRecord, Writes};
pub use clock::read_time;
pub(crate) use clock::{CLOCK_LEEWAY, TimeScale};
pub use redaction::Secrets;
pub use reply::{Reply, next_link, read_bytes};
pub(crate) use request::put_at;
pub use request::{ErrorShape, Request};
pub(crate) use route::segment;
pub use route::{Route, parse_base_url, query_string};
pub(crate) use sender::Sender;
pub use transport::Transport;
