use agentcloud_api::{Object, Result};

use crate::model::grant::{self, Grant};
use crate::model::{Context, Live, Problem, Properties, Resource, SELECTOR_TYPES, Written, resource};

resource! {
    /// One permission granted to a role. An update deletes the rule and grants a new one, so `ruleId` changes.
    /// If the same rule exists already, it is adopted.
    ProjectRoleRule { id_type: "project_role_rule", collection: "rules", id_output: rule_id => [changes_on_update] }
        => [grant]
    inputs {
        /// The role that gets the permission.
        role_id: String => [replace, identity, refers_to("project_role")],
        /// A name from `permissionCatalog`, such as `database.read`.
        permission: String => [replace, identity],
        /// How far the grant reaches, such as `project` or `resource`.
        scope: String => [identity, defaults_to("project")],
        /// Limits the grant to one type of resource.
        resource_type: Option<String> => [identity, one_of(SELECTOR_TYPES)],
        /// Limits the grant to one resource. It needs `resourceType`.
        resource_id: Option<String> => [identity, typed_by("resourceType", SELECTOR_TYPES)],
    }
    outputs {}
}

impl Grant for ProjectRoleRule {
    /// The platform may derive the type from the permission.
    fn is_equivalent(&self, field: &str, _theirs: &str) -> bool {
        field == "resource_type" && self.resource_type.is_none()
    }
}

impl Resource for ProjectRoleRule {
    fn check(inputs: &Properties) -> Option<Problem> {
        (inputs.contains_key("resourceId") && !inputs.contains_key("resourceType"))
            .then(|| Problem::new("resourceId", format!("needs a resourceType: one of {}", SELECTOR_TYPES.join(", "))))
    }

    fn likely_mistake(inputs: &Properties) -> Option<&'static str> {
        (inputs.contains_key("resourceId") && inputs.get("scope")?.text()? == "project").then_some(
            "this rule names a resource, but its scope is `project`, so it may reach every resource; \
             to limit it, set scope to `resource`",
        )
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        grant::give(self, context).await
    }

    async fn read(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<Option<Live<Self>>> {
        grant::read(context, id, prior).await
    }

    async fn update(&self, context: &Context, prior: &Live<Self>, _changes: Object) -> Written<Self> {
        grant::update(self, context, prior).await
    }

    async fn delete(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<()> {
        grant::delete(context, id, prior).await
    }
}
