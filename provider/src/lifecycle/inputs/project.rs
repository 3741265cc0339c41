//! Finds the project that a call is about.

use agentcloud_api::{Error, Result};

use super::validation;
use crate::model::{Context, Operation, PROJECT_ID, Properties, Spec, Value, parse_id};

/// The context for the project: an explicit `projectId`, else the one in the ID, else the configured one.
pub fn enter(operation: Operation, sources: &[&Properties], in_id: Option<&str>) -> Result<Context> {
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

/// The context for the project of the object `id`.
pub fn enter_for(spec: &Spec, operation: Operation, id: &str, sources: &[&Properties]) -> Result<Context> {
    let (in_id, _) = parse_id(id, spec.id_type, operation.session.default_project.as_deref())?;
    enter(operation, sources, in_id)
}
