//! Talks to the provider's binary directly: for wide matrices, and for what the CLI hides.

mod calls;
mod descriptors;
mod driver;
mod journal;
mod messages;
mod plugin;
pub mod proto;
mod update;
mod values;

pub use calls::PARALLEL;
pub use descriptors::protocol_differences;
pub use driver::Driver;
pub use messages::{accept, urn};
pub use plugin::Plugin;
pub use update::IMPORT_AND_REPLACE;
pub use values::{from_struct, literal, to_struct};
