//! How the platform behaves.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};

use serde::{Deserialize, Serialize};

use crate::agenda::OldDeployments;
use crate::dialects::Dialect;
use crate::quirks::Quirk;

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
pub enum DeployOutcome {
    Healthy,
    Failed,
    Stuck,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BuildOutcome {
    Ready,
    Failed,
    Stuck,
    None,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ProvisionOutcome {
    Ready,
    Failed,
    Stuck,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EmptyReplies {
    None,
    Updates,
    Writes,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RateLimitHeader {
    RetryAfter,
    RatelimitReset,
    None,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RegistryRefs {
    Echo,
    Omit,
    Pin,
}

/// What `/_fake/settings` changes. `docs/reference/fake-api.md` explains each.
#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub build_ms: u64,
    pub build_outcome: BuildOutcome,
    pub builds_by_itself: Option<String>,
    pub provision_ms: u64,
    pub provision_outcome: ProvisionOutcome,
    pub deploy_ms: u64,
    pub deploy_outcome: DeployOutcome,
    pub old_deployments: OldDeployments,
    pub failure_word: String,
    pub delete_ms: u64,
    pub busy_ms: u64,

    pub read_lag_ms: u64,
    pub stale_read_ms: u64,
    pub ignore_filters: bool,
    pub oldest_first: bool,
    pub page_size: NonZeroUsize,

    pub late_fields: bool,
    pub time_step_seconds: Option<NonZeroU32>,
    pub empty_replies: EmptyReplies,
    pub respell: bool,
    pub max_memory_mb: Option<NonZeroU32>,
    pub registry_refs: RegistryRefs,
    pub rename_fields: BTreeMap<String, String>,

    pub quirks: Vec<Quirk>,
    pub dialect: Dialect,
    pub latency_ms: u64,
    pub rate_limit: Option<f64>,
    pub rate_limit_header: RateLimitHeader,
    pub request_ids: bool,
    pub token_seconds: u64,
    pub path_prefix: String,
    pub backend_url: Option<String>,
    pub log_limit_mb: usize,
}

impl Settings {
    pub fn of(profile: Profile) -> Self {
        match profile {
            Profile::Instant => Self::instant(),
            Profile::Realistic => Self::realistic(),
        }
    }

    /// For an object that a control makes: its work is done already, and its values are kept as given.
    pub fn for_outsiders(&self) -> Self {
        Self {
            read_lag_ms: self.read_lag_ms,
            old_deployments: self.old_deployments,
            late_fields: self.late_fields,
            deploy_ms: 0,
            ..Self::instant()
        }
    }

    fn instant() -> Self {
        Self {
            build_ms: 0,
            build_outcome: BuildOutcome::Ready,
            builds_by_itself: None,
            provision_ms: 0,
            provision_outcome: ProvisionOutcome::Ready,
            deploy_ms: 200,
            deploy_outcome: DeployOutcome::Healthy,
            old_deployments: OldDeployments::Superseded,
            failure_word: "failed".into(),
            delete_ms: 0,
            busy_ms: 0,
            read_lag_ms: 0,
            stale_read_ms: 0,
            ignore_filters: false,
            oldest_first: false,
            page_size: NonZeroUsize::MAX,
            late_fields: false,
            time_step_seconds: None,
            empty_replies: EmptyReplies::None,
            respell: false,
            max_memory_mb: None,
            registry_refs: RegistryRefs::Echo,
            rename_fields: BTreeMap::new(),
            quirks: vec![],
            dialect: Dialect::Assumed,
            latency_ms: 0,
            rate_limit: None,
            rate_limit_header: RateLimitHeader::RetryAfter,
            request_ids: false,
            token_seconds: 3600,
            path_prefix: String::new(),
            backend_url: None,
            log_limit_mb: 256,
        }
    }

    fn realistic() -> Self {
        Self {
            build_ms: 300,
            provision_ms: 200,
            deploy_ms: 200,
            old_deployments: OldDeployments::Healthy,
            failure_word: "canceled".into(),
            delete_ms: 150,
            busy_ms: 40,
            read_lag_ms: 60,
            stale_read_ms: 40,
            ignore_filters: true,
            late_fields: true,
            empty_replies: EmptyReplies::Updates,
            respell: true,
            rate_limit: Some(200.0),
            request_ids: true,
            ..Self::instant()
        }
    }
}
