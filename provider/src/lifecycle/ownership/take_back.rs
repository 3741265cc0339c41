//! Lets a resource take back an object that it has replaced.
//!
//! Say that a database is renamed from blue to green, and green fails to start. The engine deletes blue only at the end
//! of an update that succeeds. If the program now goes back to blue, the engine asks for a create, and the name is still
//! taken. The resource's list of replaced objects proves that blue is its own.

use agentcloud_api::{Object, Result, time_of, with_field};

use crate::lifecycle::planning::comparison::{Comparison, Import};
use crate::lifecycle::planning::plan;
use crate::lifecycle::state::{conversion, earlier_releases};
use crate::lifecycle::verifying::write::found;
use crate::model::{
    Context, Entry, Field, ObjectKey, Operation, Problem, Properties, ReplacedObject, Spec, Value, digest_of, usage,
};

/// The engine never tells us when an entry can go, so the list is capped and the oldest entries are dropped.
const MOST_KEPT: usize = 8;

fn identity_of(spec: &Spec, inputs: &Properties) -> String {
    digest_of(spec.identity().chain([Field::project_id()]), inputs)
}

/// The entry for the object in state, should it be replaced. Only an object with a name can be in the way of a create.
pub fn entry_for(comparison: &Comparison) -> Option<ReplacedObject> {
    let Comparison { spec, state, old_inputs, .. } = comparison;
    spec.name_input()?;
    Some(ReplacedObject {
        id: state.id.clone(),
        identity: identity_of(spec, old_inputs),
        inputs: plan::unfinished_work(comparison).is_none().then(|| digest_of(&spec.inputs, old_inputs)),
        written_at: state.private.observed.updated_at.clone(),
        is_secret: spec.inputs.iter().any(|field| old_inputs.get(&field.name).is_some_and(Value::has_secret)),
    })
}

/// Remembers the resource's list for a create that may follow. The object `id` may have been taken back, so it goes.
pub fn carry_over(operation: &Operation, id: &str, old_inputs: &Properties) {
    let mut earlier = earlier_releases::replaced_objects(old_inputs);
    earlier.retain(|replaced| replaced.id != id);
    operation.remember(|memory| memory.predecessor.earlier = earlier);
}

/// The list for a resource that is about to be created. It omits the object now being replaced if that has the same
/// name, or the create would take back the very object that it is meant to replace.
pub fn list_for_create(spec: &Spec, operation: &Operation, inputs: &Properties) -> Vec<ReplacedObject> {
    let predecessor = operation.remember(|memory| memory.predecessor.clone());
    let newest = predecessor.entry.filter(|entry| entry.identity != identity_of(spec, inputs));
    newest.into_iter().chain(predecessor.earlier).take(MOST_KEPT).collect()
}

/// Says in the preview that a create may take an object back, and refuses that if another resource holds it.
pub async fn announce(
    spec: &Spec,
    operation: &Operation,
    replaced: &[ReplacedObject],
    inputs: &Properties,
) -> Result<Option<Problem>> {
    let Some(name) = spec.name_input().map(|field| &field.name) else { return Ok(None) };
    let is_unknown = inputs.get(name).is_some_and(Value::has_unknown);
    let noun = spec.noun();
    for ReplacedObject { id, .. } in replaced.iter().filter(|it| is_unknown || it.identity == identity_of(spec, inputs))
    {
        if !is_unknown && !claim(operation, id).await? {
            let complaint = format!("is that of {id}, which this resource had before, but another one now holds");
            return Ok(Some(Problem::new(name, complaint)));
        }
        operation.warn(format!(
            "this resource had the {noun} {id} before. If that still exists under this {name}, \
             the update takes it back, and makes it as the program says"
        ));
    }
    Ok(None)
}

/// False if another resource holds the object. One that the engine comes to later finds this claim, and fails.
async fn claim(operation: &Operation, id: &str) -> Result<bool> {
    let claim = |usage: &mut usage::Usage| {
        usage.add_taker(operation);
        !usage.is_held_by_another(operation)
    };
    usage::change(&ObjectKey::by_id(id), operation, claim).await
}

/// Why the resource cannot take back its replaced `object`, if anything stands in the way.
pub async fn obstacle(
    spec: &Spec,
    context: &Context,
    replaced: &ReplacedObject,
    object: &Object,
    inputs: &Properties,
) -> Result<Option<String>> {
    let differs = |field: &&Field| !field.equality.holds(&field.value_in(inputs), &found(field, object));
    if let Some(field) = spec.inputs.iter().filter(|field| field.replaces()).find(differs) {
        return Ok(Some(format!("it has another {}, which no update can change", field.name)));
    }
    // Anyone can make a secret under the same key, so only its time shows that it is still ours.
    let known_time = replaced.written_at.as_ref().and_then(|time| time_of(&with_field("time", time), "time"));
    let is_untouched = time_of(object, "updated_at").zip(known_time).is_some_and(|(written, known)| written <= known);
    if spec.chosen_id().is_some() && !is_untouched {
        return Ok(Some("it may have been written since".into()));
    }
    Ok((!claim(context, &replaced.id).await?).then(|| "another resource holds it".into()))
}

/// The comparison for the update that makes the `object` as the program says.
pub fn comparison(
    spec: &'static Spec,
    context: &Context,
    replaced: &ReplacedObject,
    object: &Object,
    inputs: &Properties,
) -> Result<Comparison> {
    let mut state = conversion::to_state(spec, context, object, inputs)?;
    let mut old_inputs = inputs.clone();
    let had_these_inputs = replaced.inputs == Some(digest_of(&spec.inputs, inputs));
    for field in spec.updatable() {
        let is_equal = field.equality.holds(&field.value_in(inputs), &found(field, object));
        if !had_these_inputs || (field.is_confirmed_by_reads() && !is_equal) {
            state.unfinished().mark([field], Entry::Unknown);
            old_inputs.remove(&field.name);
        }
    }
    // Even with nothing to send, the update has to see that the object is ready.
    let unfinished_output = spec.name_input().map(|field| field.name.as_str());
    let inputs = inputs.clone();
    Ok(Comparison { spec, state, old_inputs, inputs, ignored: vec![], unfinished_output, import: Import::No })
}
