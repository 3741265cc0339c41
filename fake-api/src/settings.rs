//! How the platform behaves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The settings that the fake starts with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Profile {
    /// Only deployments take time, and every read is fresh
    #[default]
    Instant,
    /// Work takes time, reads lag, and replies are sparse, but nothing fails
    Realistic,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Healthy,
    Failed,
    /// Stays `deploying` for good.
    Stuck,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RegistryRefs {
    Echo,
    Omit,
    Pin,
}

/// What `/_fake/settings` changes. `docs/fake-api.md` explains each.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub latency_ms: u64,
    pub page_size: std::num::NonZeroUsize,
    pub deploy_ms: u64,
    pub deploy_outcome: Outcome,
    pub token_seconds: u64,
    pub registry_refs: RegistryRefs,
    pub path_prefix: String,
    pub rename_fields: BTreeMap<String, String>,
    pub backend_url: Option<String>,
    pub ignore_filters: bool,
    pub read_lag_ms: u64,
}

impl Settings {
    pub fn of(profile: Profile) -> Self {
        let realistic = profile == Profile::Realistic;
        Self {
            latency_ms: 0,
            page_size: std::num::NonZeroUsize::MAX,
            deploy_ms: 200,
            deploy_outcome: Outcome::Healthy,
            token_seconds: 3600,
            registry_refs: RegistryRefs::Echo,
            path_prefix: String::new(),
            rename_fields: BTreeMap::new(),
            backend_url: None,
            ignore_filters: realistic,
            read_lag_ms: if realistic { 60 } else { 0 },
        }
    }
}
