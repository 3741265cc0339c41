//! Finds out whether a delete that the API has only accepted is finished.

use super::collection::Collection;
use crate::Result;
use crate::freshness::Fact;
use crate::map::{Object, Verb};

impl Collection<'_> {
    /// The object while it is still being deleted, or `None` once it is gone. `known` is the reply to the delete.
    ///
    /// With no route for one object, only a whole list shows that it is gone, and many deletes would take quadratic
    /// time. So if the list is long, the delete is sent again. Its route has just accepted this ID, so a 404 from it
    /// is about the object.
    pub(super) async fn poll_deletion(&self, id: &str, known: &Object) -> Result<Option<Object>> {
        // Never repeat a delete by key: someone may have created a new object under that key since.
        if !self.must_list() || self.endpoint().is_keyed() {
            return self.locate(id).await;
        }
        let _alone = self.source.first_goes_alone(Fact::ListIsLong).await?;
        if !self.source.knows(Fact::ListIsLong) {
            return self.locate(id).await;
        }
        let request = self.source.request(Verb::Delete, id, None)?;
        match self.source.sender.send(self.source.call, &request).await {
            Err(error) if error.is_not_found() => {
                self.source.learn(Fact::RepeatedDeleteShowsEnd);
                Ok(None)
            }
            Ok(_) if self.source.knows(Fact::RepeatedDeleteShowsEnd) => Ok(Some(known.clone())),
            // Some APIs accept a delete of any ID, and some refuse a second one.
            _ => self.locate(id).await,
        }
    }
}
