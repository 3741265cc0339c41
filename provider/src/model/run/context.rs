//! What one call of the engine carries.

use std::sync::Arc;
use std::time::Duration;

use agentcloud_api::{Call, Collection, Freshness, Object, Result};
use tokio::time::Instant;

use super::memory::{Intent, Memory, Run};
use super::session::Session;

/// One call from the engine, before its project is known.
#[derive(Clone)]
pub struct Operation {
    pub session: Arc<Session>,
    pub run: Arc<Run>,
    pub call: Call,
    pub urn: String,
    /// The resource's name in the program.
    pub name: String,
}

impl Operation {
    pub fn in_project(self, project: String) -> Context {
        Context {
            operation: self,
            project,
            intent: Intent::default(),
            subject: Object::new(),
            freshness: Freshness::Current,
        }
    }

    /// Reads or changes what this run knows of the resource.
    pub fn remember<T>(&self, visit: impl FnOnce(&mut Memory) -> T) -> T {
        self.run.memory(&self.urn, visit)
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.call.warn(message);
    }
}

/// An operation whose project is known, which is needed to send requests.
#[derive(Clone)]
pub struct Context {
    operation: Operation,
    pub project: String,
    pub intent: Intent,
    /// The inputs of the resource's object, under their keys, as far as they are known.
    pub subject: Object,
    freshness: Freshness,
}

impl std::ops::Deref for Context {
    type Target = Operation;

    fn deref(&self) -> &Operation {
        &self.operation
    }
}

impl Context {
    pub fn fresh(&self, freshness: Freshness) -> Self {
        Self { freshness, ..self.clone() }
    }

    pub fn about(&self, subject: Object) -> Self {
        Self { subject, ..self.clone() }
    }

    pub fn intending(&self, intent: Intent) -> Self {
        Self { intent, ..self.clone() }
    }

    pub fn collection_named(&self, name: &'static str) -> Result<Collection<'_>> {
        Ok(Collection::new(self.session.client()?, &self.call, &self.project, name)?.fresh(self.freshness))
    }

    /// This context with a new deadline, `time` from now, for a last request after the original one has passed.
    pub fn with_extra_time(&self, time: Duration) -> Self {
        let mut context = self.clone();
        context.operation.call.deadline = Some(Instant::now() + time);
        context
    }
}
