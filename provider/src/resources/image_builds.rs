//! An image's builds, each of which is a version.

use std::time::Duration;

use agentcloud_api::{Collection, Limit, Object, Phase, Result, Verdict, id_of, status_of};

use crate::model::Context;

const BUILD_WAIT: Limit = Limit::Time(Duration::from_secs(20 * 60));

pub struct Builds<'a> {
    versions: Collection<'a>,
    of_image: Object,
}

impl<'a> Builds<'a> {
    pub fn of(context: &'a Context, image_id: &str) -> Result<Self> {
        let of_image = Object::from_iter([("image_id".into(), image_id.into())]);
        Ok(Self { versions: context.collection_named("image-versions")?, of_image })
    }

    pub fn is_ready(&self, build: &Object) -> bool {
        self.versions.phase(build) == Phase::Settled && !status_of(build).is_empty()
    }

    pub fn has_failed(&self, build: &Object) -> bool {
        !matches!(self.versions.phase(build), Phase::Settled | Phase::Working)
    }

    /// Newest first, down to the newest that is ready, and only those that came after the version `outdated`.
    pub async fn after(&self, outdated: &str) -> Result<Vec<Object>> {
        let is_last = |build: &Object| self.is_ready(build) || id_of(build) == outdated;
        let mut builds = self.versions.newest_down_to(&self.of_image, &is_last).await?;
        builds.retain(|build| id_of(build) != outdated);
        Ok(builds)
    }

    /// The build that matters among those after `outdated`: one that is ready, else the newest.
    pub async fn best_after(&self, outdated: &str) -> Result<Option<Object>> {
        let mut builds = self.after(outdated).await?;
        Ok(builds.pop_if(|oldest| self.is_ready(oldest)).or(builds.into_iter().next()))
    }

    /// Of two that are new, only the newest is sure to be built from what was written.
    async fn newest_after(&self, outdated: &str) -> Result<Option<Object>> {
        let newest = self.versions.newest_down_to(&self.of_image, &|_| true).await?.pop();
        Ok(newest.filter(|build| id_of(build) != outdated))
    }

    /// The build that a write has started just now, if the platform starts one.
    pub async fn started_after(&self, outdated: &str) -> Result<Option<Object>> {
        self.versions.look_for_new(|| self.newest_after(outdated)).await
    }

    pub async fn wait_until_ready(&self, build: &mut Object, outdated: &str) -> Result<()> {
        let judge = |build: &Object| {
            let what = format!("build {}", id_of(build));
            if self.has_failed(build) {
                Verdict::Failed(self.versions.failure_of(&what, build).hint("the next `pulumi up` builds again"))
            } else if self.is_ready(build) {
                Verdict::Done(self.versions.standing_of(&what, build))
            } else {
                Verdict::Pending(self.versions.standing_of(&what, build))
            }
        };
        self.versions.wait(BUILD_WAIT, build, || self.newest_after(outdated), judge).await
    }
}
