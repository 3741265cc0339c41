//! A create whose outcome is unknown, because its reply was lost and the API could not be asked.
//!
//! The engine records nothing without an ID, so state gets a provisional one that holds the time of the attempt. The
//! object, if there is one, is the one that has the resource's name and was made by then.

use std::time::{Duration, SystemTime};

use agentcloud_api::{Freshness, Object, Result, id_of, time_of};
use agentcloud_protocol::Id;

use super::state;
use crate::model::{Context, Managed, Properties};

const PREFIX: &str = "unconfirmed-";
/// How long after the attempt its object may have been created, allowing for a slow request and clock skew. A later
/// object of the same name is someone else's.
const LEEWAY: Duration = Duration::from_secs(600);

pub fn new_id() -> String {
    format!("{PREFIX}{}", (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()).as_secs())
}

/// The Unix time in a provisional ID. A secret's ID is its key, and so is never provisional, whatever it looks like.
fn attempted_at(id: &str) -> Option<i64> {
    Id::split(id).filter(|id| id.id_type != "secret")?.bare.strip_prefix(PREFIX)?.parse().ok()
}

/// Whether this ID is provisional. Every `id` in this module is canonical.
pub fn is_unconfirmed(id: &str) -> bool {
    attempted_at(id).is_some()
}

/// Whether the attempt can have created this object of the same name. Its existence check ruled out an older one.
pub fn may_have_made(id: &str, object: &Object) -> bool {
    let made_at = time_of(object, "created_at").map(|time| time.as_second());
    attempted_at(id).is_some_and(|attempt| made_at <= Some(attempt.saturating_add_unsigned(LEEWAY.as_secs())))
}

/// The bare ID of the object that the attempt made, if it made one that can be told from others.
pub async fn resolve(
    resource: &dyn Managed,
    context: &Context,
    id: &str,
    outputs: &Properties,
) -> Result<Option<String>> {
    let (spec, context) = (resource.spec(), context.fresh(Freshness::CaughtUp));
    if !spec.has_identity() {
        return Ok(None);
    }
    let mut identity = state::to_wire(spec.identity(), outputs)?;
    spec.identity().for_each(|field| _ = identity.entry(field.key).or_insert(serde_json::Value::Null));
    let namesakes = resource.list(&context, identity).await?;
    Ok(namesakes.iter().find(|object| may_have_made(id, object)).map(|object| id_of(object).to_owned()))
}
