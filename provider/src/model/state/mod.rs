//! What Pulumi stores of a resource between runs.

mod private;
mod step;
mod unfinished;

pub use private::{Observed, PrivateState, ReplacedObject};
pub use step::{FailedStep, State, Step};
pub use unfinished::{Entry, Unfinished, fingerprint};
