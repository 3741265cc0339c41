//! Reads many objects of a collection, newest first. The API's own sort order is inferred from the objects' times.

use std::cmp::Reverse;

use jiff::Timestamp;
use serde_json::Value;

use super::Predicate;
use super::listings::PageBudget;
use super::pages::Pages;
use super::reader::Reader;
use crate::map::{Object, created_at, has_fields, id_of, time_of, with_field};
use crate::{Error, Result};

/// Whether the objects so far are enough, given the time that the list has reached.
type Enough<'t> = &'t (dyn Fn(&[Object], Timestamp) -> bool + Sync);

impl Reader<'_> {
    /// The objects that have exactly these `fields`, where null means not set. Empty if their parent is gone.
    pub async fn matching(&self, fields: &Object) -> Result<Vec<Object>> {
        let (below, wanted) =
            (self.below(fields), |object: &Object| has_fields(object, fields) && self.is_present(object));
        below.unless_parent_is_gone(|| below.newest(fields, usize::MAX, &wanted, &|_, _| false)).await
    }

    /// The newest objects that are `wanted`, newest first. `filters` go to the API, which may ignore them.
    /// With `since` among them, the list is read no further back than that.
    pub async fn list(&self, filters: &Object, at_most: usize, wanted: Predicate<'_>) -> Result<Vec<Object>> {
        let (below, since) = (self.below(filters), time_of(filters, "since"));
        let are_enough = |objects: &[Object], reached| objects.len() >= at_most || since > Some(reached);
        // A page of one does not show the list's order.
        let mut objects = below.newest(filters, at_most.max(2), wanted, &are_enough).await?;
        if at_most < usize::MAX {
            self.ensure_order(&objects)?;
        }
        objects.truncate(at_most);
        Ok(objects)
    }

    /// The objects with these `fields`, newest first, down to the first that `is_last`. Any with the same time as that
    /// one are included, since their order is unknown. Empty if their parent is gone.
    pub async fn newest_down_to(&self, fields: &Object, is_last: Predicate<'_>) -> Result<Vec<Object>> {
        let (below, wanted) = (self.below(fields), |object: &Object| has_fields(object, fields));
        let end = |objects: &[Object]| objects.iter().filter(|object| is_last(object)).map(created_at).max();
        let is_past_the_end = |objects: &[Object], reached| end(objects) > Some(reached);
        let mut objects =
            below.unless_parent_is_gone(|| below.newest(fields, usize::MAX, &wanted, &is_past_the_end)).await?;
        self.ensure_order(&objects)?;
        let end = end(&objects);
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

    async fn newest(
        &self,
        filters: &Object,
        first_page: usize,
        wanted: Predicate<'_>,
        are_enough: Enough<'_>,
    ) -> Result<Vec<Object>> {
        self.wait_for_consistency("").await?;
        let (mut pages, mut objects, mut first, mut last) = (Pages::default(), Vec::new(), None, None);
        while !pages.done {
            let size = if pages.fetched == 0 { first_page } else { usize::MAX };
            let page = pages.next(&self.source, filters, size).await?;
            (first, last) = (first.or(page.first().map(created_at)), page.last().map(created_at).or(last));
            objects.extend(page.into_iter().filter(wanted).map(|object| self.with_assumed(object)));
            // Stop early only if the times show that the list is sorted newest first. Otherwise read it to its end.
            if first > last && last.is_some_and(|reached| are_enough(&objects, reached)) {
                break;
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
