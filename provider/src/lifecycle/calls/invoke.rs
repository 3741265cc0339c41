//! Invoke: checks a function's arguments, and runs it.

use crate::functions::Function;
use crate::lifecycle::inputs::{project, validation};
use crate::model::{Field, Operation, Problem, Properties};
use agentcloud_api::Result;

/// The inner error is what is wrong with the arguments.
pub async fn invoke(
    function: &Function,
    operation: Operation,
    mut arguments: Properties,
) -> Result<std::result::Result<Properties, Vec<Problem>>> {
    validation::drop_nulls(&mut arguments);
    let mut problems = Vec::from_iter(validation::fill_in_project(&operation, &mut arguments));
    problems.extend(validation::given_problems(&function.arguments, &arguments));
    problems.extend(validation::missing_problems(&function.arguments, &arguments));
    for field in &function.arguments {
        if arguments.get(&field.name).is_some_and(|value| validation::is_placeholder(field, value.revealed())) {
            let complaint = "is a preview's placeholder for a resource that does not exist yet; \
                             pass the resource's typed ID, such as `image.imageId`, instead of its `id`";
            problems.push(Problem::new(&field.name, complaint));
        }
    }
    if !problems.is_empty() {
        return Ok(Err(problems));
    }
    let context = project::enter(operation, &[&arguments], None)?;
    let result = async { function.run(&context, Field::to_wire(&function.arguments, &arguments)?).await }.await;
    result.map(Ok).map_err(|error| error.context(format!("cannot run {} in {}", function.name, context.project)))
}
