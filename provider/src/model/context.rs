//! What one call of the engine carries.

use std::sync::Arc;
use std::time::Duration;

use agentcloud_api::{Call, Collection, Result};
use tokio::time::Instant;

use super::{Declared, Nature, Session};

/// A call, before it is known which project it is about.
#[derive(Clone)]
pub struct Operation {
    pub session: Arc<Session>,
    pub call: Call,
    pub urn: String,
    /// The resource's name in the program.
    pub name: String,
}

impl Operation {
    pub fn in_project(self, project: String) -> Context {
        Context { operation: self, project, use_snapshots: false }
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.call.warn(message);
    }
}

/// An operation in one project. Only this can send requests.
#[derive(Clone)]
pub struct Context {
    operation: Operation,
    pub project: String,
    use_snapshots: bool,
}

impl std::ops::Deref for Context {
    type Target = Operation;

    fn deref(&self) -> &Operation {
        &self.operation
    }
}

impl Context {
    /// Lets reads be answered from a listing that is a few seconds old.
    pub fn with_snapshots(self) -> Self {
        Self { use_snapshots: true, ..self }
    }

    pub fn collection<R: Declared>(&self) -> Result<Collection<'_>> {
        Ok(self.collection_named(R::spec().collection)?.list_only(R::spec().nature == Nature::Grant))
    }

    pub fn collection_named(&self, name: &'static str) -> Result<Collection<'_>> {
        Ok(Collection::new(self.session.client()?, &self.call, &self.project, name)?.use_snapshots(self.use_snapshots))
    }

    /// This context with a little more time, for a last word after its deadline.
    pub fn with_extra_time(&self, time: Duration) -> Self {
        let mut context = self.clone();
        context.operation.call.deadline = Some(Instant::now() + time);
        context
    }
}
