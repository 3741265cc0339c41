//! The fake, as a caller sees it over HTTP.

mod client;
mod faults;
mod reads;
