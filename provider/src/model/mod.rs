//! The types that the rest of the provider shares: fields, IDs, resources, and the context of a call.

mod context;
mod field;
pub mod grant;
mod hints;
mod id;
mod live;
mod macros;
mod managed;
mod resource;
mod run;
mod run_notes;
mod session;
mod spec;
pub mod standard;
mod state;
pub mod usage;

pub use agentcloud_protocol::{Id, Properties, Value};
pub use context::{Context, Intent, Operation, Triggers};
pub use field::{ApiAccess, Field, LeftOut, Problem, Role, Shape, Target, Values, digest_of, is_internal};
pub use hints::explained;
pub use id::{BY_NAME, PLACEHOLDER, SELECTOR_TYPES, contains_placeholder, is_slashed_key, parse_id};
pub use live::{Aftermath, Declared, Failure, Live, Written, outcome};
pub(crate) use macros::{fields, resource};
pub use managed::{Managed, managed};
pub use resource::Resource;
pub use run::{Declarer, Keeper, Memory, Predecessor, Progress, Run};
pub use session::Session;
pub use spec::{ObjectKind, PROJECT_ID, Spec};
pub use state::{FailedStep, State, Step};
