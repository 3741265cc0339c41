//! Reads. A caller says how fresh an answer has to be, and the answer says what it proves.
//!
//! The API is eventually consistent: a write may show in reads only after a grace period of some seconds. Reads have
//! "caught up" with a write once that period has passed. Only this folder knows when a cached list (a "listing") may
//! answer a read, and how lists are paged.

mod absence;
mod identities;
mod listings;
mod lists;
mod page;
mod pages;
mod passes;
mod reader;
mod recent_writes;
mod source;

pub use listings::PageBudget;
pub use reader::{Caches, Freshness, Reader};
pub use source::{Fact, Memory, Source};

/// A predicate on an object.
pub type Predicate<'t> = &'t (dyn Fn(&crate::Object) -> bool + Sync);
