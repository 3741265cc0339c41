//! Finds the objects that a plan would create, but that exist already.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use serde_json::{Map, Value};

use crate::checks::providers;
use crate::printing::findings::Conflict;
use crate::printing::report::Report;
use crate::reading::event_log::{EngineStep, Op};
use crate::reading::schema::{RULE, ResourceSchema, Schema};
use crate::reading::state::{Resource, State};
use crate::reading::values::{is_secret, is_unknown};
use crate::running::plugin::{Plugin, all_of};
use crate::running::stack::Stack;

/// Up to here, a filtered look for each costs less than listings of unknown length.
const SINGLE_LOOKS: usize = 8;

/// An object that the plan counts on not to exist.
struct Claim<'a> {
    step: &'a EngineStep,
    wanted: &'a Resource,
    of_type: &'a ResourceSchema,
    /// What the plan has deleted by then.
    freed: &'a [&'a str],
}

/// The values that tell the object from others of its type and project, however its references are spelled.
fn identity<'a>(resource: &'a Resource, of_type: &ResourceSchema) -> Vec<Option<&'a str>> {
    let value =
        |input| if of_type.is_reference(input) { resource.reference(input) } else { resource.text_input(input) };
    of_type.identity().into_iter().map(value).collect()
}

/// An input that is not set is null, which the plugin takes to mean just that.
fn query<'a>(resource: &Resource, inputs: impl IntoIterator<Item = &'a str>) -> Map<String, Value> {
    let filter = |name: &str| (name.to_owned(), resource.inputs.get(name).cloned().unwrap_or_default());
    inputs.into_iter().chain(["projectId"]).map(filter).collect()
}

impl<'a> Claim<'a> {
    fn of(step: &'a EngineStep, schema: &'a Schema, freed: &'a [&'a str]) -> Option<Self> {
        let (of_type, wanted) = (schema.resources.get(&step.r#type)?, step.new.as_ref()?);
        let makes_an_object = match (&step.op, &step.old) {
            (Op::Create | Op::CreateReplacement, _) => !of_type.identity().is_empty(),
            // A rule's update grants a new one.
            (Op::Update, Some(old)) => step.r#type == RULE && identity(old, of_type) != identity(wanted, of_type),
            _ => false,
        };
        // Events hide a secret name; the create itself still refuses to overwrite.
        let is_known = !query(wanted, of_type.identity()).values().any(|value| is_secret(value) || is_unknown(value));
        (makes_an_object && is_known).then_some(Self { step, wanted, of_type, freed })
    }

    /// What one listing covers: a type in a project, or the rules of one role.
    fn collection(&self) -> (&'a str, Option<&'a str>, Option<&'a str>) {
        let role = self.wanted.reference("roleId").filter(|_| self.step.r#type == RULE);
        (&self.step.r#type, self.wanted.text_input("projectId"), role)
    }

    fn conflict_with(&self, id: String, holder: Option<&Resource>) -> Option<Conflict> {
        let is_its_own = self.step.old.as_ref().is_some_and(|old| old.id == id && holder.is_some());
        let is_harmless = holder.is_some_and(|holder| {
            // The provider lets a rule or a binding pass from one name in the program to another.
            !self.of_type.is_named() || holder.urn == self.step.urn || self.freed.contains(&holder.urn.as_str())
        });
        let (urn, r#type) = (self.step.urn.clone(), self.step.r#type.clone());
        (!is_its_own && !is_harmless).then(|| Conflict {
            urn,
            r#type,
            id,
            held_as: holder.map(|holder| holder.urn.clone()),
            ..Conflict::default()
        })
    }
}

/// Each resource of the steps whose object exists already, by URN.
pub async fn taken<'a>(
    stack: &Stack<'_>,
    steps: &'a [EngineStep],
    state: &State,
    report: &mut Report,
) -> Result<Vec<(&'a Resource, Conflict)>> {
    let schema = stack.plugin.schema().await?;
    let deleted: Vec<&str> =
        steps.iter().filter(|step| step.op == Op::DeleteReplaced).map(|step| step.urn.as_str()).collect();
    let mut deleted_so_far = 0;
    let claims = steps.iter().filter_map(|step| {
        deleted_so_far += usize::from(step.op == Op::DeleteReplaced);
        Claim::of(step, &schema, &deleted[..deleted_so_far]).map(|claim| (claim.wanted, claim))
    });
    let resources = state.resources.iter().chain(steps.iter().filter_map(|step| step.new.as_ref()));
    let by_api = providers::by_api(claims, resources, stack, "conflicts", report);

    // A refresh in the preview may have corrected an ID.
    let refreshed = steps.iter().filter(|step| step.op != Op::Refresh).filter_map(|step| step.old.as_ref());
    let owned = refreshed.chain(&state.resources).filter(|resource| resource.holds_object());
    let holders: HashMap<String, &Resource> =
        owned.flat_map(|held| held.ids(&schema).into_iter().map(move |id| (id, held))).collect();
    let held: HashSet<String> = holders.keys().cloned().collect();
    let mut found = Vec::new();
    for (api_url, claims) in &by_api {
        stack.plugin.configure(&stack.project_id, *api_url).await?;
        let mut by_collection = BTreeMap::<_, Vec<&Claim>>::new();
        claims.iter().for_each(|claim| by_collection.entry(claim.collection()).or_default().push(claim));
        let group_size = if claims.len() <= SINGLE_LOOKS { 1 } else { usize::MAX };
        let groups = by_collection.values().flat_map(|claims| claims.chunks(group_size));
        found.extend(all_of(groups.map(|claims| existing(stack.plugin, claims, &held))).await?.concat());
    }
    stack.plugin.configure(&stack.project_id, stack.api_url.as_deref()).await?;
    let conflicts =
        found.into_iter().filter_map(|(claim, id)| claim.conflict_with(id.clone(), holders.get(&id).copied()));
    let wanted: HashMap<&String, &Resource> =
        steps.iter().filter_map(|step| Some((&step.urn, step.new.as_ref()?))).collect();
    let mut conflicts: Vec<_> = conflicts.map(|conflict| (wanted[&conflict.urn], conflict)).collect();
    conflicts.sort_by(|a, b| a.0.urn.cmp(&b.0.urn));
    Ok(conflicts)
}

/// The claims of one collection whose object exists, each with its ID.
async fn existing<'a>(
    plugin: &Plugin,
    claims: &[&'a Claim<'a>],
    held: &HashSet<String>,
) -> Result<Vec<(&'a Claim<'a>, String)>> {
    let (first @ Claim { wanted, of_type, .. }, (token, _, role)) = (claims[0], claims[0].collection());
    if claims.len() == 1 {
        let found = plugin.list(token, query(wanted, of_type.identity())).await?.pop();
        return Ok(Vec::from_iter(found.map(|found| (first, found.id))));
    }
    let listed = plugin.list(token, query(wanted, role.map(|_| "roleId"))).await?;
    let strangers = listed.iter().map(|found| &found.id).filter(|id| !of_type.is_named() && !held.contains(*id));
    let strangers = plugin.read_all(token, strangers).await?;
    let by_name =
        listed.iter().filter(|_| of_type.is_named()).map(|found| (vec![Some(found.name.as_str())], &found.id));
    let ids: HashMap<_, _> =
        by_name.chain(strangers.iter().map(|found| (identity(found, of_type), &found.id))).collect();
    Ok(claims
        .iter()
        .filter_map(|claim| Some((*claim, (*ids.get(&identity(claim.wanted, of_type))?).clone())))
        .collect())
}
