//! What a resource can do, and the standard way to do it.

mod grant;
mod live;
mod managed;
mod resource;
pub mod standard;

pub use grant::Grant;
pub use live::{Aftermath, Declared, Failure, Live, Written, outcome};
pub use managed::{Managed, managed};
pub use resource::Resource;
