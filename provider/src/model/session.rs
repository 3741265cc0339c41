//! What a configured provider keeps from one call to the next.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use agentcloud_api::{Client, Environment, Result, Url};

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
    api_url: Option<Url>,
    user_agent: String,
    /// Made on the first request, so that a preview needs no credential.
    client: OnceLock<Result<Client>>,
    /// IDs of objects that a create found already there.
    pub adopted: Memory,
    /// URNs that were just imported, by an engine that fails an import on any diff.
    pub imported_strictly: Memory,
}

impl Session {
    pub fn new(api_url: Option<Url>, default_project: Option<String>, version: &str) -> Self {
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

    pub fn client(&self) -> Result<&Client> {
        let make = || Client::new(self.api_url.clone(), &self.environment, &self.user_agent);
        self.client.get_or_init(make).as_ref().map_err(Clone::clone)
    }
}
