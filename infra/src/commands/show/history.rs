//! Deployments, builds and runs.

use std::collections::{HashMap, HashSet};

use agentcloud_api::{Object, id_of, text_of, with_field};
use anyhow::Result;
use serde_json::Value;

use super::platform::{IMAGE, JOB, Platform, SERVICE, item};
use crate::printing::table::Column;

const CREATED: Column = ("CREATED", "createdAt");
const STATUS: Column = ("STATUS", "status");
const VERSION: Column = ("VERSION", "imageVersionId");
const SOURCE: Column = ("SOURCE", "source");
const REASON: Column = ("REASON", "failureReason");

pub const DEPLOYMENTS: &[Column] =
    &[CREATED, ("DEPLOYMENT", "deploymentId"), STATUS, ("RUNS", "runs"), VERSION, ("IMAGE", "image"), SOURCE, REASON];
pub const BUILDS: &[Column] = &[CREATED, VERSION, STATUS, ("RUNS IN", "runsIn"), SOURCE, REASON];
pub const RUNS: &[Column] = &[CREATED, ("RUN", "runId"), STATUS, REASON];

/// What the build was made from. Where the API does not say, only the newest is known: it has the image's source.
fn source(image: &Object, newest_build: Option<&Object>, build: &Object) -> Option<String> {
    if !text_of(build, "source").is_empty() {
        return Some(text_of(build, "source").to_owned());
    }
    let text = |field| Some(text_of(image, field)).filter(|text| !text.is_empty());
    newest_build.filter(|newest| id_of(newest) == id_of(build))?;
    match (text_of(image, "source_type"), text("context_path")) {
        ("registry", _) => text("registry_ref").map(str::to_owned),
        (_, Some(context)) => text("dockerfile_path").map(|file| format!("{file} in {context}")),
        (_, None) => text("dockerfile_path").map(str::to_owned),
    }
}

pub async fn deployments(platform: &Platform, service: &str, at_most: usize) -> Result<Vec<Value>> {
    let (_, service) = platform.find(&[SERVICE], service).await?;
    let deployments = platform.newest_of("service-deployments", "service_id", &service, at_most).await?;
    // Older ones may stay healthy as well.
    let running = deployments.iter().find(|it| text_of(it, "status") == "healthy").map(id_of);

    let origins = origins(platform).await?;
    let described = |deployment: &Object| {
        let mut item =
            item(deployment, "deploymentId", &["service_id", "image_version_id", "status", "failure_reason"]);
        item["runs"] = (running == Some(id_of(deployment))).into();
        (item["image"], item["source"]) =
            origins.get(text_of(deployment, "image_version_id")).cloned().unwrap_or_default();
        item
    };
    Ok(deployments.iter().map(described).collect())
}

/// By version: the name of its image, and its source.
async fn origins(platform: &Platform) -> Result<HashMap<String, (Value, Value)>> {
    let images = platform.matching("images", &Object::new()).await?;
    let images: HashMap<&str, &Object> = images.iter().map(|image| (id_of(image), image)).collect();
    let builds = platform.matching("image-versions", &Object::new()).await?;
    let (mut origins, mut newest) = (HashMap::new(), HashMap::new());
    for build in &builds {
        if let Some(image) = images.get(text_of(build, "image_id")) {
            let source = source(image, Some(*newest.entry(id_of(image)).or_insert(build)), build);
            origins.insert(id_of(build).to_owned(), (text_of(image, "name").into(), source.into()));
        }
    }
    Ok(origins)
}

pub async fn builds(platform: &Platform, image: &str, at_most: usize) -> Result<Vec<Value>> {
    let (_, image) = platform.find(&[IMAGE], image).await?;
    let builds = platform.newest_of("image-versions", "image_id", &image, at_most).await?;
    let services = platform.matching("services", &Object::new()).await?;
    let names: HashMap<&str, &str> =
        services.iter().map(|service| (id_of(service), text_of(service, "name"))).collect();
    // Each service runs its newest healthy deployment.
    let mut running = platform.matching("service-deployments", &with_field("status", "healthy")).await?;
    let mut seen = HashSet::new();
    running.retain(|deployment| seen.insert(text_of(deployment, "service_id").to_owned()));

    let described = |build: &Object| {
        let mut item = item(build, "imageVersionId", &["image_id", "status", "failure_reason"]);
        let users = running.iter().filter(|deployment| text_of(deployment, "image_version_id") == id_of(build));
        item["runsIn"] = users.filter_map(|deployment| names.get(text_of(deployment, "service_id")).copied()).collect();
        item["source"] = source(&image, builds.first(), build).into();
        item
    };
    Ok(builds.iter().map(described).collect())
}

pub async fn runs(platform: &Platform, job: &str, at_most: usize) -> Result<Vec<Value>> {
    let (_, job) = platform.find(&[JOB], job).await?;
    let runs = platform.newest_of("job-runs", "job_id", &job, at_most).await?;
    Ok(runs.iter().map(|run| item(run, "runId", &["job_id", "status", "failure_reason"])).collect())
}
