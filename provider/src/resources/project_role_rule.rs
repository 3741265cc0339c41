use super::project_role::ProjectRole;
use crate::model::{
    Context, Declared, Failure, Live, Problem, Properties, Resource, SELECTOR_TYPES, Value, Written, resource, standard,
};
use agentcloud_api::{Collection, Object, Result, id_of};

resource! {
    /// One permission granted to a role. An update deletes the rule and grants a new one, so `ruleId` changes.
    ProjectRoleRule { id_type: "project_role_rule", collection: "rules", id_output: rule_id => [changes_on_update] }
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

/// The `ruleId` in state after the old rule was deleted and no new one granted.
const NOT_GRANTED: &str = "";

fn rules_of<'a>(context: &'a Context, role_id: &str) -> Result<Collection<'a>> {
    Ok(context.collection::<ProjectRole>()?.child(role_id, ProjectRoleRule::spec().collection)?.list_only(true))
}

/// The role is part of the route, so it is no field or filter.
fn without_role(mut fields: Object) -> Object {
    fields.remove("role_id");
    fields
}

async fn role_ids(context: &Context) -> Result<Vec<String>> {
    let roles = context.collection::<ProjectRole>()?.matching(&Object::new()).await?;
    Ok(roles.iter().map(|role| id_of(role).to_owned()).collect())
}

/// An ID alone does not say which role a rule belongs to.
async fn search_all_roles(context: &Context, id: &str) -> Result<Option<Object>> {
    for role in context.collection::<ProjectRole>()?.recent_ids().await {
        if let Some(rule) = rules_of(context, &role)?.get_recent(id).await {
            return Ok(Some(rule));
        }
    }
    for role in role_ids(context).await? {
        if let Some(rule) = rules_of(context, &role)?.get_afresh(id).await? {
            return Ok(Some(rule));
        }
    }
    Ok(None)
}

impl ProjectRoleRule {
    async fn find_twin(&self, context: &Context) -> Result<Option<Object>> {
        Ok(rules_of(context, &self.role_id)?.matching(&without_role(standard::identity(self))).await?.pop())
    }

    /// The rule that state stands for. A grant that seemed to fail may have gone through.
    async fn locate(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<Option<Object>> {
        match prior {
            Some(prior) if id == NOT_GRANTED => prior.inputs.find_twin(context).await,
            Some(prior) => rules_of(context, &prior.inputs.role_id)?.get(id).await,
            None => search_all_roles(context, id).await,
        }
    }
}

impl Resource for ProjectRoleRule {
    fn check(inputs: &Properties) -> Option<Problem> {
        (inputs.contains_key("resourceId") && !inputs.contains_key("resourceType"))
            .then(|| Problem::new("resourceId", format!("needs a resourceType: one of {}", SELECTOR_TYPES.join(", "))))
    }

    fn unfinished(state: &Properties) -> Option<&'static str> {
        (state.get("ruleId").and_then(Value::text) == Some(NOT_GRANTED)).then_some("ruleId")
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        let (body, identity) = (without_role(standard::body(self)), without_role(standard::identity(self)));
        let creation = rules_of(context, &self.role_id)?.create(None, body, &identity, &|_| true).await?;
        standard::only_if_new(self, creation, context)
    }

    async fn read(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<Option<Live<Self>>> {
        Self::locate(context, id, prior).await?.map(Live::decode).transpose()
    }

    async fn update(&self, context: &Context, prior: &Live<Self>, _changes: Object) -> Written<Self> {
        // Looks first, so that a grant that is sure to fail does not cost the old rule.
        if let Some(twin) = self.find_twin(context).await? {
            let is_ours = standard::identity(self) == standard::identity(&prior.inputs);
            return Ok(if is_ours {
                Live::decode(twin)
            } else {
                Err(standard::already_exists::<Self>(&twin, context))
            }?);
        }
        Self::delete(context, &prior.id, Some(prior)).await?;
        self.create(context).await.map_err(|failure| match failure.partial {
            Some(_) => failure,
            None => Failure {
                error: failure.error.context("the old rule is deleted, but the new one is not granted"),
                partial: Some(Live { id: NOT_GRANTED.into(), inputs: self.clone(), outputs: Outputs {} }),
            },
        })
    }

    async fn delete(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<()> {
        let rule = match prior {
            Some(prior) if id != NOT_GRANTED => Some(prior.clone()),
            _ => Self::read(context, id, prior).await?,
        };
        match rule {
            Some(rule) => rules_of(context, &rule.inputs.role_id)?.delete(&rule.id).await,
            None => Ok(()),
        }
    }

    async fn list(context: &Context, fields: Object) -> Result<Vec<Object>> {
        let roles = match fields.get("role_id").and_then(|role| role.as_str()) {
            Some(role) => vec![role.to_owned()],
            None => role_ids(context).await?,
        };
        let (fields, mut rules) = (without_role(fields), Vec::new());
        for role in roles {
            rules.extend(rules_of(context, &role)?.matching(&fields).await?);
        }
        Ok(rules)
    }
}
