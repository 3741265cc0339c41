//! The words that everything above shares: values, fields, IDs, resources, and the context of a call.

mod context;
mod field;
mod id;
mod macros;
mod resource;
mod spec;
pub mod standard;
mod value;

pub use context::{Context, Session};
pub use field::{Field, FieldType, Problem, Shape, Target};
pub use id::{Id, PLACEHOLDER, SELECTOR_TYPES, contains_placeholder};
pub(crate) use macros::{fields, resource};
pub use resource::{Declared, Failure, Live, Resource, Written};
pub use spec::{PROJECT_ID, Spec};
pub use value::{Properties, Value};
