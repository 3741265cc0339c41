//! All that the fake remembers.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;

use crate::credentials::{Credential, CredentialKind, Credentials};
use crate::dialects::Dialect;
use crate::faults::Faults;
use crate::log::Log;
use crate::rate_limit::Bucket;
use crate::refusal::{Refusal, Result};
use crate::settings::{Profile, Settings};
use crate::store::Store;
use crate::{timeline, views};

/// How the fake starts. The command's `--help` explains each.
#[derive(Default)]
pub struct Options {
    pub port: u16,
    pub projects: Vec<String>,
    pub token: String,
    pub bootstrap_token: Option<String>,
    pub session_cookie: Option<String>,
    pub backend_url: Option<String>,
    pub latency_ms: u64,
    pub profile: Profile,
    pub dialect: Dialect,
}

pub struct Projects(pub BTreeMap<String, Store>);

impl Projects {
    pub fn get(&mut self, id: &str) -> Result<&mut Store> {
        let missing = || Refusal::new(StatusCode::NOT_FOUND, "project_not_found", format!("there is no project {id}"));
        self.0.get_mut(id).ok_or_else(missing)
    }

    pub fn dump(&self) -> serde_json::Value {
        self.0.iter().map(|(id, store)| (id, views::dump(store))).collect()
    }
}

pub struct Platform {
    pub projects: Projects,
    pub credentials: Credentials,
    pub settings: Settings,
    pub faults: Faults,
    pub bucket: Bucket,
    pub log: Log,
    /// Wakes the replies that are being held back.
    pub release: Arc<tokio::sync::Notify>,
}

#[derive(Clone)]
pub struct SharedPlatform(Arc<Mutex<Platform>>);

impl SharedPlatform {
    pub fn new(options: Options) -> Self {
        let mut credentials = Credentials::default();
        for (name, kind, value) in [
            ("token", CredentialKind::Token, Some(options.token)),
            ("bootstrap", CredentialKind::Bootstrap, options.bootstrap_token),
            ("cookie", CredentialKind::Cookie, options.session_cookie),
        ] {
            if let Some(value) = value {
                credentials.add(Credential { name: name.into(), kind, value, expires: None });
            }
        }
        let settings = Settings {
            latency_ms: options.latency_ms,
            dialect: options.dialect,
            backend_url: options.backend_url,
            ..Settings::of(options.profile)
        };
        let projects = Projects(options.projects.into_iter().map(|id| (id, Store::with_permissions())).collect());
        let platform = Platform {
            projects,
            credentials,
            settings,
            faults: Faults::default(),
            bucket: Bucket::default(),
            log: Log::default(),
            release: Arc::default(),
        };
        Self(Arc::new(Mutex::new(platform)))
    }

    /// The platform as of now: its work has moved on since the last look.
    pub fn lock(&self) -> MutexGuard<'_, Platform> {
        let mut guard = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        guard.projects.0.values_mut().for_each(timeline::catch_up);
        guard
    }
}
