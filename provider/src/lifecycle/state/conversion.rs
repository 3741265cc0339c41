//! Converts between Pulumi's state and the API's objects: names, references and secrets.

use agentcloud_api::{Error, Object, Result, Secrets, id_of};

use crate::model::{
    ApiAccess, Context, Entry, Field, Id, PROJECT_ID, PrivateState, Properties, Role, Spec, State, Value,
};

/// Partial state travels in a gRPC header. One over the engine's limit breaks the connection, and every call on it.
const LARGEST_PARTIAL_STATE: usize = 11 * 1024 * 1024;

/// The object's current bare ID. The outputs win over the Pulumi `id`, which an update cannot change.
pub fn live_id<'a>(spec: &Spec, state: &'a State) -> &'a str {
    let in_outputs = spec.id_output().or(spec.chosen_id()).and_then(|field| state.text(&field.name));
    in_outputs.or(Id::split(&state.id).filter(|id| id.id_type == spec.id_type).map(|id| id.bare)).unwrap_or(&state.id)
}

/// The object as state last saw it.
pub fn to_object(spec: &Spec, state: &State) -> Object {
    let mut object = Field::to_wire(spec.inputs.iter().chain(&spec.outputs), &state.outputs).unwrap_or_default();
    if let Ok(serde_json::Value::Object(observed)) = serde_json::to_value(&state.private.observed) {
        object.extend(observed);
    }
    object.insert("id".into(), live_id(spec, state).into());
    object
}

/// The state for what the platform has. `given` supplies the secret marks, and the values that the API does not return.
pub fn to_state(spec: &Spec, context: &Context, object: &Object, given: &Properties) -> Result<State> {
    let live = live_values(spec, object)?;
    let input = |field: &Field| match field.api_access {
        ApiAccess::Readable => in_form_of(given, field, context, &live),
        ApiAccess::WriteOnly => given.get(&field.name).cloned().map(Value::into_secret),
        ApiAccess::Local => given.get(&field.name).cloned(),
    };
    let mut outputs = Properties::from([(PROJECT_ID.to_owned(), context.project.as_str().into())]);
    outputs.extend(spec.inputs.iter().filter_map(|field| Some((field.name.clone(), input(field)?))));

    // The platform may build a URL out of a secret name, or echo a secret in a status.
    let mut secrets = Secrets::default();
    outputs.values().for_each(|value| value.each_secret_text(&mut |text| secrets.add(text)));
    for field in &spec.outputs {
        let Some(value) = live.get(&field.name).cloned() else { continue };
        let text = value.text().unwrap_or_default();
        let holds_a_secret = match field.is_from_other_object {
            true => given.get(&field.name).is_some_and(Value::has_secret) || context.call.secrets.occur_in(text),
            false => field.role != Role::OwnId && secrets.occur_in(text),
        };
        if holds_a_secret {
            context.call.secrets.share(text);
        }
        outputs.insert(field.name.clone(), if holds_a_secret { value.into_secret() } else { value });
    }

    let observed = serde::Deserialize::deserialize(object).unwrap_or_default();
    let private = PrivateState { observed, ..PrivateState::default() };
    Ok(State { id: spec.canonical_id(&context.project, id_of(object)), outputs, private })
}

/// What the platform has, under the properties' names, with references as bare IDs.
pub fn live_values(spec: &Spec, object: &Object) -> Result<Properties> {
    let readable = spec.inputs.iter().chain(&spec.outputs).filter(|field| field.is_readable());
    let convert = |field: &Field| {
        Some((field.name.clone(), object.get(field.key).filter(|json| !json.is_null())?.clone().into()))
    };
    let live: Properties = readable.filter_map(convert).collect();
    match live.iter().find(|(_, value)| value.depth() > Value::MAX_DEPTH) {
        Some((name, _)) => Err(Error::odd_reply(format!("nests {name} deeper than {} levels", Value::MAX_DEPTH))),
        None => Ok(live),
    }
}

/// A live value, in the form and with the secret marks that `given` has for it. A reference that has changed comes as a
/// canonical ID, which is what `pulumi import` links resources by.
pub fn in_form_of(given: &Properties, field: &Field, context: &Context, live: &Properties) -> Option<Value> {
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

/// The state of a failed step. If it is too large, the largest inputs are left out and marked unknown.
pub fn to_partial(spec: &Spec, mut state: State) -> Box<State> {
    let record = state.private.unfinished.get_or_insert_default();
    let mut largest_last: Vec<&Field> = spec.updatable().collect();
    largest_last.sort_by_cached_key(|field| state.outputs.get(&field.name).map(Value::size));
    while state.outputs.values().map(Value::size).sum::<usize>() > LARGEST_PARTIAL_STATE
        && let Some(field) = largest_last.pop()
    {
        state.outputs.remove(&field.name);
        record.mark([field], Entry::Unknown);
    }
    Box::new(state)
}

/// How messages name the object.
pub fn describe(spec: &Spec, context: &Context, id: &str) -> String {
    let place = if id.is_empty() { format!("in {}", context.project) } else { format!("({id})") };
    format!("{} \"{}\" {place}", spec.name, context.name)
}
