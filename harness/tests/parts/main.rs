//! Tests of the harness's own parts. As unit tests, they would have the whole harness compiled a second time.

mod openapi;
mod page;
mod pattern;
mod phrases;
mod place;
mod translation;
mod twins;
