//! `--only` and `--except`.

use agentcloud_protocol::Id;
use anyhow::{Result, bail};
use heck::ToSnakeCase;

use super::inventory::Object;
use crate::commands::arguments::Choice;
use crate::reading::schema::{Schema, short_type};

fn names_type(word: &str, token: &str) -> bool {
    word == token || word.to_snake_case() == short_type(token).to_snake_case()
}

/// A role's name also selects its rules and bindings, and a service's name selects its deployment.
fn matches(word: &str, object: &Object) -> bool {
    let id = Id::split(&object.id);
    let names = [Some(object.label.as_str()), object.owner.as_deref(), Some(&object.name_in_program), Some(&object.id)];
    names_type(word, &object.token)
        || names.contains(&Some(word))
        || id.is_some_and(|id| [id.id_type, id.bare].contains(&word))
}

/// The types to list. A name could belong to any type, and unnamed objects are labelled with the names of others.
pub fn types_to_list<'a>(choice: &Choice, schema: &'a Schema) -> Vec<&'a str> {
    let tokens = || schema.resources.keys().map(String::as_str);
    let type_of = |word: &String| tokens().find(|token| word == token || word == short_type(token));
    let only: Option<Vec<&str>> = choice.only.iter().map(type_of).collect();
    let only = only.filter(|only| !only.is_empty() && only.iter().all(|token| schema.resources[*token].is_named()));
    only.filter(|_| choice.except.is_empty()).unwrap_or_else(|| tokens().collect())
}

/// Keeps the objects that were selected and are not in the stack yet.
pub fn apply(choice: &Choice, mut objects: Vec<Object>, schema: &Schema) -> Result<Vec<Object>> {
    // Reject a word that matches nothing: a typo in --except would adopt the object that it was meant to exclude.
    for word in choice.only.iter().chain(&choice.except) {
        if !schema.resources.keys().any(|token| names_type(word, token))
            && !objects.iter().any(|object| matches(word, object))
        {
            let types: Vec<&str> = schema.resources.keys().map(|token| short_type(token)).collect();
            bail!(
                "{word} is not a type, and the project has no object with that name or ID\nhint: the types are {}",
                types.join(", ")
            );
        }
    }
    let is_among = |words: &[String], object: &Object| words.iter().any(|word| matches(word, object));
    objects.retain(|object| {
        object.is_free
            && (choice.only.is_empty() || is_among(&choice.only, object))
            && !is_among(&choice.except, object)
    });
    Ok(objects)
}
