use crate::model::grant::{self, Grant};
use crate::model::{Context, Live, Problem, Properties, Resource, Written, resource};
use agentcloud_api::{Object, Result};

const SUBJECT_TYPES: &[&str] = &["user", "agent_configuration", "job", "service", "public"];

resource! {
    /// Gives a role to a subject. If the same binding exists already, it is adopted.
    ProjectRoleBinding { id_type: "project_role_binding", collection: "role-bindings", id_output: binding_id }
        => [grant, always_delete_first]
    inputs {
        /// What kind of subject gets the role.
        subject_type: String => [replace, identity, one_of(SUBJECT_TYPES)],
        /// Who gets the role. All types but `public` need it. A user's ID is sent as it is.
        subject_id: Option<String> => [replace, identity, typed_by("subjectType", &["agent_configuration", "job", "service"])],
        /// The role to give.
        role_id: String => [replace, identity, refers_to("project_role")],
    }
    outputs {}
}

impl Grant for ProjectRoleBinding {
    /// The platform may resolve an e-mail address to a user's ID, and `public` needs no subject.
    fn is_equivalent(&self, field: &str, theirs: &str) -> bool {
        let is_resolved = !theirs.is_empty() && self.subject_id.as_ref().is_some_and(|ours| ours.contains('@'));
        field == "subject_id" && (is_resolved || self.subject_type == "public")
    }
}

impl Resource for ProjectRoleBinding {
    fn check(inputs: &Properties) -> Option<Problem> {
        let subject_type = inputs.get("subjectType")?.text()?;
        (subject_type != "public" && !inputs.contains_key("subjectId"))
            .then(|| Problem::new("subjectId", "is required unless subjectType is public"))
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        grant::give(self, context).await
    }

    async fn read(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<Option<Live<Self>>> {
        grant::read(context, id, prior).await
    }

    /// Every input replaces, so an update only restores a binding, such as one deleted through another resource.
    async fn update(&self, context: &Context, prior: &Live<Self>, _changes: Object) -> Written<Self> {
        grant::update(self, context, prior).await
    }

    async fn delete(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<()> {
        grant::delete(context, id, prior).await
    }
}
