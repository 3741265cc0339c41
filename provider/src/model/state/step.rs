//! What Pulumi records of a resource, also after a step that has failed.

use agentcloud_api::Error;

use super::private::PrivateState;
use super::unfinished::{Entry, Unfinished};
use crate::model::{Field, Properties, Value};

#[derive(Clone, Default)]
pub struct State {
    /// Empty in a preview that does not know it.
    pub id: String,
    /// The outputs that are in the schema.
    pub outputs: Properties,
    pub private: PrivateState,
}

impl State {
    pub fn text(&self, output: &str) -> Option<&str> {
        self.outputs.get(output).and_then(Value::text)
    }

    /// The field's entry in the record of unfinished work.
    pub fn entry(&self, field: &Field) -> Option<&Entry> {
        self.private.unfinished.as_ref()?.get(field)
    }

    /// The record of unfinished work, which this starts if there is none.
    pub fn unfinished(&mut self) -> &mut Unfinished {
        self.private.unfinished.get_or_insert_default()
    }

    /// The outputs as Pulumi stores them.
    pub fn into_stored(mut self) -> Properties {
        self.private.store_in(&mut self.outputs);
        self.outputs
    }
}

/// A failed step. With no `partial` state, the engine keeps the state that it had.
pub struct FailedStep {
    pub error: Error,
    pub partial: Option<Box<State>>,
}

impl FailedStep {
    pub fn context(self, doing: String) -> Self {
        Self { error: self.error.context(doing), ..self }
    }
}

impl From<Error> for FailedStep {
    fn from(error: Error) -> Self {
        Self { error, partial: None }
    }
}

pub type Step = Result<State, FailedStep>;
