//! Create, and its preview.

use agentcloud_api::{Error, Object, Result, id_of};

use super::evidence::{Finding, Write};
use super::naming::AUTO_NAMED;
use super::replaced::{self, REPLACED, ReplacedObject};
use super::unfinished::Record;
use super::update::{self, Call};
use super::{Comparison, Sides, answers, holders, read, retries, state, unconfirmed};
use crate::model::{
    Aftermath, Context, FailedStep, Failure, Field, Intent, LeftOut, Managed, Operation, PLACEHOLDER, PROJECT_ID,
    Properties, Spec, State, Step, Triggers, Value,
};

fn declared_inputs(spec: &Spec, inputs: &Properties) -> Properties {
    let names = spec.inputs.iter().map(|field| field.name.as_str()).chain([PROJECT_ID]);
    names.filter_map(|name| Some((name.to_owned(), inputs.get(name)?.clone()))).collect()
}

pub fn preview_create(resource: &dyn Managed, operation: &Operation, inputs: &Properties) -> Result<State> {
    let spec = resource.spec();
    let mut outputs = declared_inputs(spec, inputs);
    for field in spec.inputs.iter().filter(|field| field.left_out == LeftOut::PlatformDefault).chain(&spec.outputs) {
        outputs.entry(field.name.clone()).or_insert(Value::Unknown);
    }
    let known = |name: &str| inputs.get(name).and_then(Value::text);
    let bare_id = spec.chosen_id().map_or(Some(PLACEHOLDER), |field| known(&field.name));
    let id = match operation.session.environment.get("AC_PREVIEW_IDS") {
        None | Some("placeholder") => {
            known(PROJECT_ID).zip(bare_id).map(|(project, bare)| spec.canonical_id(project, bare))
        }
        Some("unknown") => None,
        Some(_) => return Err(Error::invalid("AC_PREVIEW_IDS must be `placeholder` or `unknown`")),
    };
    Ok(State { id: id.unwrap_or_default(), outputs })
}

pub async fn create(resource: &dyn Managed, operation: &Operation, inputs: &Properties) -> Step {
    let spec = resource.spec();
    let context = read::enter_project(operation.clone(), &[inputs], None)?;
    let (triggers, is_retry) = operation.remember(|memory| {
        memory.awaits_create = false;
        (memory.predecessor.triggers, memory.predecessor.is_unfinished)
    });
    // With no previous triggers to compare with, any triggers count as changed.
    let has_triggers = spec.local_inputs().any(|field| inputs.contains_key(&field.name));
    let triggers = triggers.unwrap_or(if has_triggers { Triggers::Changed } else { Triggers::Unchanged });
    let creation =
        Creation { resource, context: &context.intending(Intent { triggers, is_retry, ignored: vec![] }), inputs };

    let step = retries::attempt(operation, async |earlier| match earlier {
        Some(earlier) if !unconfirmed::is_unconfirmed(&earlier.id) => creation.finish(earlier).await,
        earlier => creation.make(earlier.map(|earlier| ReplacedObject::attempted(spec, &earlier.id, inputs))).await,
    });
    let doing = format!("cannot create {}{}", state::describe(spec, &context, ""), generated_name(spec, inputs));
    step.await.map_err(|failed| FailedStep { error: failed.error.context(doing), ..failed })
}

/// The generated name, for an error message: the program does not show it, and it may be what the API objects to.
fn generated_name(spec: &Spec, inputs: &Properties) -> String {
    let name = spec.identity().next().and_then(|field| inputs.get(&field.name)?.text());
    name.filter(|_| inputs.contains_key(AUTO_NAMED)).map(|name| format!(", named \"{name}\"")).unwrap_or_default()
}

struct Creation<'a> {
    resource: &'a dyn Managed,
    context: &'a Context,
    inputs: &'a Properties,
}

impl Creation<'_> {
    /// Creates the object. `attempted` is an earlier try in this run, whose outcome is unknown.
    async fn make(&self, attempted: Option<ReplacedObject>) -> Step {
        let Self { resource, context, inputs } = *self;
        let spec = resource.spec();
        spec.inputs.iter().for_each(|field| answers::warn_of_rounding(field, context, inputs));
        let post = async || resource.create(context, state::to_wire(&spec.inputs, inputs)?).await;
        let mut written = post().await;

        if let Err(Failure { aftermath: Aftermath::NameTaken(object), .. }) = &written
            && let Some(replaced_object) = replaced::replaced_objects(inputs)
                .chain(attempted)
                .find(|replaced_object| replaced_object.is(spec, &context.project, object, inputs))
        {
            let live = state::from_wire(spec, object.clone())?;
            let is_fixed = |field: &&Field| field.replaces() && !field.identifies();
            if spec.inputs.iter().filter(is_fixed).all(|field| answers::agree(field, inputs, &live)) {
                return self.take_back(id_of(object), live, &replaced_object).await;
            }
            // This replaced object was awaiting deletion anyway, and differs in an input that no update can change.
            resource.delete(context, id_of(object), object.clone()).await?;
            written = post().await;
        }
        self.record(written).await
    }

    async fn record(&self, written: std::result::Result<Object, Failure<Object>>) -> Step {
        let Self { resource, context, inputs } = *self;
        let (spec, nothing) = (resource.spec(), &Properties::new());
        let (sent, unsent) = spec.inputs.iter().partition(|field| inputs.contains_key(&field.name));
        let write =
            Write { resource, context, wanted: inputs, old_outputs: nothing, old_inputs: nothing, sent, unsent };
        let chosen_id = spec.chosen_id().and_then(|field| inputs.get(&field.name)?.text());
        let (error, object, is_seen) = match written {
            Ok(object) => match write.settle(object.clone()).await {
                Ok(object) => (None, object, true),
                Err(error) => (Some(error), object, false),
            },
            Err(Failure { error, aftermath: Aftermath::Seen(object) }) => (Some(error), object, true),
            Err(Failure { error, aftermath: Aftermath::Assumed(object) }) => (Some(error), object, false),
            Err(Failure { error, .. }) if !error.is_unconfirmed => return Err(error.into()),
            Err(Failure { error, .. }) => {
                let mut object = state::to_wire(&spec.inputs, inputs)?;
                object.insert("id".into(), chosen_id.map_or_else(unconfirmed::new_id, str::to_owned).into());
                (Some(error), object, false)
            }
        };
        let (bare_id, id) = (id_of(&object), spec.canonical_id(&context.project, id_of(&object)));
        let (outputs, error, is_seen) = match write.outputs_of(&object) {
            Ok(outputs) => (outputs, error, is_seen),
            Err(unusable) => (state::outputs(spec, context, inputs, inputs), error.or(Some(unusable)), false),
        };
        // A pending delete may name the same key, or find this object by an unconfirmed create's name.
        let held = match chosen_id.is_some() || inputs.contains_key(REPLACED) {
            true => holders::hold(spec, context, bare_id, &outputs).await,
            false => Ok(()),
        };
        let Some(error) = error.or_else(|| write.refusal(&outputs)).or(held.err()) else {
            return Ok(State { id, outputs: write.conclude(outputs) });
        };

        let mut record = Record::default();
        record.accept(spec.local_inputs().filter(|_| context.intent.triggers != Triggers::Unchanged), inputs);
        record.mark_unknown(write.with(&[Finding::NotTaken], &outputs).into_iter().filter(|field| !field.replaces()));
        if !is_seen {
            // After an unconfirmed create, only inputs that a read can confirm are marked: the read will show what was
            // made. A grant's ID is marked too, since a binding has no updatable input to mark.
            let may_be_written = |field: &&Field| !unconfirmed::is_unconfirmed(&id) || field.is_confirmed_by_reads();
            record.mark_unknown(
                spec.updatable().filter(may_be_written).chain(spec.id_output().filter(|_| spec.is_grant())),
            );
        }
        Err(FailedStep { error, partial: Some(State { id, outputs: record.partial_state(spec, outputs) }.into()) })
    }

    /// Continues from the partial state that an earlier try in this run has left.
    async fn finish(&self, earlier: State) -> Step {
        let (old_inputs, inputs) = (self.inputs.clone(), self.inputs.clone());
        let sides = Sides { state: earlier.outputs, old_inputs, inputs, ignored: vec![] };
        let comparison = Comparison::new(self.resource, self.context, sides)?;
        let bare_id = |state: &State| state::live_id(self.resource.spec(), &state.id, &state.outputs).to_owned();
        let done = update::apply(self.resource, self.context, &earlier.id, &comparison, Call::Always).await?;
        Ok(State { id: self.resource.spec().canonical_id(&self.context.project, &bare_id(&done)), ..done })
    }

    /// Reuses an object that this resource had replaced: updates it, and protects it from the engine's pending delete.
    async fn take_back(&self, bare_id: &str, mut live: Properties, replaced_object: &ReplacedObject) -> Step {
        let Self { resource, context, inputs } = *self;
        let spec = resource.spec();
        let is_as_before = replaced_object.was_at_rest_with(spec, inputs);
        let mut record = Record::default();
        for field in spec.updatable() {
            if !field.is_confirmed_by_reads() {
                live.remove(&field.name);
                live.extend(field.bare_value(inputs).map(|value| (field.name.clone(), value)));
            }
            if !is_as_before || !answers::agree(field, inputs, &live) {
                record.mark_unknown([field]);
            }
        }
        let state = state::outputs(spec, context, &live, inputs);
        holders::hold(spec, context, bare_id, &state).await?;
        let comparison =
            Comparison { state, record, old_inputs: inputs.clone(), inputs: inputs.clone(), ignored: vec![] };
        update::apply(resource, context, &spec.canonical_id(&context.project, bare_id), &comparison, Call::Always).await
    }
}
