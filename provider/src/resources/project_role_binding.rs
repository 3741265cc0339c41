use crate::model::{Context, Live, Problem, Properties, Resource, Written, resource, standard};
use agentcloud_api::{Creation, Result};

const SUBJECT_TYPES: &[&str] = &["user", "agent_configuration", "job", "service", "public"];

resource! {
    /// Gives a role to a subject. If the same binding exists already, it is adopted.
    ProjectRoleBinding { id_type: "project_role_binding", collection: "role-bindings", id_output: binding_id }
        => [list_only, always_delete_first]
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

impl Resource for ProjectRoleBinding {
    fn check(inputs: &Properties) -> Option<Problem> {
        let subject_type = inputs.get("subjectType")?.text()?;
        (subject_type != "public" && !inputs.contains_key("subjectId"))
            .then(|| Problem::new("subjectId", "is required unless subjectType is public"))
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        let bindings = context.collection::<Self>()?;
        match bindings.create(None, standard::body(self), &standard::identity(self), &|_| true).await? {
            Creation::Made(binding) => standard::made(self, binding),
            Creation::Existed(binding) => {
                let binding = Live::<Self>::decode(binding)?;
                context.session.adopted.insert(binding.id.clone());
                context.warn(format!(
                    "adopted the existing binding {}. If this resource was renamed, use the `aliases` option: \
                     should this update stop early, a later one deletes the binding, and only `pulumi up --refresh` restores it",
                    binding.id
                ));
                Ok(binding)
            }
        }
    }

    /// After a rename, the engine deletes the old resource, which is the binding that the new one adopted.
    async fn delete(context: &Context, id: &str, _prior: Option<&Live<Self>>) -> Result<()> {
        if context.session.adopted.contains(id) {
            return Ok(());
        }
        context.collection::<Self>()?.delete(id).await
    }
}
