//! An image's builds, each of which is a version.

use std::time::Duration;

use agentcloud_api::{
    Collection, Freshness, Goal, Limit, Object, Result, Timestamp, created_at, id_of, status_of, with_field,
};

use crate::model::Context;

const READY: &str = "ready";
const BUILD_WAIT: Limit = Limit::Time(Duration::from_secs(20 * 60));

pub struct Builds<'a> {
    versions: Collection<'a>,
    image_id: String,
    of_image: Object,
}

impl<'a> Builds<'a> {
    pub fn of(context: &'a Context, image_id: &str) -> Result<Self> {
        Ok(Self {
            versions: context.collection_named("image-versions")?,
            image_id: image_id.into(),
            of_image: with_field("image_id", image_id),
        })
    }

    pub fn is_ready(&self, build: &Object) -> bool {
        status_of(build) == READY
    }

    pub fn has_failed(&self, build: &Object) -> bool {
        self.versions.phase(build).has_failed()
    }

    /// Newest first, down to the newest that is ready.
    pub async fn recent(&self, freshness: Freshness) -> Result<Vec<Object>> {
        self.versions.fresh(freshness).newest_down_to(&self.of_image, &|build| self.is_ready(build)).await
    }

    /// The IDs of the newest `recent` builds, joined by spaces, as several may share a time. Other functions take this
    /// as `outdated`, to tell later builds from these.
    pub fn newest(recent: &[Object]) -> String {
        let newest = recent.iter().filter(|build| recent.first().map(created_at) == Some(created_at(build)));
        newest.map(id_of).collect::<Vec<_>>().join(" ")
    }

    /// Among the `recent` builds that came after the `outdated` ones: one that is ready, or else the newest.
    pub fn best_after<'b>(&self, outdated: &str, recent: &'b [Object]) -> Option<&'b Object> {
        after(outdated, recent).find(|build| self.is_ready(build)).or_else(|| after(outdated, recent).next())
    }

    /// The newest of the `recent` builds after the `outdated` ones, and the builds that it has made outdated.
    pub fn last_after<'b>(outdated: &str, recent: &'b [Object]) -> Option<(&'b Object, String)> {
        let last = after(outdated, recent).next()?;
        let earlier: Vec<Object> = recent.iter().filter(|build| id_of(build) != id_of(last)).cloned().collect();
        Some((last, Self::newest(&earlier)))
    }

    /// The newest build after the `outdated` ones. Of several, only that one is sure to include our write.
    async fn newest_after(&self, outdated: &str) -> Result<Option<Object>> {
        let newest = self.versions.newest_down_to(&self.of_image, &|_| true).await?;
        Ok(after(outdated, &newest).next().cloned())
    }

    /// The time on the platform's clock.
    pub fn now(&self) -> Timestamp {
        self.versions.now()
    }

    /// Whether the map names a call that starts a build, so that a write alone may not start one.
    pub fn are_started_by_call(&self) -> bool {
        self.versions.has_build_call()
    }

    /// Finds the build that a write sent at `since` has started, or else starts one. `None` if the platform started
    /// none, and the map has no build call.
    pub async fn start(&self, outdated: &str, since: Option<Timestamp>) -> Result<Option<Object>> {
        // Someone else's build from just before the write may show only now. Times may be rounded down.
        let is_ours = |build: &Object| {
            let time = created_at(build);
            let precision =
                if time.subsec_nanosecond() == 0 { Duration::from_secs(1) } else { Duration::from_millis(1) };
            time.checked_add(precision).ok().is_none_or(|latest| Some(latest) > since)
        };
        let is_new = |build: &Object| is_ours(build) && !outdated.split(' ').any(|id| id == id_of(build));
        let ours = || async { Ok(self.newest_after(outdated).await?.filter(is_ours)) };
        let found = || async {
            match self.versions.until_seen(ours).await? {
                // The time filter may be wrong if clocks differ. Reads have caught up by now, so any new build will do.
                None if !self.are_started_by_call() => self.newest_after(outdated).await,
                build => Ok(build),
            }
        };
        match self.versions.despite_outage(BUILD_WAIT, found).await? {
            None if self.are_started_by_call() => self.versions.build(&self.image_id, &is_new).await.map(Some),
            build => Ok(build),
        }
    }

    pub async fn wait_until_ready(&self, build: &mut Object, outdated: &str) -> Result<()> {
        let since = Some(created_at(build)).filter(|time| *time != Timestamp::MAX);
        let look = || async { Ok(self.newest_after(outdated).await?.filter(|found| Some(created_at(found)) >= since)) };
        let work = ("build", Goal::Words(&[READY]), "the next `pulumi up` builds again");
        self.versions.wait_for_work(work, BUILD_WAIT, build, look).await
    }
}

fn after<'b>(outdated: &str, builds: &'b [Object]) -> impl Iterator<Item = &'b Object> {
    let is_outdated = move |build: &&Object| outdated.split(' ').any(|id| id == id_of(build));
    let since = builds.iter().find(is_outdated).map(created_at);
    builds.iter().filter(move |build| !is_outdated(build) && Some(created_at(build)) >= since)
}
