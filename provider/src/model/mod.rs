//! The words that everything above shares: fields, IDs, resources, and the context of a call.

mod context;
mod field;
mod hints;
mod id;
mod live;
mod macros;
mod managed;
mod resource;
mod session;
mod spec;
pub mod standard;

pub use agentcloud_protocol::{Id, Properties, Value};
pub use context::{Context, Operation};
pub use field::{Effect, Field, LeftOut, Problem, Role, Shape, Target, Values};
pub use hints::explained;
pub use id::{PLACEHOLDER, SELECTOR_TYPES, contains_placeholder, parse_id};
pub use live::{Declared, Failure, Live, Written};
pub(crate) use macros::{fields, resource};
pub use managed::{Managed, managed};
pub use resource::{Resource, exists};
pub use session::Session;
pub use spec::{PROJECT_ID, Spec};
