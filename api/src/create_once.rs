//! Creating an object exactly once, though replies get lost and reads lag.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use reqwest::Method;
use tokio::time::Instant;

use crate::collection::Test;
use crate::error::Cause;
use crate::request::Request;
use crate::route::Route;
use crate::snapshot::{LIFETIME, Purpose};
use crate::{Call, Collection, Error, Hint, Object, Result, id_of, text_of};

/// For the last look after a cancellation or a time-out.
const LAST_LOOK: Duration = Duration::from_millis(1500);

pub enum Creation {
    Made(Object),
    /// It was there before, and nothing was written.
    Existed(Object),
}

/// How to know the object that a create would make.
struct Search<'s> {
    fields: &'s Object,
    wanted: Test<'s>,
    may_share_look: bool,
    /// A look has met a namesake that counts as gone, but may still hold the name.
    met_leaver: AtomicBool,
}

impl Collection<'_> {
    /// Creates an object unless one that `counts` has the same `identity`.
    /// With an `id` of the caller's choosing it is a PUT, else a POST.
    pub async fn create(
        &self,
        id: Option<&str>,
        body: Object,
        identity: &Object,
        counts: Test<'_>,
    ) -> Result<Creation> {
        let (endpoint, route) = (self.source.endpoint, &self.source.route);
        let request = match id {
            Some(id) => Request::write(endpoint, Method::PUT, route.id(id)?, Some(body)),
            None => Request::write(endpoint, Method::POST, route.clone(), Some(body)),
        };
        let mut tried_before = self.client.claims.take(route, identity).await;
        // A PUT would overwrite where a POST is refused, so it never relies on an older listing.
        let may_share_look = !std::mem::replace(&mut *tried_before, true) && id.is_none();
        let search = Search { fields: identity, wanted: counts, may_share_look, met_leaver: false.into() };
        if let Some(object) = self.look_before(&search).await? {
            return Ok(Creation::Existed(object));
        }
        self.send_exactly_once(&request, &search).await
    }

    /// Deploys to the service that `fields` name, which adds an object with them to this collection.
    /// `is_new` tells it from those that had these fields before.
    pub async fn deploy(&self, fields: &Object, is_new: Test<'_>) -> Result<Object> {
        let (action, mut body) = (&self.client.sender.map.actions.deploy, fields.clone());
        let route = Route::fill(&action.route, self.project, text_of(fields, "service_id"))?;
        body.remove("service_id");
        let request = Request::write(action, Method::POST, route, Some(body));
        let search = Search { fields, wanted: is_new, may_share_look: false, met_leaver: false.into() };
        match self.send_exactly_once(&request, &search).await? {
            Creation::Made(object) | Creation::Existed(object) => Ok(object),
        }
    }

    /// The look before a post, where none of ours can have made the object.
    async fn look_before(&self, search: &Search<'_>) -> Result<Option<Object>> {
        if search.may_share_look && self.is_known_to_lack(search.fields).await {
            Ok(None)
        } else {
            self.look(search).await
        }
    }

    /// Many creates in one collection share one look.
    async fn is_known_to_lack(&self, identity: &Object) -> bool {
        // Nothing was below a parent before we made it, which is as good as a listing from that moment.
        let parent_made_at = self.parent.as_ref().and_then(|(_, id)| self.client.recent.made_at(id));
        if parent_made_at.is_some_and(|at| at.elapsed() < self.client.sender.clock.scaled(LIFETIME)) {
            return true;
        }
        let Some(mut listing) = self.client.snapshots.listing(&self.source, Purpose::Creates).await else {
            return false;
        };
        listing.find(&self.source, identity, false).await.is_none() && listing.is_complete() && !listing.has_ended()
    }

    /// The caller has seen that the search finds nothing.
    async fn send_exactly_once(&self, request: &Request<'_>, search: &Search<'_>) -> Result<Creation> {
        let (sender, call) = (&self.client.sender, self.source.call);
        let _writing = self.client.snapshots.suspend();
        let (mut retries, mut reply_was_lost) = (sender.retries(false), false);
        loop {
            let reply = sender.send_once(call, request, retries.attempt).await;
            let error = match reply.and_then(|reply| reply.object(request.endpoint)) {
                Ok(object) if !id_of(&object).is_empty() => return Ok(self.made(object)),
                Ok(_) => Error::odd_reply("has no id"),
                Err(error) => error,
            };
            let (lost_now, conflict) = (error.may_have_taken_effect(), error.is_api_status(409));
            reply_was_lost |= lost_now;
            let unsure = |error: Error| if reply_was_lost { error.hint(Hint::MayHaveBeenCreated) } else { error };
            let found = |object| if reply_was_lost { self.made(object) } else { Creation::Existed(object) };
            // The object may be there now: ours, or the one that the conflict is about.
            if (lost_now || conflict)
                && let Some(object) = self.look_after(search, lost_now).await.map_err(unsure)?
            {
                return Ok(found(object));
            }
            let waits_for_name = conflict && search.met_leaver.swap(false, Ordering::Relaxed);
            // Under a rate limit, a look of its own would take the place of a create.
            let was_only_too_early = error.is_status(429) && !reply_was_lost;
            // A request that timed out may still be at work.
            let may_yet_arrive = error.cause == Cause::TimedOut;
            let waited = retries.wait_after(if waits_for_name { error.caused_by(Cause::Busy) } else { error }, call);
            waited.await.map_err(|error| if may_yet_arrive { unsure(error) } else { error })?;
            let looked = if was_only_too_early { self.look_before(search).await } else { self.look(search).await };
            if let Some(object) = looked.map_err(unsure)? {
                return Ok(found(object));
            }
        }
    }

    fn made(&self, object: Object) -> Creation {
        self.client.recent.record_creation(id_of(&object));
        Creation::Made(object)
    }

    async fn look(&self, search: &Search<'_>) -> Result<Option<Object>> {
        let is_there = |object: &Object| {
            let is_leaver = self.phase(object).is_absent();
            search.met_leaver.fetch_or(is_leaver, Ordering::Relaxed);
            !is_leaver && (search.wanted)(object)
        };
        let recent = &self.client.recent;
        let parent_may_lag = self.parent.as_ref().is_some_and(|(_, id)| recent.may_lag(recent.written_at(id)));
        match self.find(search.fields, &is_there).await {
            // If the parent is really missing, the write says so.
            Err(error) if error.is_api_status(404) && parent_may_lag => Ok(None),
            found => found,
        }
    }

    /// Looks for as long as reads may lag, and even if the operation was stopped: what it made must not be an orphan.
    async fn look_after(&self, search: &Search<'_>, reply_was_lost: bool) -> Result<Option<Object>> {
        let look = || async {
            let found = self.look(search).await?;
            // A namesake on its way out is reason enough for a conflict.
            let is_explained = !reply_was_lost && search.met_leaver.load(Ordering::Relaxed);
            Ok((found.is_some() || is_explained).then_some(found))
        };
        match self.look_for_new(look).await {
            Err(stop) if stop.cause == Cause::Stopped => {
                let deadline = Some(Instant::now() + LAST_LOOK);
                let call = Call { deadline, cancellation: Default::default(), ..self.source.call.clone() };
                let mut unstoppable = self.clone();
                unstoppable.source.call = &call;
                unstoppable.look(search).await.ok().flatten().map(Some).ok_or(stop)
            }
            looked => Ok(looked?.flatten()),
        }
    }
}
