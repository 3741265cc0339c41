//! Finds a name that was given in place of an ID. The API would just list nothing for it.

use agentcloud_api::{Error, Object, Result, id_of, text_of, with_field};

use crate::model::{Context, Field, Target};

/// The collection of each type of object that has both an ID and a name.
const COLLECTIONS: [(&str, &str); 7] = [
    ("agent_configuration", "agent-configurations"),
    ("database", "databases"),
    ("image", "images"),
    ("job", "jobs"),
    ("machine", "machines"),
    ("service", "services"),
    ("slack_connection", "slack-connections"),
];

/// Fails if an argument that takes an ID holds an object's name. The ID of a deleted object is no error.
pub async fn ensure_none_is_a_name(context: &Context, fields: &[Field], arguments: &Object) -> Result<()> {
    for field in fields.iter().filter(|field| arguments.contains_key(field.key)) {
        let id_type = match field.target() {
            Some(Target::Resource(id_type)) => id_type,
            Some(Target::TypedBy(sibling, _)) => {
                fields.iter().find(|other| other.name == sibling).map_or("", |other| text_of(arguments, other.key))
            }
            _ => continue,
        };
        let Some((_, collection)) = COLLECTIONS.into_iter().find(|(own, _)| *own == id_type) else { continue };
        let given = text_of(arguments, field.key);
        let named = match context.collection_named(collection)?.matching(&with_field("name", given)).await {
            Ok(named) => named,
            // A token may read runs and logs, and yet not what they belong to.
            Err(error) => {
                context.warn(format!("the list is empty, and {} could not be checked: {error}", field.name));
                continue;
            }
        };
        if let Some(id) = named.first().map(id_of).filter(|id| *id != given) {
            let problem = format!("{} takes an ID, and was given the name of {id}", field.name);
            return Err(Error::invalid(problem).hint("pass that ID, or the `id` of the resource"));
        }
    }
    Ok(())
}
