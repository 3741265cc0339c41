//! A resource's state beside its new inputs: all that a plan is made from.

use super::ignored;
use crate::model::{Field, Properties, Spec, State};

pub struct Comparison {
    pub spec: &'static Spec,
    /// Its output for an input is the platform's form of that input, which may differ from the program's.
    pub state: State,
    /// The inputs of the last update that succeeded. A refresh that finds drift moves them to the platform's values.
    pub old_inputs: Properties,
    pub inputs: Properties,
    /// The paths of `ignoreChanges`.
    pub ignored: Vec<String>,
    /// An output that shows work left to do, such as a `status` of `failed`.
    pub unfinished_output: Option<&'static str>,
    pub import: Import,
}

/// Whether this run has imported the resource.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Import {
    No,
    ThenUpdate,
    /// Before Pulumi 3.174, any change fails the import.
    WithNoUpdate,
}

impl Comparison {
    pub fn ignores(&self, field: &Field) -> bool {
        self.ignored.iter().any(|path| *path == field.name || path == "*")
    }

    pub fn ignores_part_of(&self, field: &Field) -> bool {
        ignored::names_part_of(&field.name, &self.ignored)
    }

    pub fn ignored_keys(&self) -> Vec<&'static str> {
        self.spec.inputs.iter().filter(|field| self.ignores(field)).map(|field| field.key).collect()
    }

    /// Whether the program controls this field: it is neither ignored nor left to the platform.
    pub fn manages(&self, field: &Field) -> bool {
        !self.ignores(field) && (self.inputs.contains_key(&field.name) || !field.stands_when_left_out())
    }
}
