//! What Pulumi records of a resource, also after a step that has failed.

use agentcloud_api::Error;

use super::Properties;

#[derive(Clone)]
pub struct State {
    /// Empty in a preview that does not know it.
    pub id: String,
    pub outputs: Properties,
}

/// A failed step. With no `partial` state, the engine keeps the state that it had.
pub struct FailedStep {
    pub error: Error,
    pub partial: Option<Box<State>>,
}

impl From<Error> for FailedStep {
    fn from(error: Error) -> Self {
        Self { error, partial: None }
    }
}

pub type Step = Result<State, FailedStep>;
