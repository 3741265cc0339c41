//! What has to hold between the platform, the state and the program after a command that succeeded.

use crate::catalog::TYPES;
use crate::outcome::Resource;
use crate::pattern::revealed;
use crate::platform::{Located, PROJECT, running_deployment};
use crate::program::Program;
use crate::{Json, items, members, text};
use anyhow::{Context, Result, ensure};
use heck::ToSnakeCase;

const WRITE_ONLY: [&str; 3] = ["value", "botToken", "signingSecret"];
/// These inputs are cleared when the program omits them. Any other omitted input keeps the platform's value.
const CLEARED: [&str; 11] = [
    "resourceType",
    "dockerfilePath",
    "registryRef",
    "inputSchema",
    "description",
    "resourceId",
    "contextPath",
    "instructions",
    "healthcheckPath",
    "agentConfigurationId",
    "signingSecret",
];
pub const IMAGE_SOURCE: [&str; 3] = ["dockerfile_path", "context_path", "registry_ref"];

pub fn is_managed(found: &Located) -> bool {
    TYPES.iter().any(|kind| kind.collection == found.collection) && found.object["status"] != "deleting"
}

fn find<'a>(objects: &'a [Located], id: &str) -> Result<&'a Json> {
    Ok(&objects.iter().find(|found| found.id() == id).with_context(|| format!("the platform has no {id}"))?.object)
}

/// With no secret marks, and a reference as a bare ID.
fn plain(value: &Json) -> Json {
    match revealed(value) {
        Json::String(id) if id.starts_with(PROJECT) => id.rsplit('/').next().into(),
        other => other,
    }
}

/// The value as a platform that normalises text would store it.
fn tidy(value: &Json) -> Json {
    value.as_str().map_or_else(|| value.clone(), |text| Some(text.trim()).filter(|text| !text.is_empty()).into())
}

fn inputs_on_platform(resource: &Resource) -> impl Iterator<Item = &'static String> {
    let inputs = members(&resource.kind.schema()["inputProperties"]).map(|(property, _)| property);
    inputs.filter(|property| !["projectId", "triggers"].contains(&property.as_str()))
}

/// Deployments are never deleted, so they are left out.
pub fn each_object_is_held_once(state: &[Resource], objects: &[Located]) -> Result<()> {
    for found in objects.iter().filter(|found| is_managed(found) && found.collection != "service-deployments") {
        let holders = state.iter().filter(|resource| resource.live_id() == found.id()).count();
        ensure!(holders == 1, "{} is held {holders} times", found.id());
    }
    Ok(())
}

pub fn state_says_what_the_platform_has(state: &[Resource], objects: &[Located]) -> Result<()> {
    each_object_is_held_once(state, objects)?;
    for resource in state {
        let object = find(objects, &resource.live_id())?;
        for property in inputs_on_platform(resource) {
            let live = &object[property.to_snake_case()];
            let held = plain(&resource.outputs[property]);
            ensure!(*live == held, "{}.{property} is {live} on the platform and {held} in state", resource.name);
            let is_hidden = held != resource.outputs[property] || held.is_null();
            ensure!(is_hidden || !WRITE_ONLY.contains(&property.as_str()), "{property} is plain");
        }
    }
    Ok(())
}

/// A value of the program, worked out from the platform and not from the outputs that the provider gave.
fn resolve(value: &Json, state: &[Resource], objects: &[Located]) -> Result<Json> {
    let reference = text(value).strip_prefix("${").and_then(|rest| rest.strip_suffix('}')?.split_once('.'));
    let Some((name, output)) = reference else { return Ok(value.clone()) };
    let resource = state.iter().find(|resource| resource.name == name && !resource.doomed);
    let object = find(objects, &resource.context("it is not in state")?.live_id())?;
    let newest_version = || objects.iter().find(|found| found.object["image_id"] == object["id"]);
    Ok(match output {
        "latestVersionId" => newest_version().context("it has no version")?.id().into(),
        "name" | "value" => object[output].clone(),
        _ => object["id"].clone(),
    })
}

pub fn has_its_inputs(resource: &Resource, program: &Program, state: &[Resource], objects: &[Located]) -> Result<()> {
    let name = &resource.name;
    let object = find(objects, &resource.live_id())?;
    let ignored = items(&program.0[name]["options"]["ignoreChanges"]);
    for property in inputs_on_platform(resource).filter(|property| !ignored.contains(&property.as_str().into())) {
        let wanted = resolve(&program.0[name][resource.kind.name][property], state, objects)?;
        let live = &object[property.to_snake_case()];
        let stands = wanted.is_null() && !CLEARED.contains(&property.as_str());
        ensure!(stands || tidy(live) == tidy(&wanted), "{name}.{property} is {live}, not {wanted}");
    }
    Ok(())
}

pub fn the_platform_runs_the_program(program: &Program, state: &[Resource], objects: &[Located]) -> Result<()> {
    ensure!(program.resources().count() == state.len(), "state and program hold different resources");
    for resource in state {
        let name = &resource.name;
        let object = find(objects, &resource.live_id())?;
        has_its_inputs(resource, program, state, objects)?;
        let ignores = !program.0[name]["options"]["ignoreChanges"].is_null();
        let is_finished = resource.outputs["__unfinished"].is_null();
        ensure!(is_finished || ignores, "{name} is at rest, and has a record of unfinished work");
        match resource.kind.name {
            "Image" => {
                let version = find(objects, text(&resource.outputs["latestVersionId"]))?;
                let is_current = IMAGE_SOURCE.iter().all(|field| version["built_from"][field] == object[field]);
                ensure!(version["status"] == "ready" && is_current, "{name} has the version {version}");
            }
            "ServiceDeploymentResource" if !ignores => {
                let running = running_deployment(objects, text(&object["service_id"])).context("nothing runs")?;
                ensure!(running == object, "{running} runs, not {object}");
                let token = resolve(&program.0[name][resource.kind.name]["triggers"]["token"], state, objects)?;
                ensure!(token.is_null() || running["started_with"]["TOKEN"] == token, "{name} runs with an old secret");
            }
            "Database" | "Machine" => {
                ensure!(matches!(text(&object["status"]), "ready" | "running"), "{name} is not ready")
            }
            _ => {}
        }
    }
    Ok(())
}
