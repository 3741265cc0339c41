//! What can be done with a collection's objects: create once, update, delete, deploy, and wait for the platform's work.

mod claims;
mod client;
mod collection;
mod create_once;
mod deletion;
mod misplaced;
mod search;
mod wait;
mod work;
mod writes;

pub use client::Client;
pub use collection::Collection;
pub use create_once::Creation;
pub use wait::{Limit, Verdict};
pub use work::Goal;
