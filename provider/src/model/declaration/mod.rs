//! How resources, their fields and their IDs are declared. Nothing here does any I/O.

mod equality;
mod field;
mod id;
mod macros;
mod spec;

pub use equality::{Equality, is_blank};
pub use field::{ApiAccess, Field, LeftOut, Problem, Role, Shape, Target, Values, digest, digest_of, is_internal};
pub use id::{BY_NAME, PLACEHOLDER, SELECTOR_TYPES, contains_placeholder, is_slashed_key, parse_id};
pub(crate) use macros::{fields, resource};
pub use spec::{PROJECT_ID, Spec};
