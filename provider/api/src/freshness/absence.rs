//! The existence checks before a create. If an API ignores a list's filters and each check read the whole list, a
//! stack's creates would take quadratic time.

use tokio::time::Instant;

use super::Predicate;
use super::listings::{LIFETIME, PageBudget};
use super::reader::Reader;
use super::source::Fact;
use crate::Result;
use crate::map::{Object, Verb};

impl Reader<'_> {
    /// Whether a recent cached list has no object with this `identity`, ignoring letter case. Many creates share that
    /// list. `false` means unknown, so the caller must check for itself.
    ///
    /// The list may be up to `LIFETIME` old. So after a lost reply, an object of the same name that someone else
    /// created in that time could be mistaken for ours.
    pub(crate) async fn is_known_to_lack(&self, identity: &Object, budget: PageBudget) -> bool {
        let source = &self.source.below(identity);
        let lifetime = source.sender.scale.scaled(LIFETIME);
        // A parent that we created had no children at that moment, which counts as an empty list from that time.
        let parent_made_at =
            source.endpoint.parent_on(Verb::List).and_then(|_| source.memory.writes.made_at(&source.parent));
        let is_recent = |at: Instant| at.elapsed() < lifetime;
        parent_made_at.is_some_and(is_recent)
            || self.caches.identities.absent_at(source, identity, lifetime, budget).await.is_some_and(is_recent)
    }

    /// Finds the object that has this `key`, if it is `wanted`. A wrong route also answers 404, so a 404 is trusted
    /// only once the route has returned some object. Until then, the list is searched with the `filters`.
    pub(crate) async fn find_by_key(
        &self,
        key: &str,
        filters: &Object,
        wanted: Predicate<'_>,
    ) -> Result<Option<Object>> {
        let can_get = || !self.must_list() && self.source.knows(Fact::GetRouteWorks);
        if !can_get() {
            let get_works = |other: Object| async move { !self.must_list() && self.try_get_route(&other).await };
            let listed = self.find_unless(filters, wanted, get_works).await?;
            if listed.is_some() || !can_get() {
                return Ok(listed);
            }
        }
        Ok(self.get_once(key).await?.filter(wanted))
    }
}
