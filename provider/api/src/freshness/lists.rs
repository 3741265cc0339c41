//! Reads many objects of a collection, newest first. The API's own sort order is inferred from the objects' times.

use std::cmp::Reverse;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;

use super::Predicate;
use super::listings::PageBudget;
use super::pages::Pages;
use super::reader::{Freshness, Reader};
use crate::http::CLOCK_LEEWAY;
use crate::map::{Object, created_at, has_fields, id_of, time_of, with_field};
use crate::{Error, Result};

/// How much of a list a caller needs.
#[derive(Clone, Copy)]
enum Extent<'t> {
    All,
    /// At most `count` objects, and none from before `since`.
    Newest {
        count: usize,
        since: Option<Timestamp>,
    },
    /// All objects down to the first one that matches `is_last`. None is older than `since`.
    DownTo {
        is_last: Predicate<'t>,
        since: Option<Timestamp>,
    },
}

impl Extent<'_> {
    /// Whether these `objects` are enough, once a list that is sorted newest first has `reached` this time.
    fn is_covered(self, objects: &[Object], reached: Timestamp) -> bool {
        match self {
            Self::All => false,
            Self::Newest { count, since } => objects.len() >= count || since > Some(reached),
            Self::DownTo { is_last, since } => time_of_last(objects, is_last).max(since) > Some(reached),
        }
    }
}

fn time_of_last(objects: &[Object], is_last: Predicate<'_>) -> Option<Timestamp> {
    objects.iter().filter(|object| is_last(object)).map(created_at).max()
}

impl Reader<'_> {
    /// The objects that have exactly these `fields`, where null means not set. Empty if their parent is gone.
    pub async fn matching(&self, fields: &Object) -> Result<Vec<Object>> {
        let below = self.below(fields);
        if let Some(objects) = below.matching_in_listing(fields).await {
            return Ok(objects);
        }
        let wanted = |object: &Object| has_fields(object, fields) && self.is_present(object);
        below.unless_parent_is_gone(|| below.newest(fields, &wanted, Extent::All)).await
    }

    /// Answers from the cache if `get` has left a complete, caught-up listing there, which saves a list request.
    async fn matching_in_listing(&self, fields: &Object) -> Option<Vec<Object>> {
        if self.freshness != Freshness::CaughtUp {
            return None;
        }
        let mut listing = self.listing().await.filter(|listing| listing.is_complete())?;
        let present = listing.matching(fields).into_iter().filter(|object| self.is_present(object));
        let mut objects: Vec<Object> = present.map(|object| self.with_assumed(object.clone())).collect();
        objects.sort_by_cached_key(|object| Reverse(created_at(object)));
        Some(objects)
    }

    /// The newest objects that are `wanted`, newest first. `filters` go to the API, which may ignore them.
    /// With `since` among them, the list is read no further back than that.
    pub async fn list(&self, filters: &Object, at_most: usize, wanted: Predicate<'_>) -> Result<Vec<Object>> {
        let extent = Extent::Newest { count: at_most, since: time_of(filters, "since") };
        let mut objects = self.below(filters).newest(filters, wanted, extent).await?;
        if at_most < usize::MAX {
            self.ensure_order(&objects)?;
        }
        objects.truncate(at_most);
        Ok(objects)
    }

    /// The objects with these `fields`, newest first, down to the first that `is_last`. Any with the same time as that
    /// one are included, since their order is unknown. Empty if their parent is gone.
    pub async fn newest_down_to(&self, fields: &Object, is_last: Predicate<'_>) -> Result<Vec<Object>> {
        let below = self.below(fields);
        let wanted = |object: &Object| has_fields(object, fields);
        // No build or deployment is older than its image or service.
        let parent_made_at = self.source.memory.writes.created_at(&below.source.parent);
        let extent = Extent::DownTo { is_last, since: parent_made_at.and_then(|at| at.checked_sub(CLOCK_LEEWAY).ok()) };
        let mut objects = below.unless_parent_is_gone(|| below.newest(fields, &wanted, extent)).await?;
        self.ensure_order(&objects)?;
        let end = time_of_last(&objects, is_last);
        objects.retain(|object| Some(created_at(object)) >= end);
        Ok(objects)
    }

    /// Like `newest_down_to`, but stops at the object `id`. Many such calls can share one cached listing.
    pub async fn newest_since(&self, id: &str, fields: &Object, is_last: Predicate<'_>) -> Result<Vec<Object>> {
        self.wait_for_consistency("").await?;
        match self.below(fields).listed_since(id, fields).await {
            Some(objects) => self.ensure_order(&objects).map(|()| objects),
            None => self.newest_down_to(fields, &|object| is_last(object) || id_of(object) == id).await,
        }
    }

    async fn listed_since(&self, id: &str, fields: &Object) -> Option<Vec<Object>> {
        let mut listing = self.listing().await?;
        let own = listing.find(&self.source, &with_field("id", id), PageBudget::Limited).await?;
        let since = Some(own).filter(|own| has_fields(own, fields)).map(created_at)?;
        // The listing is sure to hold every object this new only if it is complete or has reached older ones.
        if created_at(listing.objects().last()?) >= since && !listing.is_complete() {
            return None;
        }
        let is_wanted = |object: &&Object| has_fields(object, fields) && created_at(object) >= since;
        let mut objects: Vec<Object> = listing.objects().iter().filter(is_wanted).cloned().collect();
        objects.sort_by_cached_key(|object| Reverse(created_at(object)));
        Some(objects)
    }

    fn below(&self, fields: &Object) -> Self {
        Self { source: self.source.below(fields), ..self.clone() }
    }

    async fn newest(&self, filters: &Object, wanted: Predicate<'_>, extent: Extent<'_>) -> Result<Vec<Object>> {
        self.wait_for_consistency("").await?;
        let mut pages = Pages::default();
        let mut objects = Vec::new();
        // The times of the first row and of the latest one.
        let mut first = None;
        let mut last = None;
        let mut may_ask_index = matches!(extent, Extent::DownTo { .. });
        while !pages.done {
            let size = match extent {
                // A page of one does not show the list's order.
                Extent::Newest { count, .. } if pages.fetched == 0 => count.max(2),
                _ => usize::MAX,
            };
            let page = pages.next(&self.source, filters, size).await?;
            first = first.or(page.first().map(created_at));
            last = page.last().map(created_at).or(last);
            objects.extend(page.into_iter().filter(wanted).map(|object| self.with_assumed(object)));
            // Stop early only if the times show that the list is sorted newest first. Otherwise read it to its end.
            if first > last && last.is_some_and(|reached| extent.is_covered(&objects, reached)) {
                break;
            }
            // The API ignores the filters. Without a shared scan, each new image or service would read the whole list.
            if pages.is_long() && objects.is_empty() && std::mem::take(&mut may_ask_index) {
                let identities = &self.caches.identities;
                if identities.absent_at(&self.source, filters, Duration::ZERO, PageBudget::Unlimited).await.is_some() {
                    break;
                }
            }
        }
        if first < last {
            objects.reverse();
        }
        objects.sort_by_cached_key(|object| Reverse(created_at(object)));
        Ok(objects)
    }

    /// Fails if the objects cannot be sorted: a time is unreadable, or none has one. A new object may lack its time.
    fn ensure_order(&self, objects: &[Object]) -> Result<()> {
        let endpoint = self.source.endpoint;
        let field = if endpoint.name_of("timestamp").is_some() { "timestamp" } else { "created_at" };
        let has_time = |object: &Object| created_at(object) != Timestamp::MAX;
        let is_unreadable = |object: &Object| {
            !has_time(object) && object.get(field).is_some_and(|time| !matches!(time, Value::Null) && time != "")
        };
        let problem = match objects {
            [] | [_] => return Ok(()),
            _ if objects.iter().any(is_unreadable) => "cannot be read as a time",
            _ if endpoint.name_of(field).is_some() && !objects.iter().any(has_time) => "is missing",
            _ => return Ok(()),
        };
        let error = Error::odd_reply(format!("lists objects whose `{field}` {problem}, so their order is not known"));
        Err(error.hint(endpoint.map_hint(format!("fields.{field}"))))
    }
}
