//! Reads. A caller says how fresh an answer has to be, and the answer says what it proves.
//!
//! The API is eventually consistent: a write may show in reads only after a grace period of some seconds. Reads have
//! "caught up" with a write once that period has passed. Only this folder knows its length, when a cached list (a
//! "listing") may answer a read, and how lists are paged.

mod listings;
mod lists;
mod page;
mod pages;
mod reader;
mod recent_writes;
mod source;

pub use reader::{Freshness, Lookup, Reader};
pub use source::{Memory, Source};

/// A predicate on an object.
pub type Predicate<'t> = &'t (dyn Fn(&crate::Object) -> bool + Sync);
