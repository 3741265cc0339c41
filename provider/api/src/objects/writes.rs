//! Changing and deleting a collection's objects.

use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::collection::Collection;
use super::wait::{Limit, Verdict};
use crate::error::Cause;
use crate::freshness::Freshness;
use crate::http::{Reply, Request};
use crate::map::{Object, Phase, Verb, id_of};
use crate::{Error, Kind, Result};

const ACCEPTED: u16 = 202;
const DELETE_WAIT: Limit = Limit::Time(Duration::from_secs(20 * 60));

impl Collection<'_> {
    /// Applies `changes`, and returns the updated object. `known` has the last known values of its fields, and `hidden`
    /// names those that a read may not show. Both matter only where an update sends the whole object.
    pub async fn update(&self, id: &str, changes: Object, known: &Object, hidden: &[&str]) -> Result<Object> {
        let this = self.with_parent_of(id, Verb::Update).await?;
        let writes = &self.source.memory.writes;
        let gone = |what: &str| Error::new(Kind::NotFound, what.to_owned()).hint(crate::Hint::NotFound);
        let this = this.ok_or_else(|| gone("the API no longer has it"))?;
        let mut request = this.source.request(Verb::Update, id, Some(changes.clone()))?;
        if self.endpoint().update.whole {
            let body = this.whole_with(id, changes.clone(), known, hidden).await?;
            request.body = Some(body.ok_or_else(|| gone("the API no longer has it"))?.to_string());
        }
        let depends_on = self.newest_reference(&changes).max(writes.made_at(id));
        let reply = match this.write(Verb::Update, &request, depends_on).await {
            // If the object exists, the 404 means that the API lacks this route.
            Err(error) if error.is_not_found() && this.look(id).await.is_ok_and(|found| found.is_some()) => {
                return Err(error.hint(self.endpoint().write_hint("update.route or update.method")));
            }
            reply => reply?,
        };
        let mut answer = match self.endpoint().object_in(&reply) {
            Err(error) if error.cause == Cause::OddReply => Object::new(),
            answer => this.with_assumed(this.source.completed(answer?, Verb::Update, id)),
        };
        if id_of(&answer) != id {
            self.warn_if_misplaced(self.endpoint(), &reply, id);
            // The reply is not the object, so read it. A read with other values is stale until reads have caught up.
            writes.record_change(id, changes.clone());
            answer = this
                .fresh(Freshness::Current)
                .get(id)
                .await?
                .ok_or_else(|| gone("the API took the change, but no longer has it"))?;
        }
        let answered =
            changes.into_iter().filter_map(|(name, _)| answer.get(&name).cloned().map(|value| (name, value)));
        writes.record_change(id, answered.collect());
        Ok(answer)
    }

    /// The body for an API whose updates replace the whole object: the object as read now, unknown members included,
    /// plus the changes and the fields that reads do not return.
    async fn whole_with(
        &self,
        id: &str,
        mut changes: Object,
        known: &Object,
        hidden: &[&str],
    ) -> Result<Option<Value>> {
        let endpoint = self.endpoint();
        let writes = &self.source.memory.writes;
        let mut read = self.raw(id).await?;
        // Writing back a stale read would undo the previous update.
        let differs = |object: &Object| {
            known
                .iter()
                .any(|(name, value)| !changes.contains_key(name) && object.get(name).is_some_and(|read| read != value))
        };
        if read.as_ref().is_none_or(|theirs| differs(&endpoint.object(theirs))) {
            writes.catch_up(self.source.call, writes.written_at(id)).await?;
            read = self.raw(id).await?;
        }
        let Some(theirs) = read else { return Ok(None) };
        let ours = endpoint.object(&theirs);
        let is_hidden = |name: &str| !ours.contains_key(name) && (hidden.contains(&name) || !endpoint.returns(name));
        for (name, value) in known.iter().filter(|(name, _)| is_hidden(name)) {
            changes.entry(name).or_insert_with(|| value.clone());
        }
        endpoint.write_into(theirs.into(), changes).map(Some)
    }

    /// Deletes the object, and waits until it is gone.
    pub async fn delete(&self, id: &str) -> Result<()> {
        self.delete_if_there(id).await.map(drop)
    }

    /// Like `delete`, but returns whether the object existed. A 404 is believed only once a read confirms it.
    pub async fn delete_if_there(&self, id: &str) -> Result<bool> {
        let Some(this) = self.with_parent_of(id, Verb::Delete).await? else { return Ok(false) };
        let was_there = this.delete_and_wait(id).await?;
        self.source.memory.writes.record_deletion(&self.endpoint().table, id);
        Ok(was_there)
    }

    async fn delete_and_wait(&self, id: &str) -> Result<bool> {
        let request = self.source.request(Verb::Delete, id, None)?;
        // An object that referred to this one may have been changed or deleted too recently for the API to see that.
        let send = || self.write(Verb::Delete, &request, self.source.memory.writes.last_release());
        let mut reply = send().await;
        if reply.as_ref().is_err_and(Error::is_not_found) {
            match self.locate(id).await? {
                Some(object) if self.phase(&object).is_absent() => {
                    return self.wait_until_gone(id, object).await.map(|()| false);
                }
                // Either the object was too new for the delete to find, or it is gone and the read is stale.
                Some(_) => reply = send().await,
                None => return Ok(false),
            }
        }
        let object = reply.as_ref().map_err(Clone::clone).and_then(|reply| match self.endpoint().object_in(reply) {
            Err(error) if error.cause == Cause::OddReply => Ok(Object::new()),
            object => object,
        });
        match object {
            Err(error) if error.is_not_found() => {
                let error =
                    error.hint(self.endpoint().write_hint("delete.route, since a read still finds the object,"));
                self.gone_despite(error, id).await.map(|()| false)
            }
            Err(error) if self.source.call.writes.may_have_taken_effect() => {
                self.gone_despite(error, id).await.map(|()| true)
            }
            Err(error) => Err(error),
            Ok(object) => {
                if reply?.status == ACCEPTED || matches!(self.phase(&object), Phase::Going | Phase::Working) {
                    self.wait_until_gone(id, object).await?;
                }
                Ok(true)
            }
        }
    }

    /// After a delete with no clear answer: succeeds if reads show that the object is gone, or else gives `error`.
    async fn gone_despite(&self, error: Error, id: &str) -> Result<()> {
        let if_absent = || async {
            Ok(Some(self.locate(id).await?).filter(|found| found.iter().all(|object| self.phase(object).is_absent())))
        };
        match self.until_seen(if_absent).await {
            Ok(Some(Some(going))) => self.wait_until_gone(id, going).await,
            Ok(Some(None)) => Ok(()),
            Ok(None) => {
                self.source.call.writes.had_no_effect();
                Err(error)
            }
            Err(_) => Err(error),
        }
    }

    async fn wait_until_gone(&self, id: &str, object: Object) -> Result<()> {
        // An object that had already failed may keep that status, so it counts only once the deletion has begun.
        let mut has_begun = false;
        let judge = |seen: &Option<Object>| match seen.as_ref().map(|object| (self.phase(object), object)) {
            None | Some((Phase::Gone, _)) => Verdict::Done(format!("{id} is deleted")),
            Some((Phase::Failed, object)) if has_begun => Verdict::Failed(self.failure_of(id, object)),
            Some((phase, _)) => {
                has_begun |= matches!(phase, Phase::Going | Phase::Working);
                Verdict::Pending(format!("{id} is being deleted"))
            }
        };
        let look = || async { self.poll_deletion(id, &object).await.map(Some) };
        match self.wait(DELETE_WAIT, &mut Some(object.clone()), look, judge).await {
            // The API accepted the delete, so report success. If the caller kept the object in state, it would seem to
            // exist still.
            Err(error) if error.kind == Kind::Cancelled => {
                let warning =
                    format!("the API has accepted the delete of {id}, so it counts as done, though it has not ended");
                self.source.call.warn(warning);
                Ok(())
            }
            waited => waited,
        }
    }

    /// This collection, narrowed to the object's parent if the route needs that. `None` if the object is gone.
    async fn with_parent_of(&self, id: &str, verb: Verb) -> Result<Option<Self>> {
        if self.source.missing_parent(verb).is_none() {
            return Ok(Some(self.clone()));
        }
        let Some(object) = self.fresh(Freshness::Recent).get(id).await? else { return Ok(None) };
        let mut this = self.clone();
        this.reader.source = self.source.below(&object);
        Ok(Some(this))
    }

    /// When this process made the newest of the objects that these `fields` refer to.
    pub(super) fn newest_reference(&self, fields: &Object) -> Option<Instant> {
        let references = fields.iter().filter(|(name, _)| name.ends_with("_id")).filter_map(|(_, id)| id.as_str());
        references.filter_map(|id| self.source.memory.writes.made_at(id)).max()
    }

    /// Sends a write. A refusal is retried while the API may not yet see our earlier write at `depends_on`.
    async fn write(&self, verb: Verb, request: &Request, depends_on: Option<Instant>) -> Result<Reply> {
        let source = &self.source;
        let _writing = self.caches.listings.suspend();
        loop {
            let sent_at = Instant::now();
            match source.sender.send(source.call, request).await {
                Err(error)
                    if error.may_be_lag()
                        && !(verb == Verb::Delete && error.is_not_found())
                        && source.memory.writes.is_worth_another_try(source.call, depends_on, sent_at).await? => {}
                reply => return reply.map_err(|error| source.explain(verb, error)),
            }
        }
    }
}
