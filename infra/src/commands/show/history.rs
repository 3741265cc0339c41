//! A service's deployments, and an image's builds.

use agentcloud_api::{Object, id_of, text_of, with_field};
use anyhow::Result;
use serde_json::Value;

use super::item::item;
use super::versions::Versions;
use crate::printing::table::Column;
use crate::reading::kinds::{IMAGE, SERVICE};
use crate::running::platform::{Platform, name_of};

const CREATED: Column = ("CREATED", "createdAt");
const STATUS: Column = ("STATUS", "status");
const VERSION: Column = ("VERSION", "imageVersionId");
const SOURCE: Column = ("SOURCE", "source");
const USED_BY: Column = ("USED BY", "usedBy");
const REASON: Column = ("REASON", "failureReason");

pub const DEPLOYMENTS: &[Column] = &[
    CREATED,
    ("DEPLOYMENT", "deploymentId"),
    STATUS,
    ("RUNS", "runs"),
    VERSION,
    ("IMAGE", "image"),
    SOURCE,
    USED_BY,
    REASON,
];
pub const BUILDS: &[Column] = &[CREATED, VERSION, STATUS, SOURCE, USED_BY, REASON];

pub async fn deployments(platform: &Platform, service: &str, at_most: usize) -> Result<Vec<Value>> {
    let (_, service) = platform.find(&[SERVICE], service).await?;
    let deployments =
        platform.newest("service-deployments", &with_field("service_id", id_of(&service)), at_most).await?;
    // Older deployments may also be marked healthy. The service runs the newest.
    let running = deployments.iter().find(|it| text_of(it, "status") == "healthy").map(id_of);
    let versions = Versions::read(platform).await?;
    let described = |deployment: &Object| {
        let mut item =
            item(deployment, "deploymentId", &["service_id", "image_version_id", "status", "failure_reason"]);
        item["runs"] = (running == Some(id_of(deployment))).into();
        versions.add_origin(&mut item);
        versions.add_users(&mut item);
        item
    };
    Ok(deployments.iter().map(described).collect())
}

pub async fn builds(platform: &Platform, image: &str, at_most: usize) -> Result<Vec<Value>> {
    let (_, image) = platform.find(&[IMAGE], image).await?;
    let builds = platform.newest("image-versions", &with_field("image_id", id_of(&image)), at_most).await?;
    let versions = Versions::read(platform).await?;
    let described = |build: &Object| {
        let mut item = item(build, "imageVersionId", &["image_id", "status", "failure_reason"]);
        let services = versions.running(id_of(build)).filter(|workload| workload.kind == SERVICE);
        item["runsIn"] = services.map(|service| name_of(&service.object)).collect();
        versions.add_origin(&mut item);
        versions.add_users(&mut item);
        item
    };
    Ok(builds.iter().map(described).collect())
}
