//! What a configured provider keeps from one call to the next.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, OnceLock, PoisonError};

use agentcloud_api::{Client, Environment, Phase, Result, Statuses, Url};

use super::run_notes::RunNotes;

/// What an earlier call has shown about a resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    /// It was just imported.
    Imported,
    /// It was just imported, by an engine that fails an import on any diff.
    ImportedStrictly,
    /// It was checked against its state.
    InState,
    WarnedOfReplacement,
    /// An input that is only in state has changed. Create gets no old state to tell that from.
    LocalInputChanged,
}

/// A configured provider.
pub struct Session {
    pub environment: Environment,
    pub default_project: Option<String>,
    pub(super) run_notes: RunNotes,
    api_url: Option<Url>,
    user_agent: String,
    /// Made on the first request, so that a preview needs no credential.
    client: OnceLock<Result<Client>>,
    statuses: OnceLock<Result<Statuses>>,
    /// With the URN that each is about.
    facts: Mutex<HashSet<(Fact, String)>>,
    /// The URN that first declared each grant.
    declarers: Mutex<HashMap<String, String>>,
}

impl Session {
    /// `engine` is the address of the engine, which tells one run from another.
    pub fn new(api_url: Option<Url>, default_project: Option<String>, version: &str, engine: Option<&str>) -> Self {
        Self {
            environment: Environment::of_process(),
            default_project,
            run_notes: RunNotes::new(engine),
            api_url,
            user_agent: format!("pulumi-resource-agentcloud/{version}"),
            client: OnceLock::new(),
            statuses: OnceLock::new(),
            facts: Mutex::default(),
            declarers: Mutex::default(),
        }
    }

    pub fn client(&self) -> Result<&Client> {
        let make = || Client::new(self.api_url.clone(), &self.environment, &self.user_agent);
        self.client.get_or_init(make).as_ref().map_err(Clone::clone)
    }

    pub fn phase(&self, status: &str) -> Result<Phase> {
        let statuses = self.statuses.get_or_init(|| Statuses::from_environment(&self.environment));
        Ok(statuses.as_ref().map_err(Clone::clone)?.phase(status))
    }

    /// Says whether it is news.
    pub fn learn(&self, fact: Fact, urn: &str) -> bool {
        self.facts.lock().unwrap_or_else(PoisonError::into_inner).insert((fact, urn.to_owned()))
    }

    pub fn knows(&self, fact: Fact, urn: &str) -> bool {
        self.facts.lock().unwrap_or_else(PoisonError::into_inner).contains(&(fact, urn.to_owned()))
    }

    /// The URN of the first resource that declared this grant, which may be this one.
    pub fn first_declarer(&self, grant: &str, urn: &str) -> String {
        let mut declarers = self.declarers.lock().unwrap_or_else(PoisonError::into_inner);
        declarers.entry(grant.to_owned()).or_insert_with(|| urn.to_owned()).clone()
    }
}
