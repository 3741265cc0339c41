use agentcloud_api::{Collection, Object, Result, id_of};
use futures::{StreamExt, TryStreamExt, stream};

use super::project_role::ProjectRole;
use crate::model::grant::{self, Grant};
use crate::model::{Context, Declared, Live, Problem, Properties, Resource, SELECTOR_TYPES, Written, resource};

const ROLES_AT_ONCE: usize = 8;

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

fn rules_of<'a>(context: &'a Context, role_id: &str) -> Result<Collection<'a>> {
    Ok(context.collection::<ProjectRole>()?.child(role_id, ProjectRoleRule::spec().collection)?.list_only(true))
}

async fn rules_in(context: &Context, roles: Vec<String>, fields: &Object) -> Result<Vec<Object>> {
    let list = |role: String| async move { rules_of(context, &role)?.matching(fields).await };
    stream::iter(roles).map(list).buffered(ROLES_AT_ONCE).try_concat().await
}

async fn all_rules(context: &Context, fields: &Object) -> Result<Vec<Object>> {
    let roles = context.collection::<ProjectRole>()?.matching(&Object::new()).await?;
    rules_in(context, roles.iter().map(|role| id_of(role).to_owned()).collect(), fields).await
}

/// An ID alone does not say which role a rule belongs to.
async fn search_all_roles(context: &Context, id: &str) -> Result<Option<Object>> {
    let roles = context.collection::<ProjectRole>()?;
    if let Some(rule) = roles.recent_child(ProjectRoleRule::spec().collection, id).await {
        return Ok(Some(rule));
    }
    roles.outlast_lag().await?;
    Ok(all_rules(context, &Object::new()).await?.into_iter().find(|rule| id_of(rule) == id))
}

impl Grant for ProjectRoleRule {
    fn collection<'a>(&self, context: &'a Context) -> Result<Collection<'a>> {
        rules_of(context, &self.role_id)
    }

    fn below_route(mut fields: Object) -> Object {
        fields.remove("role_id");
        fields
    }
}

impl Resource for ProjectRoleRule {
    fn check(inputs: &Properties) -> Option<Problem> {
        (inputs.contains_key("resourceId") && !inputs.contains_key("resourceType"))
            .then(|| Problem::new("resourceId", format!("needs a resourceType: one of {}", SELECTOR_TYPES.join(", "))))
    }

    fn doubt(inputs: &Properties) -> Option<&'static str> {
        (inputs.contains_key("resourceId") && inputs.get("scope")?.text()? == "project").then_some(
            "this rule names a resource, but its scope is `project`, so it may reach every resource; \
             to limit it, set scope to `resource`",
        )
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        grant::give(self, context).await
    }

    async fn read(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<Option<Live<Self>>> {
        let rule = match prior {
            Some(prior) => grant::read(context, id, prior).await?,
            None => search_all_roles(context, id).await?,
        };
        rule.map(Live::decode).transpose()
    }

    async fn update(&self, context: &Context, prior: &Live<Self>, changes: Object) -> Written<Self> {
        grant::update(self, context, prior, &changes).await
    }

    async fn delete(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<()> {
        grant::delete(context, id, prior).await
    }

    async fn list(context: &Context, fields: Object) -> Result<Vec<Object>> {
        let role = fields.get("role_id").and_then(|role| role.as_str()).map(str::to_owned);
        match (role, Self::below_route(fields)) {
            (Some(role), fields) => rules_in(context, vec![role], &fields).await,
            (None, fields) => all_rules(context, &fields).await,
        }
    }
}
