//! Validates values against their fields' declarations, for resources, functions and List.

use crate::model::{
    BY_NAME, Field, Id, LeftOut, Operation, PLACEHOLDER, PROJECT_ID, Problem, Properties, Role, Shape, Target, Value,
    Values, contains_placeholder, is_internal, is_slashed_key,
};

/// The limit on a resource's inputs in total. With more, a failed step's partial state could not reach the engine.
const LARGEST_INPUTS_MIB: usize = 10;

/// Null means left out.
pub fn drop_nulls(properties: &mut Properties) {
    properties.retain(|_, value| *value.revealed() != Value::Null);
}

pub fn is_placeholder(field: &Field, value: &Value) -> bool {
    matches!(value, Value::Text(text) if contains_placeholder(text) || (field.target().is_some() && text == PLACEHOLDER))
}

/// Writes the effective project into the properties, so that a change of config shows as a change of input.
pub fn fill_in_project(operation: &Operation, properties: &mut Properties) -> Option<Problem> {
    match (properties.get(PROJECT_ID), &operation.session.default_project) {
        (Some(value), _) => return project_problem(value),
        (None, Some(project)) => drop(properties.insert(PROJECT_ID.into(), project.as_str().into())),
        (None, None) => return Some(missing_project()),
    }
    None
}

pub fn missing_project() -> Problem {
    Problem::new(PROJECT_ID, "is not set: give `projectId` here, or run `pulumi config set agentcloud:projectId ID`")
}

pub fn project_problem(value: &Value) -> Option<Problem> {
    let slash = value.text().is_some_and(|project| project.contains('/')).then(|| "cannot hold a slash".to_owned());
    complaint(Field::project_id(), value).or(slash).map(|complaint| Problem::new(PROJECT_ID, complaint))
}

/// Everything wrong with the properties that are given.
pub fn given_problems(fields: &[Field], properties: &Properties) -> Vec<Problem> {
    let judge = |(name, value): (&String, &Value)| {
        let complaint = match fields.iter().find(|field| field.name == *name) {
            Some(field) => complaint(field, value).or_else(|| reference_complaint(field, value, properties))?,
            None if name == PROJECT_ID || is_internal(name) => return None,
            None => {
                let known: Vec<_> = fields.iter().map(|field| field.name.as_str()).chain([PROJECT_ID]).collect();
                format!("is not a known property; those are {}", known.join(", "))
            }
        };
        Some(Problem::new(name, complaint))
    };
    properties.iter().filter_map(judge).collect()
}

pub fn missing_problems(fields: &[Field], properties: &Properties) -> impl Iterator<Item = Problem> {
    let missing = fields.iter().filter(|field| field.is_always_set() && !properties.contains_key(&field.name));
    missing.map(|field| Problem::new(&field.name, format!("is required: {}", allowed(field))))
}

/// Refuses inputs over the size limit, unless the resource was over it already and its largest input is unchanged.
pub fn size_problem(fields: &[Field], old_inputs: &Properties, inputs: &Properties) -> Option<Problem> {
    let size_in = |properties: &Properties, field: &Field| properties.get(&field.name).map_or(0, Value::size);
    let total = |properties| fields.iter().map(|field| size_in(properties, field)).sum::<usize>();
    let largest = fields.iter().max_by_key(|field| size_in(inputs, field))?;
    let limit = LARGEST_INPUTS_MIB * 1024 * 1024;
    let may_stay = total(old_inputs) > limit && largest.bare_value(inputs) == largest.bare_value(old_inputs);
    (total(inputs) > limit && !may_stay).then(|| Problem {
        // The engine would print the value of a property that is named here.
        property: String::new(),
        reason: format!("{} is too large: a resource's inputs may take {LARGEST_INPUTS_MIB} MiB in all", largest.name),
    })
}

fn may_be_empty(field: &Field) -> bool {
    field.left_out == LeftOut::Cleared && !(field.is_write_only() || field.identifies() || field.target().is_some())
}

fn allowed(field: &Field) -> String {
    if let Values::OneOf(choices) = field.values {
        return format!("one of {}", choices.join(", "));
    }
    match field.shape {
        Shape::Text if !may_be_empty(field) => "a string that is not empty",
        Shape::TextList => "a list of at least one string",
        shape => shape.name(),
    }
    .to_owned()
}

fn complaint(field: &Field, value: &Value) -> Option<String> {
    let is_text = |item: &Value| matches!(item.revealed(), Value::Text(_) | Value::Unknown);
    let is_finite = |value: &Value| !value.any(&|part| matches!(part, Value::Number(number) if !number.is_finite()));
    let fits = match (field.shape, value.revealed()) {
        (_, Value::Unknown) => true,
        (Shape::Text, Value::Text(text)) => match field.values {
            Values::OneOf(choices) => choices.contains(&text.as_str()),
            _ => may_be_empty(field) || !text.is_empty(),
        },
        (Shape::Integer, number) => number.integer().is_some(),
        (Shape::Number, Value::Number(_)) | (Shape::AnyObject, Value::Object(_)) => is_finite(value),
        (Shape::TextList, Value::List(items)) => !items.is_empty() && items.iter().all(is_text),
        _ => false,
    };
    match value.text() {
        Some("") if matches!(field.target(), Some(Target::ImageVersion)) => Some(format!(
            "must be {}. An Image's latestVersionId is empty until the platform has built a version since its last \
             change; build it there, then run `pulumi up --refresh`",
            allowed(field)
        )),
        _ if !fits => Some(format!("must be {}", allowed(field))),
        _ if field.role == Role::PartOfId && value.has_secret() => {
            Some("cannot be secret: it is part of the ID, and IDs are never secret".into())
        }
        Some(text @ ("." | ".." | PLACEHOLDER)) if field.role == Role::PartOfId => {
            Some(format!("cannot be \"{text}\""))
        }
        _ => None,
    }
}

fn reference_complaint(field: &Field, value: &Value, siblings: &Properties) -> Option<String> {
    let text = value.text()?;
    let project = siblings.get(PROJECT_ID).and_then(Value::text);
    let id = Id::split(text);
    // The SDK gives a `get` result the `id` that it was called with, such as `name=…`, not the one that was found.
    let is_by_name = text.starts_with(BY_NAME) || id.is_some_and(|id| id.bare.starts_with(BY_NAME));
    if is_by_name && field.target_type(siblings).is_some_and(|wanted| wanted != "secret") {
        return Some(
            "is a name to look up, not an ID; pass the typed ID that `get` has found, such as `databaseId`".into(),
        );
    }
    let id = id?;
    if let Some(Target::ImageVersion) = field.target() {
        return Some("must be an image version's ID, such as an Image's latestVersionId, not a resource's id".into());
    }
    let wanted = field.target_type(siblings).filter(|wanted| !is_slashed_key(text, wanted, project))?;
    if id.id_type != wanted {
        return Some(format!("names another type of resource; expected a bare ID or <projectId>/{wanted}/<id>"));
    }
    project
        .filter(|project| id.project != *project)
        .map(|project| format!("names a resource of another project than {project}"))
}
