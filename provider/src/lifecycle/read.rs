//! Read, which serves refresh, import and `.get`.

use agentcloud_api::{Error, Freshness, Object, Result, id_of, time_of, with_field};

use super::unfinished::{self, Entry, Record};
use super::{answers, holders, replaced, state, unconfirmed, validation};
use crate::model::{
    BY_NAME, Context, Field, Intent, LeftOut, Managed, Operation, PLACEHOLDER, PROJECT_ID, Properties, Spec, State,
    Value, is_internal, parse_id,
};

pub struct Found {
    pub state: State,
    pub inputs: Properties,
}

/// The context for the project: an explicit `projectId`, else the one in the ID, else the configured one.
pub fn enter_project(operation: Operation, sources: &[&Properties], in_id: Option<&str>) -> Result<Context> {
    let explicit =
        sources.iter().find_map(|properties| properties.get(PROJECT_ID).filter(|value| **value != Value::Null));
    if let Some(problem) = explicit.and_then(validation::project_problem) {
        return Err(Error::invalid(problem.reason));
    }
    let project = match explicit {
        Some(value) => Some(value.text().ok_or_else(|| Error::invalid("projectId is not known yet"))?),
        None => in_id.or(operation.session.default_project.as_deref()),
    };
    let project = project.map(str::to_owned).ok_or_else(|| Error::invalid(validation::missing_project().reason))?;
    Ok(operation.in_project(project))
}

/// The context of the object's project, and the bare ID.
pub fn locate<'a>(
    spec: &Spec,
    operation: Operation,
    id: &'a str,
    sources: &[&Properties],
) -> Result<(Context, &'a str)> {
    let (in_id, bare_id) = parse_id(id, spec.id_type, operation.session.default_project.as_deref())?;
    Ok((enter_project(operation, sources, in_id)?, bare_id))
}

/// Turns `name=orders` into that object's ID, where the resource has a name. Any other ID stays as it is.
async fn find_by_name(resource: &dyn Managed, context: &Context, id: &str) -> Result<Option<String>> {
    let field = resource.spec().inputs.iter().find(|field| field.left_out == LeftOut::Generated);
    let Some((field, name)) = field.zip(id.strip_prefix(BY_NAME)) else { return Ok(Some(id.to_owned())) };
    let (collection, fields) = (context.collection_named(resource.spec().collection)?, with_field(field.key, name));
    let found = collection.until_seen(|| async { Ok(collection.matching(&fields).await?.pop()) }).await?;
    Ok(found.map(|object| id_of(&object).to_owned()))
}

/// `old_inputs` is empty on an import. `None` means that the object is gone.
pub async fn read(
    resource: &dyn Managed,
    operation: Operation,
    old: State,
    old_inputs: Properties,
) -> Result<Option<Found>> {
    let spec = resource.spec();
    operation.remember(|memory| memory.was_imported |= old_inputs.is_empty());
    let (context, bare_id) = locate(spec, operation, &old.id, &[&old_inputs, &old.outputs])?;
    if bare_id == PLACEHOLDER {
        return Ok(Some(Found { state: old, inputs: old_inputs }));
    }
    let mut outputs = old.outputs.clone();
    let record = Record::take(resource, &context, &mut outputs, &old_inputs)?;
    let context = context.intending(Intent { is_retry: record.has_unknown(), ..Intent::default() });
    let reading = Reading { resource, context: context.fresh(Freshness::Recent), outputs, inputs: &old_inputs };
    let failed =
        |error: Error| error.context(format!("cannot read {}", state::describe(spec, &reading.context, &old.id)));
    if let Some(object) = reading.fetch(&old.id, bare_id, &record).await.map_err(failed)? {
        return reading.found(object, record).await.map(Some).map_err(failed);
    }

    // Keep an unconfirmed resource in state: the objects that it replaced may still be there, and only it lists them.
    let earlier = replaced::before(&old.id, &old_inputs);
    if unconfirmed::is_unconfirmed(&old.id) && !earlier.is_empty() {
        return Ok(Some(Found { state: old, inputs: old_inputs }));
    }
    reading.context.remember(|memory| {
        memory.predecessor.earlier.extend(earlier);
        memory.predecessor.is_unfinished |= unconfirmed::is_unconfirmed(&old.id);
    });
    Ok(None)
}

struct Reading<'a> {
    resource: &'a dyn Managed,
    context: Context,
    /// The outputs in state, without the record of unfinished work.
    outputs: Properties,
    inputs: &'a Properties,
}

impl Reading<'_> {
    /// Whether state has every required input. An import has no outputs, and a `get` only those that the program gave.
    fn is_refresh(&self) -> bool {
        let mut required =
            self.resource.spec().inputs.iter().chain([Field::project_id()]).filter(|field| field.is_always_set());
        required.all(|field| self.outputs.contains_key(&field.name))
    }

    fn is_as_last_seen(&self, field: &Field, live: &Properties) -> bool {
        !field.is_readable() || field.bare_value(&self.outputs).as_ref() == live.get(&field.name)
    }

    /// Reads the object. A stale read may predate the last update, so drift counts only once reads have caught up.
    async fn fetch(&self, id: &str, bare_id: &str, record: &Record) -> Result<Option<Object>> {
        let (resource, spec) = (self.resource, self.resource.spec());
        let prior = state::prior(spec, bare_id, &self.outputs);
        let live_id = match unconfirmed::is_unconfirmed(id) {
            true => unconfirmed::resolve(resource, &self.context, id, &self.outputs).await?,
            false => find_by_name(resource, &self.context, id_of(&prior)).await?,
        };
        let Some(live_id) = live_id else { return Ok(None) };
        if record.is_empty() {
            let Some(object) = resource.read(&self.context, &live_id, prior.clone()).await? else { return Ok(None) };
            let live = state::from_wire(spec, object.clone())?;
            if !self.is_refresh() || spec.inputs.iter().all(|field| self.is_as_last_seen(field, &live)) {
                return Ok(Some(object));
            }
        }
        resource.read(&self.context.fresh(Freshness::CaughtUp), &live_id, prior).await
    }

    async fn found(&self, mut object: Object, mut record: Record) -> Result<Found> {
        let (spec, context) = (self.resource.spec(), &self.context);
        if self.was_written_outside(&mut object) {
            record.mark_unknown(
                spec.inputs.iter().filter(|field| field.is_write_only() && self.inputs.contains_key(&field.name)),
            );
        }
        let bare_id = id_of(&object).to_owned();
        let live = state::from_wire(spec, object)?;
        let mut outputs = state::outputs(spec, context, &live, &self.outputs);
        for (name, value) in &mut outputs {
            *value = value.clone().with_secrets_of(self.inputs.get(name));
        }
        if !self.is_refresh() {
            spec.inputs.iter().for_each(|field| answers::warn_of_rounding(field, context, &outputs));
            holders::look_up(spec, context, &bare_id, &outputs).await?;
        }

        let endpoint = context.session.map()?.collection(spec.collection)?;
        let is_unfinished = unfinished::unfinished_output(self.resource, context, &outputs)?.is_some();
        spec.id_output().inspect(|field| _ = record.remove(field));
        let mut inputs = Properties::from([(PROJECT_ID.into(), context.project.as_str().into())]);
        for field in &spec.inputs {
            let is_still_open = match record.get(field) {
                Some(Entry::Unknown) => !field.is_confirmed_by_reads() || !endpoint.returns(field.key),
                // If the platform has normalised the value, only this entry says what was sent.
                Some(entry) => {
                    (is_unfinished || !entry.has_accepted(field, &outputs)) && self.is_as_last_seen(field, &live)
                }
                None => true,
            };
            // The old input may be older than what the failed step has sent.
            let is_outdated = !is_still_open && record.remove(field).is_some();
            let has_drifted = field.is_readable() && (self.inputs.is_empty() || !self.is_as_last_seen(field, &live));
            let input = match self.inputs.get(&field.name) {
                // An output that is unchanged since the last write is not drift, even if it differs from the input.
                old if !is_outdated && !has_drifted => old.cloned(),
                None if field.left_out == LeftOut::PlatformDefault && !self.inputs.is_empty() => None,
                _ if field.is_readable() => state::spelled_like(field, context, &live, self.inputs)
                    .map(|input| input.with_secrets_of(outputs.get(&field.name))),
                _ => outputs.get(&field.name).cloned(),
            };
            inputs.extend(input.map(|input| (field.name.clone(), input)));
        }
        inputs.extend(self.inputs.clone().into_iter().filter(|(name, _)| is_internal(name)));
        let (id, outputs) =
            (spec.canonical_id(&context.project, &bare_id), record.written_into(spec, outputs, is_unfinished));
        Ok(Found { state: State { id, outputs }, inputs })
    }

    /// Whether the object's write time is later than the one in state. An earlier one is stale, and is discarded.
    fn was_written_outside(&self, object: &mut Object) -> bool {
        let Some(field) = self.resource.spec().write_time() else { return false };
        let known = state::to_wire([field], &self.outputs).unwrap_or_default();
        let Some(known_time) = time_of(&known, field.key) else { return false };
        let is_later = time_of(object, field.key) > Some(known_time);
        if !is_later {
            object.extend(known);
        }
        is_later
    }
}
