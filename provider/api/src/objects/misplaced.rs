//! Warns when the reply to a write has its object in another place than the map says. The provider copes by reading the
//! object, so nothing else would tell the user about the extra requests.

use serde_json::Value;

use super::collection::Collection;
use crate::freshness::Fact;
use crate::http::Reply;
use crate::map::{Endpoint, id_of, pointer_of};

const DEEPEST_WRAPPER: usize = 2;

impl Collection<'_> {
    /// Warns once for each collection. `endpoint` is the one that gave the `reply`, which is about the object `id`.
    pub(super) fn warn_if_misplaced(&self, endpoint: &Endpoint, reply: &Reply, id: &str) {
        let Some(place) = place_of(&reply.body, endpoint, id, DEEPEST_WRAPPER) else { return };
        if place != endpoint.replies.object && self.source.learn(Fact::WrapsObjectElsewhere) {
            let call = self.source.call;
            call.warn(format!(
                "the reply to a write does not have its object where the API map says, so each one has to be looked \
                 up; set replies.object = \"{}\" in [{}] in the file that AC_API_MAP names",
                call.secrets.quote(&place),
                endpoint.table
            ));
        }
    }
}

/// The JSON pointer to the object `id`. A bare ID does not count, since the record of an asynchronous operation may
/// hold one too.
fn place_of(value: &Value, endpoint: &Endpoint, id: &str, depth: usize) -> Option<String> {
    let members = value.as_object()?;
    let object = endpoint.object(members);
    if id_of(&object) == id && object.len() > 2 {
        return Some(String::new());
    }
    let depth = depth.checked_sub(1)?;
    members.iter().find_map(|(name, member)| Some(pointer_of(name) + &place_of(member, endpoint, id, depth)?))
}
