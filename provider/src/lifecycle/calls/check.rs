//! Check: fills in what the program left out, and finds what is wrong. It sends no request.

use agentcloud_api::Result;

use crate::lifecycle::inputs::naming::{self, Naming};
use crate::lifecycle::inputs::validation;
use crate::lifecycle::ownership::take_back;
use crate::model::{
    Field, LeftOut, Managed, Operation, PrivateState, Problem, Progress, Properties, Spec, Stage, Value, usage,
};

pub struct Checked {
    pub inputs: Properties,
    pub problems: Vec<Problem>,
}

/// `old_inputs` is empty when the resource is about to be created.
pub async fn check(
    resource: &dyn Managed,
    operation: &Operation,
    old_inputs: &Properties,
    mut inputs: Properties,
    naming: &Naming,
) -> Result<Checked> {
    let spec = resource.spec();
    let is_new = old_inputs.is_empty();
    Progress::Resources.reach(operation).await;
    advance_stage(spec, operation, is_new);

    let mut private = PrivateState::default();
    validation::drop_nulls(&mut inputs);
    let mut problems = Vec::from_iter(validation::fill_in_project(operation, &mut inputs));
    // Validate before placeholders become unknown values, while their type and project can still be checked.
    problems.extend(validation::given_problems(&spec.inputs, &inputs));
    for field in &spec.inputs {
        let value = match (inputs.remove(&field.name), field.left_out) {
            (Some(value), _) => Some(normalise(field, value)),
            (None, LeftOut::Generated) => {
                private.is_auto_named = true;
                // An existing name is kept whatever the `autonaming` setting, since a new one would replace the object.
                old_inputs.get(&field.name).cloned().or_else(|| naming::generate(&operation.name, spec.noun(), naming))
            }
            (None, LeftOut::NeededToCreate) if is_new => {
                problems
                    .push(Problem::new(&field.name, "is required to create the object: a string that is not empty"));
                None
            }
            (None, LeftOut::NeededToCreate) if old_inputs.contains_key(&field.name) => {
                // The Node SDK drops an empty secret, so this may not be what the user meant.
                operation.warn(format!("{} is left out or empty, so the platform keeps its last value", field.name));
                None
            }
            (None, LeftOut::Default(default)) => Some(default.into()),
            (None, _) => None,
        };
        inputs.extend(value.map(|value| (field.name.clone(), value)));
    }
    problems.extend(validation::missing_problems(&spec.inputs, &inputs));
    problems.extend(resource.check(&inputs));
    problems.extend(validation::size_problem(&spec.inputs, old_inputs, &inputs));

    if is_new {
        usage::release(operation).await?;
        private.replaced = take_back::list_for_create(spec, operation, &inputs);
        problems.extend(take_back::announce(spec, operation, &private.replaced, &inputs).await?);
    } else {
        private.replaced = PrivateState::of(old_inputs).replaced;
    }
    if problems.is_empty() {
        problems.extend(resource.declare(operation, old_inputs, &inputs).await?);
    }
    private.store_in(&mut inputs);
    Ok(Checked { inputs, problems })
}

/// Whatever makes the engine replace a resource, it then checks it a second time, with no state.
fn advance_stage(spec: &Spec, operation: &Operation, is_new: bool) {
    let previous = operation.remember(|memory| memory.stage);
    let stage = match previous {
        _ if is_new => Stage::AwaitingCreate,
        Stage::Imported => Stage::Imported,
        _ => Stage::Checked,
    };
    operation.remember(|memory| memory.stage = stage);
    if is_new && matches!(previous, Stage::Checked | Stage::Diffed) {
        spec.replace_warning.inspect(|warning| operation.warn(*warning));
    }
}

/// A placeholder counts as unknown, so it never reaches the API or a saved plan.
fn normalise(field: &Field, value: Value) -> Value {
    let value = value.map(&|part| if validation::is_placeholder(field, &part) { Value::Unknown } else { part });
    if field.is_write_only() { value.into_secret() } else { value }
}
