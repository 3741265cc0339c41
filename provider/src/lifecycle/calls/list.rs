//! List: what a project holds of one type.

use crate::lifecycle::inputs::{project, validation};
use crate::model::{Field, Managed, Operation, Properties, Value};
use agentcloud_api::{Error, Result, id_of};

pub struct Listed {
    pub id: String,
    /// Empty for a type whose objects have no name.
    pub name: String,
}

/// Lists the objects that match the query, which may give identifying fields. Null matches a field that is not set.
/// Returns `None` if the query has unknown values.
pub async fn list(resource: &dyn Managed, operation: Operation, query: &Properties) -> Result<Option<Vec<Listed>>> {
    let spec = resource.spec();
    let identity: Vec<Field> = spec.identity().cloned().collect();
    let mut given = query.clone();
    validation::drop_nulls(&mut given);
    let project_problem = validation::fill_in_project(&operation, &mut given);
    if let Some(problem) = project_problem.or(validation::given_problems(&identity, &given).pop()) {
        return Err(Error::invalid(problem.reason));
    }
    let is_placeholder =
        |field: &Field| given.get(&field.name).is_some_and(|value| validation::is_placeholder(field, value.revealed()));
    if given.values().any(Value::has_unknown) || identity.iter().any(is_placeholder) {
        return Ok(None);
    }
    let context = project::enter(operation, &[&given], None)?;

    let mut fields = Field::to_wire(&identity, &given)?;
    for field in identity.iter().filter(|field| query.contains_key(&field.name)) {
        fields.entry(field.key).or_insert(serde_json::Value::Null);
    }
    let failed = |error: Error| error.context(format!("cannot list {} objects in {}", spec.name, context.project));
    let name_field = if let [only] = &identity[..] { only.key } else { "" };
    let describe = |object| Listed {
        id: spec.canonical_id(&context.project, id_of(object)),
        name: object.get(name_field).and_then(|name| name.as_str()).unwrap_or_default().to_owned(),
    };
    Ok(Some(resource.list(&context, fields).await.map_err(failed)?.iter().map(describe).collect()))
}
