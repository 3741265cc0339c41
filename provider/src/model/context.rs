//! What one call, and one provider process, carry.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use super::Declared;
use crate::api::{Call, Client, Collection, Environment, Event, Result};

/// A set of keys that calls share.
#[derive(Default)]
pub struct Memory(Mutex<HashSet<String>>);

impl Memory {
    pub fn insert(&self, key: String) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key);
    }

    pub fn contains(&self, key: &str) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).contains(key)
    }
}

/// A configured provider.
pub struct Session {
    pub environment: Environment,
    pub default_project: Option<String>,
    api_url: Option<String>,
    user_agent: String,
    /// Made on the first request, so that a preview needs no credential.
    client: OnceLock<Result<Client>>,
    /// IDs of objects that a create found already there.
    pub adopted: Memory,
    /// URNs that were just imported, by an engine that fails an import on any diff.
    pub imported_strictly: Memory,
}

impl Session {
    pub fn new(api_url: Option<String>, default_project: Option<String>, version: &str) -> Self {
        Self {
            environment: Environment::of_process(),
            default_project,
            api_url,
            user_agent: format!("pulumi-resource-agentcloud/{version}"),
            client: OnceLock::new(),
            adopted: Memory::default(),
            imported_strictly: Memory::default(),
        }
    }
}

#[derive(Clone)]
pub struct Context {
    pub session: Arc<Session>,
    pub call: Call,
    pub urn: String,
    /// The resource's name in the program.
    pub name: String,
    /// Set by the lifecycle, once it knows which project the call is about.
    pub project: String,
    /// True only for Read.
    pub use_snapshots: bool,
}

impl Context {
    pub fn client(&self) -> Result<&Client> {
        let Session { client, api_url, environment, user_agent, .. } = &*self.session;
        client.get_or_init(|| Client::new(api_url.as_deref(), environment, user_agent)).as_ref().map_err(Clone::clone)
    }

    pub fn collection<R: Declared>(&self) -> Result<Collection<'_>> {
        Ok(self.collection_named(R::spec().collection)?.list_only(R::spec().list_only))
    }

    pub fn collection_named(&self, name: &'static str) -> Result<Collection<'_>> {
        Ok(Collection::new(self.client()?, &self.call, &self.project, name)?.use_snapshots(self.use_snapshots))
    }

    /// This context with a deadline, unless the program has set one.
    pub fn within(&self, default: Duration) -> Result<Self> {
        let mut context = self.clone();
        context.call.deadline.get_or_insert(Instant::now() + self.client()?.scaled(default));
        Ok(context)
    }

    pub async fn pause(&self, duration: Duration) -> Result<()> {
        self.call.pause(self.client()?.scaled(duration)).await
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.call.report(Event::Warning(message.into()));
    }

    pub fn progress(&self, message: impl Into<String>) {
        self.call.report(Event::Progress(message.into()));
    }
}
