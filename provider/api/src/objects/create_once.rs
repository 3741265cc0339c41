//! Creates an object exactly once, despite lost replies and eventual consistency.
//!
//! An existence check comes before the request, and again before each retry. The names here call such a check a "look".

use std::time::Duration;

use tokio::time::Instant;

use super::collection::Collection;
use super::search::Search;
use crate::error::Cause;
use crate::freshness::{Freshness, PageBudget, Predicate};
use crate::http::{Call, Reply, Request};
use crate::map::{Endpoint, Object, Verb, id_of, text_of, with_field};
use crate::{Error, Result};

const ACCEPTED: u16 = 202;
/// The time allowed for one last existence check after a cancellation or a time-out.
const LAST_LOOK: Duration = Duration::from_millis(1500);

pub enum Creation {
    Made(Object),
    /// The object existed already, and nothing was written.
    Existed(Object),
}

impl Creation {
    fn object(self) -> Object {
        let (Self::Made(object) | Self::Existed(object)) = self;
        object
    }
}

/// One request that adds an object to the collection.
struct Attempt<'a> {
    /// The collection's endpoint, or that of an action on the parent, such as a deploy.
    endpoint: &'a Endpoint,
    request: Request,
    search: Search<'a>,
    /// When this process last wrote something that the request depends on.
    depends_on: Option<Instant>,
    may_use_cached_check: bool,
}

impl Collection<'_> {
    /// Creates an object, unless one with the same `identity` exists and passes the `counts` predicate.
    pub async fn create(&self, body: Object, identity: &Object, counts: Predicate<'_>) -> Result<Creation> {
        let this = self.about(&body);
        let endpoint = self.endpoint();
        let key = text_of(identity, "key");
        let mut was_tried = self.client.claims.take(self.source.project, &endpoint.table, identity).await;
        let attempt = Attempt {
            endpoint,
            depends_on: self.newest_reference(&body),
            request: this.source.request(Verb::Create, key, Some(body))?,
            search: Search::new(self, identity, counts),
            may_use_cached_check: !std::mem::replace(&mut *was_tried, true) && !endpoint.is_keyed(),
        };
        // Creating under a taken key overwrites instead of failing, so the existence check must not miss a new object.
        if endpoint.is_keyed() {
            self.fresh(Freshness::CaughtUp).wait_for_consistency(key).await?;
        }
        match this.check_exists_before(&attempt).await? {
            Some(object) => Ok(Creation::Existed(object)),
            None => this.send_exactly_once(&attempt).await,
        }
    }

    /// Deploys to the service that `fields` name, which adds a deployment to this collection. `is_new` tells that
    /// deployment from earlier ones with the same fields.
    pub async fn deploy(&self, fields: &Object, is_new: Predicate<'_>) -> Result<Object> {
        self.act(&self.client.map.actions.deploy, fields, is_new).await
    }

    /// Whether the map names a call that starts a build. If not, only a write of the image can start one.
    pub fn has_build_call(&self) -> bool {
        !self.client.map.actions.build.route.is_empty()
    }

    /// Starts a build of the image, which adds a version to this collection.
    pub async fn build(&self, image_id: &str, is_new: Predicate<'_>) -> Result<Object> {
        self.act(&self.client.map.actions.build, &with_field("image_id", image_id), is_new).await
    }

    async fn act(&self, endpoint: &Endpoint, fields: &Object, is_new: Predicate<'_>) -> Result<Object> {
        let this = self.about(fields);
        let attempt = Attempt {
            endpoint,
            depends_on: self.newest_reference(fields),
            request: endpoint.request(Verb::Create, &this.source.address(""), Some(fields.clone()))?,
            search: Search::new(self, fields, is_new),
            may_use_cached_check: false,
        };
        this.send_exactly_once(&attempt).await.map(Creation::object)
    }

    /// The existence check while none of our requests can have created the object. It tries the shared cache first.
    async fn check_exists_before(&self, attempt: &Attempt<'_>) -> Result<Option<Object>> {
        let search = &attempt.search;
        if !attempt.may_use_cached_check {
            return search.look(self, false).await;
        }
        if self.is_known_to_lack(search.fields, PageBudget::Limited).await {
            return Ok(None);
        }
        // If this check has to read a long list anyway, it reads the one that later checks share.
        search.look_unless(self, || self.is_known_to_lack(search.fields, PageBudget::Unlimited)).await
    }

    /// Sends the create, and retries only after checking that it made nothing. The caller does the first check.
    async fn send_exactly_once(&self, attempt: &Attempt<'_>) -> Result<Creation> {
        let source = &self.source;
        let search = &attempt.search;
        let call = source.call;
        let writes = &source.memory.writes;
        let _writing = self.caches.listings.suspend();
        let mut retries = source.sender.retries(false);
        let mut reply_was_lost = false;
        loop {
            let sent_at = Instant::now();
            let error = match source.sender.send_once(call, &attempt.request, retries.attempt).await {
                Ok(reply) => match attempt.endpoint.raw_object_in(&reply) {
                    Err(refusal) if refusal.cause != Cause::OddReply => refusal,
                    _ => return self.made_by(attempt, &reply).await.map_err(Error::unconfirmed),
                },
                Err(error) => error,
            };
            let is_lost = error.may_have_taken_effect();
            let is_conflict = error.is_api_status(409);
            reply_was_lost |= is_lost;
            let unsure = |error: Error| if reply_was_lost { error.unconfirmed() } else { error };
            let found = |object| if reply_was_lost { self.made(object) } else { Creation::Existed(object) };
            // The object may exist now: ours after a lost reply, or the one that caused the conflict.
            let freed_at = writes.last_deletion_in(&source.endpoint.table).filter(|_| is_conflict);
            let may_be_freeing = freed_at.is_some_and(|at| writes.may_lag(at));
            if (is_lost || (is_conflict && !may_be_freeing))
                && let Some(object) = self.check_exists_after(search, reply_was_lost).await.map_err(unsure)?
            {
                return Ok(found(object));
            }

            let error = if is_conflict && search.take_dying_namesake() { error.caused_by(Cause::Busy) } else { error };
            let may_be_lag = error.may_be_lag()
                && writes
                    .is_worth_another_try(call, freed_at.max(attempt.depends_on), sent_at)
                    .await
                    .map_err(unsure)?;
            // After a 429 the cached check will do: a request of its own would use up the rate limit that creates need.
            let was_only_too_early = error.is_status(429) && !reply_was_lost;
            if !may_be_lag {
                // A request that timed out may still be running, and a conflict may be with our own earlier attempt.
                let may_be_made = error.cause == Cause::TimedOut || is_conflict;
                let waited = retries.wait_after(self.explain_refusal(attempt, error), call).await;
                waited.map_err(|error| if may_be_made { unsure(error) } else { error })?;
            }
            // A deploy or a build cannot conflict by name, so after a definite error there is nothing to look for.
            if !reply_was_lost && !std::ptr::eq(attempt.endpoint, self.endpoint()) {
                continue;
            }
            let looked = if was_only_too_early {
                self.check_exists_before(attempt).await
            } else {
                search.look(self, reply_was_lost).await
            };
            if let Some(object) = looked.map_err(unsure)? {
                return Ok(found(object));
            }
        }
    }

    fn explain_refusal(&self, attempt: &Attempt<'_>, error: Error) -> Error {
        match std::ptr::eq(attempt.endpoint, self.endpoint()) {
            true => self.source.explain(Verb::Create, error),
            false => attempt.endpoint.explain_write("route", error),
        }
    }

    /// Finds the object that an accepted request created, which is never sent again. The object is looked up if the
    /// reply is empty, is wrapped in a way that the map does not know, or only describes an asynchronous operation.
    async fn made_by(&self, attempt: &Attempt<'_>, reply: &Reply) -> Result<Creation> {
        let endpoint = attempt.endpoint;
        let search = &attempt.search;
        let mut answer = endpoint.object_in(reply).unwrap_or_default();
        let is_async_operation = reply.status == ACCEPTED && std::ptr::eq(endpoint, self.endpoint());
        // The reply need not repeat the parent's ID from the route, unless that is the only field to recognise it by.
        let mut said = answer.clone();
        let in_route = endpoint.parent_on(Verb::Create).filter(|_| search.fields.len() > 1);
        said.extend(
            in_route
                .filter(|parent| !answer.contains_key(parent.field))
                .map(|parent| (parent.field.into(), self.source.parent.as_str().into())),
        );
        if !id_of(&answer).is_empty() && !is_async_operation && search.describes(&said) {
            answer = self.with_assumed(said);
            return Ok(self.made(answer));
        }

        let id = if endpoint.is_keyed() { "" } else { id_of(&answer) };
        let look = || async {
            let by_id = if id.is_empty() { None } else { self.look(id).await.ok().flatten() };
            match by_id {
                Some(object) => Ok(Some(object)),
                None => search.look(self, true).await,
            }
        };
        let found = match self.until_seen(look).await {
            Ok(None) => search.look_loosely(self).await?,
            looked => self.or_last_look(looked, search).await?,
        };
        found.iter().for_each(|object| self.warn_if_misplaced(endpoint, reply, id_of(object)));
        found.map(|object| self.made(object)).ok_or_else(|| {
            let names: Vec<_> = search.fields.keys().map(|field| format!("fields.{field}")).collect();
            let error =
                reply.odd(format!("({}) is not the object that was to be made, and no list shows it", reply.status));
            error.hint(endpoint.map_hint(format!("replies.object, fields.id or {}", names.join(", "))))
        })
    }

    fn made(&self, object: Object) -> Creation {
        self.source.memory.writes.record_creation(&object);
        Creation::Made(object)
    }

    /// The existence check after a lost reply or a conflict. It is repeated until reads have caught up.
    async fn check_exists_after(&self, search: &Search<'_>, reply_was_lost: bool) -> Result<Option<Object>> {
        let look = || async {
            let found = search.look(self, reply_was_lost).await?;
            // An object of the same name that is being deleted explains the conflict, so the search can stop.
            let is_explained = !reply_was_lost && search.has_met_dying_namesake();
            Ok((found.is_some() || is_explained).then_some(found))
        };
        self.or_last_look(self.until_seen(look).await.map(Option::flatten), search).await
    }

    /// If the operation was cancelled or timed out, checks once more, so that an object it created is not orphaned.
    async fn or_last_look(&self, looked: Result<Option<Object>>, search: &Search<'_>) -> Result<Option<Object>> {
        let Err(stop) = looked else { return looked };
        if stop.cause != Cause::Stopped {
            return Err(stop);
        }
        let deadline = Some(Instant::now() + LAST_LOOK);
        let call = Call { deadline, cancellation: Default::default(), ..self.source.call.clone() };
        let mut unstoppable = self.clone();
        unstoppable.reader.source.call = &call;
        search.look(&unstoppable, true).await.ok().flatten().map(Some).ok_or(stop)
    }
}
