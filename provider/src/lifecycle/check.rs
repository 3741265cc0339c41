//! Check: fills in what the program left out, and finds what is wrong. It sends no request.

use super::naming::{self, AUTO_NAMED, Naming};
use super::replaced::{self, REPLACED};
use super::{diff, holders, validation};
use crate::model::{Field, LeftOut, Managed, Operation, Problem, Progress, Properties, Value};
use agentcloud_api::Result;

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
    validation::drop_nulls(&mut inputs);
    inputs.retain(|name, _| ![AUTO_NAMED, REPLACED].contains(&name.as_str()));
    let mut problems = Vec::from_iter(validation::settle_project(operation, &mut inputs));
    // Validate before placeholders become unknown values, while their type and project can still be checked.
    problems.extend(validation::given_problems(&spec.inputs, &inputs));

    for field in &spec.inputs {
        let value = match (inputs.remove(&field.name), field.left_out) {
            (Some(value), _) => Some(normalise(field, value)),
            (None, LeftOut::Generated) => {
                inputs.insert(AUTO_NAMED.into(), Value::Bool(true));
                let kept = old_inputs.get(&field.name).cloned();
                let kept = kept.or_else(|| operation.remember(|memory| memory.predecessor.name.clone()));
                // An existing name is kept whatever the `autonaming` setting, since a new one would replace the object.
                kept.or_else(|| naming::generate(&operation.name, spec.noun(), naming))
            }
            (None, LeftOut::NeededToCreate) if old_inputs.is_empty() => {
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
    if problems.is_empty() {
        resource.likely_mistake(&inputs).inspect(|warning| operation.warn(*warning));
        problems.extend(holders::declare(spec, operation, old_inputs, &inputs).await?);
    }
    inputs.extend(replaced::carried_over(spec, operation, old_inputs, &inputs).map(|list| (REPLACED.into(), list)));

    operation.run.reach(Progress::Resources);
    let has_state = !old_inputs.is_empty();
    let was_in_state = operation.remember(|memory| {
        (memory.awaits_diff, memory.awaits_create, memory.partial) = (has_state, !has_state, None);
        std::mem::replace(&mut memory.is_in_state, has_state)
    });
    // An engine that replaces a resource without asking Diff checks it a second time, with no state.
    if was_in_state && !has_state {
        diff::warn_of_replacement(spec, operation);
    }
    Ok(Checked { inputs, problems })
}

/// A placeholder counts as unknown, so it never reaches the API or a saved plan.
fn normalise(field: &Field, value: Value) -> Value {
    let value = value.map(&|part| if validation::is_placeholder(field, &part) { Value::Unknown } else { part });
    if field.is_write_only() { value.into_secret() } else { value }
}
