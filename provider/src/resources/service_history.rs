//! A service's deployments, and which of them runs: the newest that is healthy.
//!
//! Nothing tells which of two deployments with the same time came first, so either may be the one that runs.

use agentcloud_api::{Collection, Freshness, Object, Phase, Result, created_at, id_of, status_of, text_of, with_field};

pub const HEALTHY: &str = "healthy";
pub const SUPERSEDED: &str = "superseded";

pub fn is_healthy(deployment: &Object) -> bool {
    status_of(deployment) == HEALTHY
}

pub fn version_of(deployment: &Object) -> &str {
    text_of(deployment, "image_version_id")
}

/// Some of a service's newest deployments, newest first.
pub struct History<'a> {
    deployments: &'a Collection<'a>,
    recent: Vec<Object>,
}

impl<'a> History<'a> {
    /// Reads the service's deployments, back to the one that runs.
    pub async fn of(deployments: &'a Collection<'a>, service_id: &str, freshness: Freshness) -> Result<Self> {
        let recent =
            deployments.fresh(freshness).newest_down_to(&with_field("service_id", service_id), &is_healthy).await?;
        Ok(Self { deployments, recent })
    }

    /// Reads enough of the service's deployments to tell whether the deployment `id` runs.
    pub async fn since(deployments: &'a Collection<'a>, service_id: &str, id: &str) -> Result<Self> {
        let recent = deployments.newest_since(id, &with_field("service_id", service_id), &is_healthy).await?;
        Ok(Self { deployments, recent })
    }

    pub fn get(&self, id: &str) -> Option<&Object> {
        self.recent.iter().find(|found| id_of(found) == id)
    }

    /// Keeps only the deployments after `own`. `earlier` names those that share its time but are known to precede it.
    pub fn after(mut self, own: &Object, earlier: &[String]) -> Self {
        let is_known = |id: &str| id == id_of(own) || earlier.iter().any(|earlier| earlier == id);
        self.recent.retain(|other| created_at(other) >= created_at(own) && !is_known(id_of(other)));
        self
    }

    /// The IDs of the deployments, not failed or superseded, that share their time with the later one `started`.
    pub fn ids_with_same_time(&self, started: &Object) -> Vec<String> {
        let same_time = self.recent.iter().filter(|known| created_at(known) == created_at(started));
        same_time.filter(|known| !self.has_ended(known)).map(|known| id_of(known).to_owned()).collect()
    }

    /// Whether `found` was started after this history was read. A stale read may have missed the newest deployment, so
    /// absence from the history is not enough.
    pub fn is_followed_by(&self, found: &Object) -> bool {
        let time = Some(created_at(found));
        let newest = self.recent.first().map(created_at);
        let is_working = self.deployments.phase(found) == Phase::Working;
        self.get(id_of(found)).is_none() && (time > newest || (time == newest && is_working))
    }

    fn has_ended(&self, deployment: &Object) -> bool {
        status_of(deployment) == SUPERSEDED || self.deployments.phase(deployment).has_failed()
    }

    /// The running deployment. If several tie, one that is not of `version` is preferred, as the cautious answer.
    pub fn running(&self, version: &str) -> Option<&Object> {
        let since = created_at(self.recent.iter().find(|found| is_healthy(found))?);
        let candidates = self.recent.iter().filter(|found| is_healthy(found) && created_at(found) == since);
        candidates.min_by_key(|found| version_of(found) == version)
    }

    /// Whether `running` is an old deployment that the service has fallen back to, from `own_id` or from any later one.
    pub fn is_fallback(&self, running: &Object, own_id: Option<&str>) -> bool {
        let is_left_behind = |other: &Object| match Some(id_of(other)) == own_id {
            true => id_of(other) != id_of(running) && created_at(other) >= created_at(running),
            false => status_of(other) == SUPERSEDED && created_at(other) > created_at(running),
        };
        self.recent.iter().any(is_left_behind)
    }

    /// The deployments in progress, which will replace the running one if they succeed.
    pub fn under_way(&self) -> impl Iterator<Item = &Object> {
        let since = self.recent.iter().find(|found| is_healthy(found)).map(created_at);
        let is_under_way = |found: &&Object| !is_healthy(found) && !self.has_ended(found);
        self.recent.iter().filter(is_under_way).filter(move |found| Some(created_at(found)) >= since)
    }
}
