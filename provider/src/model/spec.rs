//! All that is declared about a resource.

use std::sync::LazyLock;

use super::{Field, Id, Role};

pub const PROJECT_ID: &str = "projectId";

#[derive(Debug, Default)]
pub struct Spec {
    pub name: &'static str,
    pub description: &'static str,
    pub id_type: &'static str,
    pub collection: &'static str,
    pub inputs: Vec<Field>,
    pub outputs: Vec<Field>,
    pub list_only: bool,
    pub always_deletes_first: bool,
    pub replace_warning: Option<&'static str>,
}

impl Spec {
    /// The API has no route to read one of these.
    pub fn list_only(self) -> Self {
        Self { list_only: true, ..self }
    }

    pub fn always_delete_first(self) -> Self {
        Self { always_deletes_first: true, ..self }
    }

    pub fn warn_on_replace(self, warning: &'static str) -> Self {
        Self { replace_warning: Some(warning), ..self }
    }

    pub fn token(&self) -> String {
        format!("agentcloud:index:{}", self.name)
    }

    pub fn canonical_id(&self, project: &str, bare: &str) -> String {
        Id { project, id_type: self.id_type, bare }.to_string()
    }

    pub fn identity(&self) -> impl Iterator<Item = &Field> {
        self.inputs.iter().filter(|field| field.identifies())
    }

    /// The output that holds the API's own ID.
    pub fn id_output(&self) -> Option<&Field> {
        self.outputs.iter().find(|field| field.role == Role::OwnId)
    }
}

impl Field {
    /// The input that every resource and function takes.
    pub fn project_id() -> &'static Self {
        static FIELD: LazyLock<Field> = LazyLock::new(|| {
            let description = "The project. If it is left out, `agentcloud:projectId` supplies it.";
            Field::new::<String>("project_id", description).replace().part_of_id()
        });
        &FIELD
    }
}
