//! A create whose outcome is unknown, because its reply was lost and the API could not be asked.
//!
//! The engine records nothing without an ID, so state gets a provisional one that holds the time of the attempt. The
//! object, if there is one, is the one that has the resource's name and was made by then.

use std::time::Duration;

use agentcloud_api::{Freshness, Object, Result, Timestamp, id_of, time_of};
use agentcloud_protocol::Id;

use super::state;
use crate::model::{Context, Managed, Properties};

const PREFIX: &str = "unconfirmed-";
/// How long after the attempt its object may have been created, allowing for a slow request and clock skew. A later
/// object of the same name is someone else's.
const LEEWAY: Duration = Duration::from_secs(600);

fn now() -> i64 {
    Timestamp::now().as_second()
}

pub fn new_id() -> String {
    format!("{PREFIX}{}", now())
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
    // Of an object with no time, all that is known is that it was created before now.
    let made_by = time_of(object, "created_at").map_or_else(now, |time| time.as_second());
    attempted_at(id).is_some_and(|attempt| made_by <= attempt.saturating_add_unsigned(LEEWAY.as_secs()))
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
    let ours = namesakes.iter().find(|object| may_have_made(id, object));
    if let (None, Some(untimed)) = (ours, namesakes.iter().find(|object| time_of(object, "created_at").is_none())) {
        let (noun, id) = (spec.noun(), id_of(untimed));
        context
            .warn(format!("the {noun} {id} is left alone: nothing shows whether this stack's failed create made it"));
    }
    Ok(ours.map(|object| id_of(object).to_owned()))
}

#[cfg(test)]
mod tests {
    use agentcloud_api::with_field;

    use super::*;

    #[test]
    fn an_object_with_no_time_is_ours_only_soon_after_the_attempt() {
        let attempt = |seconds_ago: i64| format!("prj_demo/database/{PREFIX}{}", now() - seconds_ago);
        let untimed = with_field("id", "db_1");
        assert!(may_have_made(&attempt(60), &untimed));
        assert!(!may_have_made(&attempt(3600), &untimed));
    }
}
