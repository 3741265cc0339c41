//! The fake, as a caller sees it over HTTP.

mod client;
mod deployments;
mod dialects;
mod faults;
mod log;
mod reads;
mod replies;
mod work;
