//! All that is declared about a resource.

use std::sync::LazyLock;

use super::field::{ApiAccess, Field, LeftOut, Role};
use crate::model::Id;

pub const PROJECT_ID: &str = "projectId";

#[derive(Debug, Default)]
pub struct Spec {
    pub name: &'static str,
    pub description: &'static str,
    pub id_type: &'static str,
    pub collection: &'static str,
    pub inputs: Vec<Field>,
    pub outputs: Vec<Field>,
    /// The object takes time to provision, and a write waits until it is ready.
    pub is_provisioned: bool,
    pub always_deletes_first: bool,
    pub replace_warning: Option<&'static str>,
    pub delete_first_warning: Option<&'static str>,
}

impl Spec {
    pub fn provisioned(self) -> Self {
        Self { is_provisioned: true, ..self }
    }

    pub fn always_delete_first(self) -> Self {
        Self { always_deletes_first: true, ..self }
    }

    pub fn warn_on_replace(self, warning: &'static str) -> Self {
        Self { replace_warning: Some(warning), ..self }
    }

    pub fn warn_on_delete_first(self, warning: &'static str) -> Self {
        Self { delete_first_warning: Some(warning), ..self }
    }

    /// The word for the resource in messages, such as "binding".
    pub fn noun(&self) -> &'static str {
        self.id_type.rsplit('_').next().unwrap_or(self.id_type)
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

    /// The input that names the object: its `name`, or a secret's `key`. Grants and deployments have none.
    pub fn name_input(&self) -> Option<&Field> {
        self.inputs.iter().find(|field| field.left_out == LeftOut::Generated).or(self.chosen_id())
    }

    /// The inputs that an update can change.
    pub fn updatable(&self) -> impl Iterator<Item = &Field> {
        self.inputs.iter().filter(|field| !field.replaces())
    }

    pub fn local_inputs(&self) -> impl Iterator<Item = &Field> {
        self.inputs.iter().filter(|field| field.api_access == ApiAccess::Local)
    }

    /// The input that is the object's ID, where the program chooses that.
    pub fn chosen_id(&self) -> Option<&Field> {
        self.inputs.iter().find(|field| field.role == Role::PartOfId)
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
