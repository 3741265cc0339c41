use crate::model::{Resource, resource};

resource! {
    /// A named set of permissions. Rules grant permissions to it, and bindings give it to subjects.
    /// Deleting it deletes its rules and bindings.
    ProjectRole { id_type: "project_role", collection: "roles", id_output: role_id }
    inputs {
        /// Unique within the project.
        name: String => [replace, auto_name],
        /// What the role is for.
        description: Option<String>,
    }
    outputs {}
}

impl Resource for ProjectRole {}
