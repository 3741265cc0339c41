//! Converts between Pulumi's properties and the API's objects: names, references and secrets.

use crate::model::{ApiAccess, Context, Field, Id, PROJECT_ID, Properties, Role, Spec, Value};
use agentcloud_api::{Error, Object, Result, Secrets};

/// A hidden output: the inputs that the platform was seen to fill in where the program left them out.
pub const DEFAULTED: &str = "__defaulted";

pub fn to_wire<'a>(fields: impl IntoIterator<Item = &'a Field>, properties: &Properties) -> Result<Object> {
    let convert = |field: &Field| {
        let json = field.bare_value(properties)?.to_json();
        let unknown =
            || Error::invalid(format!("{} is not known yet, or holds a preview's placeholder ID", field.name));
        Some(json.map(|json| (field.key.to_owned(), json)).ok_or_else(unknown))
    };
    fields.into_iter().filter_map(convert).collect()
}

/// The object's current bare ID. The outputs win over the Pulumi `id`, which an update cannot change.
pub fn live_id<'a>(spec: &Spec, id: &'a str, state: &'a Properties) -> &'a str {
    let in_outputs = spec.id_output().or(spec.chosen_id()).and_then(|field| state.get(&field.name)?.text());
    in_outputs.or(Id::split(id).filter(|id| id.id_type == spec.id_type).map(|id| id.bare)).unwrap_or(id)
}

/// Converts the outputs in state to an API object.
pub fn prior(spec: &Spec, id: &str, state: &Properties) -> Object {
    let mut object = to_wire(spec.inputs.iter().chain(&spec.outputs), state).unwrap_or_default();
    object.insert("id".into(), live_id(spec, id, state).into());
    object
}

/// What the platform has, under the properties' names, with references as bare IDs.
pub fn from_wire(spec: &Spec, mut object: Object) -> Result<Properties> {
    let readable = spec.inputs.iter().chain(&spec.outputs).filter(|field| field.is_readable());
    let convert =
        |field: &Field| Some((field.name.clone(), object.remove(field.key).filter(|json| !json.is_null())?.into()));
    let live: Properties = readable.filter_map(convert).collect();
    match live.iter().find(|(_, value)| value.depth() > Value::MAX_DEPTH) {
        Some((name, _)) => Err(Error::odd_reply(format!("nests {name} deeper than {} levels", Value::MAX_DEPTH))),
        None => Ok(live),
    }
}

/// A live value, in the form and with the secret marks that `given` has for it. A reference that has changed comes as a
/// canonical ID, which is what `pulumi import` links resources by.
pub fn spelled_like(field: &Field, context: &Context, live: &Properties, given: &Properties) -> Option<Value> {
    let value = live.get(&field.name)?;
    if field.bare_value(given).as_ref() == Some(value) {
        return given.get(&field.name).cloned();
    }
    let value = match (field.target_type(live), value.text()) {
        (Some(id_type), Some(bare)) => Value::Text(Id { project: &context.project, id_type, bare }.to_string()),
        _ => value.clone(),
    };
    Some(value.with_secrets_of(given.get(&field.name)))
}

/// The outputs for what the platform has. Those that it does not return come from `given`.
pub fn outputs(spec: &Spec, context: &Context, live: &Properties, given: &Properties) -> Properties {
    let input = |field: &Field| match field.api_access {
        ApiAccess::Readable => spelled_like(field, context, live, given),
        ApiAccess::WriteOnly => given.get(&field.name).cloned().map(Value::into_secret),
        ApiAccess::Local => given.get(&field.name).cloned(),
    };
    let mut outputs = Properties::from([(PROJECT_ID.to_owned(), context.project.as_str().into())]);
    outputs.extend(spec.inputs.iter().filter_map(|field| Some((field.name.clone(), input(field)?))));

    outputs.extend(given.get(DEFAULTED).map(|names| (DEFAULTED.to_owned(), names.clone())));

    // The platform may build a URL out of a secret name, or echo a secret in a status.
    let mut secrets = Secrets::default();
    outputs.values().for_each(|value| value.each_secret_text(&mut |text| secrets.add(text)));
    for field in &spec.outputs {
        let Some(value) = live.get(&field.name).cloned() else { continue };
        let text = value.text().unwrap_or_default();
        let echoes = match field.is_from_other_object {
            true => given.get(&field.name).is_some_and(Value::has_secret) || context.call.secrets.quote(text) != text,
            false => field.role != Role::OwnId && secrets.scrub(text) != text,
        };
        if echoes {
            context.call.secrets.share(text);
        }
        outputs.insert(field.name.clone(), if echoes { value.into_secret() } else { value });
    }
    outputs
}

/// How messages name the object.
pub fn describe(spec: &Spec, context: &Context, id: &str) -> String {
    let place = if id.is_empty() { format!("in {}", context.project) } else { format!("({id})") };
    format!("{} \"{}\" {place}", spec.name, context.name)
}
