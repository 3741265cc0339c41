use crate::model::{Grant, Problem, Properties, resource};

const SUBJECT_TYPES: &[&str] = &["user", "agent_configuration", "job", "service", "public"];

resource! {
    /// Gives a role to a subject. If the same binding exists already, it is adopted.
    ProjectRoleBinding { id_type: "project_role_binding", collection: "role-bindings", id_output: binding_id }
        => [always_delete_first]
    inputs {
        /// What kind of subject gets the role.
        subject_type: String => [replace, identity, one_of(SUBJECT_TYPES)],
        /// Who gets the role. All types but `public` need it. A user's ID is sent as it is.
        subject_id: Option<String> => [replace, identity, any_case, typed_by("subjectType", &["agent_configuration", "job", "service"])],
        /// The role to give.
        role_id: String => [replace, identity, refers_to("project_role")],
    }
    outputs {}
}

impl Grant for ProjectRoleBinding {
    fn check(inputs: &Properties) -> Option<Problem> {
        let subject_type = inputs.get("subjectType")?.text()?;
        (subject_type != "public" && !inputs.contains_key("subjectId"))
            .then(|| Problem::new("subjectId", "is required unless subjectType is public"))
    }

    fn tidied(&self) -> Self {
        Self { subject_id: self.subject_id.as_deref().map(str::to_lowercase), ..self.clone() }
    }

    /// The platform may resolve an e-mail address to a user's ID, and `public` needs no subject.
    fn may_derive(&self, field: &str, theirs: &str) -> bool {
        let is_resolved = !theirs.is_empty() && self.subject_id.as_ref().is_some_and(|ours| ours.contains('@'));
        field == "subject_id" && (is_resolved || self.subject_type == "public")
    }
}
