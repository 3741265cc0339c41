//! Adds object names and descriptions of access to a plan's steps. The API is asked only for what the stack lacks.

use std::collections::{BTreeSet, HashSet};

use agentcloud_api::{Object, id_of, with_field};
use anyhow::Result;
use heck::ToLowerCamelCase;

use super::providers;
use crate::printing::report::Report;
use crate::reading::engine_plan::EnginePlan;
use crate::reading::events::Events;
use crate::reading::grant_lines;
use crate::reading::kinds::{Kind, SECRET};
use crate::reading::names::{Names, Referent, VERSION};
use crate::reading::schema::{BINDING, RULE};
use crate::reading::state::Resource;
use crate::reading::steps::Step;
use crate::running::platform::Platform;
use crate::running::plugin::all_of;
use crate::running::secrets;
use crate::running::stack::Stack;

fn as_resource(platform: &Platform, token: &str, id_type: &str, object: Object) -> Resource {
    let id = platform.canonical_id(id_type, id_of(&object));
    let set = object.into_iter().filter(|(_, value)| !value.is_null());
    let inputs = set.map(|(field, value)| (field.to_lower_camel_case(), value));
    let inputs = inputs.chain([("projectId".into(), platform.project.as_str().into())]).collect();
    Resource { r#type: token.into(), id, inputs, ..Resource::default() }
}

/// Lists the rules of each role whose bindings change, and the bindings of each role whose rules change.
async fn counterparts(platform: &Platform, changing: &[&Resource], names: &Names<'_>) -> Result<Vec<Resource>> {
    let roles_with = |token: &str| {
        let roles = changing.iter().filter(|it| it.r#type == token).filter_map(|it| names.referent(it, "roleId"));
        let existing = roles.filter_map(|role| if let Referent::Existing(_, id) = role { Some(id) } else { None });
        existing.collect::<BTreeSet<String>>()
    };
    let filters: Vec<Object> = roles_with(BINDING).iter().map(|role| with_field("role_id", role)).collect();
    let rules = all_of(filters.iter().map(|filter| platform.matching("rules", filter))).await?.concat();
    let mut found: Vec<Resource> =
        rules.into_iter().map(|rule| as_resource(platform, RULE, "project_role_rule", rule)).collect();

    let roles = roles_with(RULE);
    if !roles.is_empty() {
        let bindings = platform.all("role-bindings").await?.into_iter();
        let bindings = bindings.map(|binding| as_resource(platform, BINDING, "project_role_binding", binding));
        found.extend(bindings.filter(|binding| binding.text_input("roleId").is_some_and(|role| roles.contains(role))));
    }
    Ok(found)
}

/// Lists each type of object that these resources refer to, and whose name is not known yet.
async fn learn_missing<'a>(
    stack: &Stack<'_>,
    resources: impl Iterator<Item = &'a Resource>,
    names: &mut Names<'_>,
) -> Result<()> {
    let mut kinds = BTreeSet::<Kind>::new();
    for resource in resources {
        let inputs = resource.inputs.keys().filter(|input| *input != VERSION);
        for referent in inputs.filter_map(|input| names.referent(resource, input)) {
            match referent {
                // A secret's ID is its name.
                Referent::Existing(kind, _) if kind != SECRET && names.get(&referent).is_none() => kinds.insert(kind),
                _ => continue,
            };
        }
    }
    let listed = all_of(kinds.iter().map(|kind| stack.platform.names(*kind))).await?;
    for (kind, mut names_by_id) in kinds.into_iter().zip(listed) {
        let secrets = secrets::of_stack(stack).await?;
        names_by_id.values_mut().for_each(|name| *name = secrets.scrub(name));
        names.learn(kind, names_by_id);
    }
    Ok(())
}

pub async fn describe(
    stack: &Stack<'_>,
    steps: &mut [Step],
    events: &Events,
    plan: Option<&EnginePlan>,
    report: &mut Report,
) -> Result<()> {
    let schema = stack.plugin.schema().await?;
    let mut names = Names::of(events, plan, schema);
    let is_in_the_project = providers::is_in_the_stacks_project(events, stack);
    let changing: Vec<&Resource> =
        steps.iter().flat_map(|step| step.revoked().into_iter().chain(step.granted())).collect();
    let mut seen: HashSet<String> = changing.iter().flat_map(|grant| grant.ids(schema)).collect();
    let changing: Vec<&Resource> = changing.into_iter().filter(|grant| is_in_the_project(grant)).collect();

    let mut is_unseen = |grant: &Resource| {
        let ids = grant.ids(schema);
        let is_new = ids.iter().all(|id| !seen.contains(id));
        seen.extend(ids);
        is_new
    };
    let held = events.begun.iter().filter_map(|step| step.old.as_ref());
    let mut lasting: Vec<Resource> = held.filter(|old| old.is_grant() && old.holds_object()).cloned().collect();
    lasting.retain(&mut is_unseen);

    let asked = async {
        let listed = counterparts(&stack.platform, &changing, &names).await?;
        let mut outside: Vec<Resource> = listed.iter().filter(|grant| is_unseen(grant)).cloned().collect();
        secrets::mask_grants(stack, outside.iter_mut().collect()).await?;
        lasting.extend(outside);
        let of_steps = steps.iter().flat_map(|step| step.old.iter().chain(&step.new));
        learn_missing(stack, of_steps.filter(|it| is_in_the_project(it)).chain(&listed), &mut names).await
    };
    if let Err(error) = asked.await {
        report.warn(&format!("names, and access that was granted outside this stack, may be missing here: {error:#}"));
    }

    steps.iter_mut().for_each(|step| names.add_to(step));
    grant_lines::add_to(steps, &lasting, &names);
    Ok(())
}
