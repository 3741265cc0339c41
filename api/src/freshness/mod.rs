//! Reads. A caller says how fresh an answer has to be, and the answer says what it proves.
//!
//! Reads may show a write only some seconds later. This folder alone knows how long that takes, when a shared listing
//! may answer, and how lists are paged.

mod listings;
mod lists;
mod page;
mod pages;
mod reader;
mod recent_writes;
mod source;

pub use reader::{Freshness, Lookup, Reader};
pub use source::{Memory, Source};

/// A test of an object.
pub type Test<'t> = &'t (dyn Fn(&crate::Object) -> bool + Sync);
