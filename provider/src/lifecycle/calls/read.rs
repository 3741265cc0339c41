//! Read, which serves refresh, import and `.get`.

use agentcloud_api::{Freshness, Object, Result, id_of, time_of, with_field};

use crate::lifecycle::inputs::project;
use crate::lifecycle::ownership::{holders, take_back};
use crate::lifecycle::state::{conversion, earlier_releases};
use crate::lifecycle::verifying::write::{found, warn_of_rounding};
use crate::model::{
    BY_NAME, Context, Entry, Field, Id, Intent, LeftOut, Managed, Operation, PLACEHOLDER, PROJECT_ID, PrivateState,
    Properties, Stage, State, Unfinished, fingerprint,
};

pub struct Found {
    pub state: State,
    pub inputs: Properties,
}

/// `old_inputs` is empty on an import. `None` means that the object is gone.
pub async fn read(
    resource: &dyn Managed,
    operation: Operation,
    id: String,
    outputs: Properties,
    old_inputs: Properties,
) -> Result<Option<Found>> {
    let spec = resource.spec();
    if old_inputs.is_empty() {
        operation.remember(|memory| memory.stage = Stage::Imported);
    }
    let old = earlier_releases::load(resource, &operation, id, outputs, &old_inputs)?;
    let context = project::enter_for(spec, operation, &old.id, &[&old_inputs, &old.outputs])?;
    if Id::split(&old.id).map_or(old.id.as_str(), |id| id.bare) == PLACEHOLDER {
        return Ok(Some(Found { state: old, inputs: old_inputs }));
    }
    let is_retry = old.private.unfinished.as_ref().is_some_and(Unfinished::has_doubt);
    let context = context.intending(Intent { is_retry, ..Intent::default() }).fresh(Freshness::Recent);
    let reading = Reading { resource, context, old, old_inputs };
    let object = conversion::describe(spec, &reading.context, &reading.old.id);
    reading.run().await.map_err(|error| error.context(format!("cannot read {object}")))
}

struct Reading<'a> {
    resource: &'a dyn Managed,
    context: Context,
    old: State,
    old_inputs: Properties,
}

impl Reading<'_> {
    async fn run(&self) -> Result<Option<Found>> {
        let Self { resource, context, old, old_inputs } = self;
        let spec = resource.spec();
        let was_never_created = earlier_releases::was_never_created(spec, context, old);
        let object = if was_never_created { None } else { self.fetch().await? };
        let Some(object) = object else {
            // The objects that the resource has replaced may still be there.
            take_back::carry_over(context, &old.id, old_inputs);
            return Ok(None);
        };

        let mut state = conversion::to_state(spec, context, &object, &old.outputs)?;
        for (name, value) in &mut state.outputs {
            *value = value.clone().with_secrets_of(old_inputs.get(name));
        }
        if !self.is_refresh() {
            spec.inputs.iter().for_each(|field| warn_of_rounding(field, context, &state.outputs));
            holders::note_read(*resource, context, &state).await?;
        }
        state.private.unfinished.clone_from(&old.private.unfinished);
        self.notice_outside_write(&object, &mut state);
        self.close_what_the_read_confirms(&object, &mut state)?;
        let inputs = self.refreshed_inputs(&object, &state)?;
        Ok(Some(Found { state, inputs }))
    }

    /// Whether state has every required input. An import has no outputs, and a `get` only those that the program gave.
    fn is_refresh(&self) -> bool {
        let fields = self.resource.spec().inputs.iter().chain([Field::project_id()]);
        fields.filter(|field| field.is_always_set()).all(|field| self.old.outputs.contains_key(&field.name))
    }

    fn is_as_last_seen(&self, field: &Field, object: &Object) -> bool {
        !field.is_readable() || field.value_in(&self.old.outputs) == found(field, object)
    }

    /// Reads the object. A stale read may predate the last update, so drift counts only once reads have caught up.
    async fn fetch(&self) -> Result<Option<Object>> {
        let spec = self.resource.spec();
        let prior = conversion::to_object(spec, &self.old);
        let Some(id) = self.find_by_name(id_of(&prior)).await? else { return Ok(None) };
        if self.old.private.unfinished.as_ref().is_none_or(Unfinished::is_empty) {
            let Some(object) = self.resource.read(&self.context, &id, prior.clone()).await? else { return Ok(None) };
            if !self.is_refresh() || spec.inputs.iter().all(|field| self.is_as_last_seen(field, &object)) {
                return Ok(Some(object));
            }
        }
        self.resource.read(&self.context.fresh(Freshness::CaughtUp), &id, prior).await
    }

    /// Turns `name=orders` into that object's ID, where the resource has a name. Any other ID stays as it is.
    async fn find_by_name(&self, id: &str) -> Result<Option<String>> {
        let spec = self.resource.spec();
        let field = spec.inputs.iter().find(|field| field.left_out == LeftOut::Generated);
        let Some((field, name)) = field.zip(id.strip_prefix(BY_NAME)) else { return Ok(Some(id.to_owned())) };
        let collection = self.context.collection_named(spec.collection)?;
        let fields = with_field(field.key, name);
        let named = collection.until_seen(|| async { Ok(collection.matching(&fields).await?.pop()) }).await?;
        Ok(named.map(|object| id_of(&object).to_owned()))
    }

    /// A later write time than the one in state puts write-only values in doubt. An earlier one is a stale read.
    fn notice_outside_write(&self, object: &Object, state: &mut State) {
        let known = &self.old.private.observed.updated_at;
        let Some(known_time) = time_of(&with_field("time", known.as_deref().unwrap_or_default()), "time") else {
            return;
        };
        if time_of(object, "updated_at") > Some(known_time) {
            let is_written = |field: &&Field| field.is_write_only() && self.old_inputs.contains_key(&field.name);
            state.unfinished().mark(self.resource.spec().inputs.iter().filter(is_written), Entry::Unknown);
        } else {
            state.private.observed.updated_at.clone_from(known);
        }
    }

    /// Removes the entries of the record of unfinished work that this read has answered.
    fn close_what_the_read_confirms(&self, object: &Object, state: &mut State) -> Result<()> {
        let spec = self.resource.spec();
        let map = self.context.session.map()?;
        let endpoint = map.collection(spec.collection)?;
        let is_unfinished = self.resource.unfinished(state, &[], map).is_some();
        let mut record = Unfinished::default();
        for field in &spec.inputs {
            let Some(entry) = state.entry(field) else { continue };
            let is_still_open = match entry {
                Entry::Unknown | Entry::NotTaken => !field.is_confirmed_by_reads() || !endpoint.returns(field.key),
                // If the platform has its own form of the value, only this entry says what was sent.
                Entry::Accepted(_) => {
                    (is_unfinished || !entry.has_accepted(field, &state.outputs)) && self.is_as_last_seen(field, object)
                }
            };
            if is_still_open {
                record.mark([field], entry.clone());
            }
        }
        state.private.unfinished = (is_unfinished || !record.is_empty()).then_some(record);
        Ok(())
    }

    /// An input that has drifted takes the platform's value, so that the next Diff sees a change.
    fn refreshed_inputs(&self, object: &Object, state: &State) -> Result<Properties> {
        let Self { context, old, old_inputs, .. } = self;
        let spec = self.resource.spec();
        let live = conversion::live_values(spec, object)?;
        let mut private = PrivateState::of(old_inputs);
        let mut inputs = Properties::from([(PROJECT_ID.into(), context.project.as_str().into())]);
        for field in &spec.inputs {
            // An output that is unchanged since the last write is no drift, even if it differs from the input.
            let has_drifted = field.is_readable() && (old_inputs.is_empty() || !self.is_as_last_seen(field, object));
            // After a failure, the old input is older than what the failed step has sent.
            let is_outdated = old.entry(field).is_some() && state.entry(field).is_none();
            let has_default = field.left_out == LeftOut::PlatformDefault;
            let output = state.outputs.get(&field.name);
            let input = match old_inputs.get(&field.name) {
                input if !has_drifted && !is_outdated => input.cloned(),
                None if has_default && !old_inputs.is_empty() => None,
                _ if !field.is_readable() => output.cloned(),
                input => {
                    if has_default && input.is_some() && !is_outdated {
                        private.before_drift.entry(field.name.clone()).or_insert(fingerprint(field, old_inputs));
                    }
                    conversion::in_form_of(old_inputs, field, context, &live).map(|input| input.with_secrets_of(output))
                }
            };
            inputs.extend(input.map(|input| (field.name.clone(), input)));
        }
        private.store_in(&mut inputs);
        Ok(inputs)
    }
}
