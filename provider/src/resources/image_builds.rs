//! An image's builds, each of which is a version.

use std::time::Duration;

use agentcloud_api::{Collection, Limit, Object, Phase, Result, Verdict, created_at, id_of, status_of, with_field};

use crate::model::Context;

const BUILD_WAIT: Limit = Limit::Time(Duration::from_secs(20 * 60));

pub struct Builds<'a> {
    versions: Collection<'a>,
    of_image: Object,
}

impl<'a> Builds<'a> {
    pub fn of(context: &'a Context, image_id: &str) -> Result<Self> {
        Ok(Self { versions: context.collection_named("image-versions")?, of_image: with_field("image_id", image_id) })
    }

    pub fn is_ready(&self, build: &Object) -> bool {
        self.versions.phase(build) == Phase::Settled && !status_of(build).is_empty()
    }

    pub fn has_failed(&self, build: &Object) -> bool {
        self.versions.phase(build).has_failed()
    }

    /// Newest first, down to the newest that is ready.
    pub async fn recent(&self) -> Result<Vec<Object>> {
        self.versions.newest_down_to(&self.of_image, &|build| self.is_ready(build)).await
    }

    /// Names the newest of the `recent` builds, so that later ones can be told from them. Several may share a time.
    pub fn newest(recent: &[Object]) -> String {
        let newest = recent.iter().filter(|build| recent.first().map(created_at) == Some(created_at(build)));
        newest.map(id_of).collect::<Vec<_>>().join(" ")
    }

    /// The build that matters among the `recent` ones after the `outdated`: one that is ready, else the newest.
    pub fn best_after<'b>(&self, outdated: &str, recent: &'b [Object]) -> Option<&'b Object> {
        after(outdated, recent).find(|build| self.is_ready(build)).or_else(|| after(outdated, recent).next())
    }

    /// Of two that are new, only the newest is sure to be built from what was written.
    async fn newest_after(&self, outdated: &str) -> Result<Option<Object>> {
        let newest = self.versions.newest_down_to(&self.of_image, &|_| true).await?;
        Ok(after(outdated, &newest).next().cloned())
    }

    /// The build that a write has started just now, if the platform starts one.
    pub async fn started_after(&self, outdated: &str) -> Result<Option<Object>> {
        self.versions.despite_outage(BUILD_WAIT, || self.versions.look_for_new(|| self.newest_after(outdated))).await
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

fn after<'b>(outdated: &str, builds: &'b [Object]) -> impl Iterator<Item = &'b Object> {
    let is_outdated = move |build: &&Object| outdated.split(' ').any(|id| id == id_of(build));
    let since = builds.iter().find(is_outdated).map(created_at);
    builds.iter().filter(move |build| !is_outdated(build) && Some(created_at(build)) >= since)
}
