//! Changing and deleting a collection's objects.

use std::time::Duration;

use reqwest::Method;

use crate::reply::Reply;
use crate::request::Request;
use crate::{Collection, Error, Kind, Limit, Object, Phase, Result, Verdict, id_of, status_of, text_of};

const ACCEPTED: u16 = 202;
const DELETE_WAIT: Limit = Limit::Time(Duration::from_secs(20 * 60));

impl Collection<'_> {
    /// Returns the object as it is afterwards.
    pub async fn patch(&self, id: &str, changes: Object) -> Result<Object> {
        self.change(Method::PATCH, id, changes).await
    }

    pub async fn put(&self, id: &str, body: Object) -> Result<Object> {
        self.change(Method::PUT, id, body).await
    }

    async fn change(&self, method: Method, id: &str, changes: Object) -> Result<Object> {
        let mut answer = self.write(method, id, Some(changes.clone())).await?.object(self.source.endpoint)?;
        if id_of(&answer).is_empty() {
            // Another value is the API's own spelling only if it is still there once reads have caught up.
            self.client.recent.record(id, changes.clone());
            let gone = || Error::new(Kind::NotFound, "the API took the change, but no longer has it");
            answer = self.get(id).await?.ok_or_else(gone)?;
        }
        let answered =
            changes.into_iter().filter_map(|(name, _)| answer.get(&name).cloned().map(|value| (name, value)));
        self.client.recent.record(id, answered.collect());
        Ok(answer)
    }

    /// Returns when the object is gone.
    pub async fn delete(&self, id: &str) -> Result<()> {
        self.delete_if_there(id).await.map(drop)
    }

    /// Says whether the API had the object. A 404 counts only with the proof that a read needs.
    pub async fn delete_if_there(&self, id: &str) -> Result<bool> {
        let mut reply = self.write(Method::DELETE, id, None).await;
        if reply.as_ref().is_err_and(|error| error.is_api_status(404)) {
            match self.locate(id).await? {
                Some(object) if self.phase(&object).is_absent() => {
                    return self.wait_until_gone(id, object).await.map(|()| false);
                }
                // It was too new to be found.
                Some(_) => reply = self.write(Method::DELETE, id, None).await,
                None => return Ok(false),
            }
        }
        let reply = match reply {
            Err(error) if self.source.call.writes.may_have_taken_effect() => {
                return self.gone_despite(error, id).await.map(|()| true);
            }
            reply => reply?,
        };
        let object = reply.object(self.source.endpoint).unwrap_or_default();
        if reply.status == ACCEPTED || matches!(self.phase(&object), Phase::Going | Phase::Working) {
            self.wait_until_gone(id, object).await?;
        }
        Ok(true)
    }

    /// A delete that got no clear answer may have been carried out.
    async fn gone_despite(&self, error: Error, id: &str) -> Result<()> {
        let if_absent = || async {
            Ok(Some(self.locate(id).await?).filter(|found| found.iter().all(|object| self.phase(object).is_absent())))
        };
        match self.look_for_new(if_absent).await {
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
        // An object that had failed before may keep that word until it is gone.
        let mut has_begun = false;
        let judge = |seen: &Option<Object>| match seen.as_ref().map(|object| (self.phase(object), object)) {
            None | Some((Phase::Gone, _)) => Verdict::Done(format!("{id} is deleted")),
            Some((Phase::Failed, object)) if has_begun => Verdict::Failed(self.failure_of(id, object)),
            Some((phase, _)) => {
                has_begun |= matches!(phase, Phase::Going | Phase::Working);
                Verdict::Pending(format!("{id} is being deleted"))
            }
        };
        self.wait(DELETE_WAIT, &mut Some(object), || async { self.locate(id).await.map(Some) }, judge).await
    }

    /// The error for work that has failed, with the API's reason. `what` names the object.
    pub fn failure_of(&self, what: &str, object: &Object) -> Error {
        let reason = Some(text_of(object, "failure_reason")).filter(|reason| !reason.is_empty());
        let reason = self.source.call.secrets.quote(reason.unwrap_or("the API gave no reason"));
        Error::new(Kind::FailedPrecondition, reason).context(self.standing_of(what, object))
    }

    /// Such as "deployment dep_1 is pending".
    pub fn standing_of(&self, what: &str, object: &Object) -> String {
        match status_of(object) {
            "" => format!("{what} has no status yet"),
            status => format!("{what} is {}", self.source.call.secrets.quote(status)),
        }
    }

    async fn write(&self, method: Method, id: &str, body: Option<Object>) -> Result<Reply> {
        let request = Request::write(self.source.endpoint, method, self.source.route.id(id)?, body);
        let _writing = self.client.snapshots.suspend();
        self.client.sender.send(self.source.call, &request).await
    }
}
