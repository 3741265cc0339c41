use crate::model::{Grant, Problem, Properties, SELECTOR_TYPES, resource};

resource! {
    /// One permission granted to a role. An update deletes the rule and grants a new one, so `ruleId` changes.
    /// If the same rule exists already, it is adopted.
    ProjectRoleRule { id_type: "project_role_rule", collection: "rules", id_output: rule_id => [changes_on_update] }
    inputs {
        /// The role that gets the permission.
        role_id: String => [replace, identity, refers_to("project_role")],
        /// A name from `permissionCatalog`, such as `database.read`.
        permission: String => [replace, identity, any_case],
        /// How far the grant reaches, such as `project` or `resource`.
        scope: String => [identity, any_case, defaults_to("project")],
        /// Limits the grant to one type of resource.
        resource_type: Option<String> => [identity, one_of(SELECTOR_TYPES)],
        /// Limits the grant to one resource. It needs `resourceType`, and a `scope` other than `project`.
        resource_id: Option<String> => [identity, typed_by("resourceType", SELECTOR_TYPES)],
    }
    outputs {}
}

impl Grant for ProjectRoleRule {
    fn check(inputs: &Properties) -> Option<Problem> {
        inputs.get("resourceId")?;
        if !inputs.contains_key("resourceType") {
            let complaint = format!("needs a resourceType: one of {}", SELECTOR_TYPES.join(", "));
            return Some(Problem::new("resourceId", complaint));
        }
        let complaint = "names one resource, but the scope is `project`, so the rule may reach every resource. \
                         To limit it, set scope to `resource`. To grant it for the whole project, leave resourceId out";
        inputs.get("scope")?.text()?.eq_ignore_ascii_case("project").then(|| Problem::new("resourceId", complaint))
    }

    /// A permission such as `database.read` starts with the type that it is about.
    fn tidied(&self) -> Self {
        let derived = self.permission.split_once('.').map(|(resource_type, _)| resource_type.to_owned());
        Self { resource_type: self.resource_type.clone().or(derived), ..self.clone() }
    }

    fn may_derive(&self, field: &str, _theirs: &str) -> bool {
        field == "resource_type" && self.resource_type.is_none()
    }
}
