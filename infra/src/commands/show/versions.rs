//! Image versions: what each was built from, and what runs it.

use std::collections::HashMap;

use agentcloud_api::{Object, id_of, text_of, with_field};
use anyhow::Result;
use serde_json::{Value, json};

use crate::reading::kinds::{AGENT, IMAGE, JOB, Kind, MACHINE, SERVICE};
use crate::running::platform::{Platform, name_of};
use crate::running::plugin::all_of;

/// A service, an agent, a job or a machine.
pub struct Workload {
    pub kind: Kind,
    pub object: Object,
    /// The image version that it runs. It is empty for a service that has no healthy deployment.
    pub version: String,
}

pub struct Versions {
    /// By version: the name of its image, and its source.
    origins: HashMap<String, (String, Option<String>)>,
    /// By type, and then by name.
    pub workloads: Vec<Workload>,
}

/// The build's source. If the API does not report it, only the newest build's is known: it is the image's current
/// source.
fn source(image: &Object, newest_build: &Object, build: &Object) -> Option<String> {
    let text = |field| Some(text_of(image, field)).filter(|text| !text.is_empty());
    match (text_of(image, "source_type"), text("context_path")) {
        _ if !text_of(build, "source").is_empty() => Some(text_of(build, "source").to_owned()),
        _ if id_of(newest_build) != id_of(build) => None,
        ("registry", _) => text("registry_ref").map(str::to_owned),
        (_, Some(context)) => text("dockerfile_path").map(|file| format!("{file} in {context}")),
        (_, None) => text("dockerfile_path").map(str::to_owned),
    }
}

async fn origins(platform: &Platform) -> Result<HashMap<String, (String, Option<String>)>> {
    let images = platform.all(IMAGE.collection).await?;
    let images: HashMap<&str, &Object> = images.iter().map(|image| (id_of(image), image)).collect();
    let builds = platform.all("image-versions").await?;
    let mut newest_builds = HashMap::new();
    let mut origins = HashMap::new();
    for build in &builds {
        if let Some(image) = images.get(text_of(build, "image_id")) {
            let newest_build = *newest_builds.entry(id_of(image)).or_insert(build);
            origins.insert(id_of(build).to_owned(), (name_of(image).to_owned(), source(image, newest_build, build)));
        }
    }
    Ok(origins)
}

async fn workloads(platform: &Platform) -> Result<Vec<Workload>> {
    const KINDS: [Kind; 4] = [SERVICE, AGENT, JOB, MACHINE];
    let healthy = platform.matching("service-deployments", &with_field("status", "healthy")).await?;
    // Older deployments may stay healthy. A service runs its newest one, which comes last here.
    let deployed: HashMap<&str, &Object> = healthy.iter().rev().map(|it| (text_of(it, "service_id"), it)).collect();
    let listings = all_of(KINDS.map(|kind| platform.all(kind.collection))).await?;
    let mut workloads = Vec::new();
    for (kind, mut objects) in KINDS.into_iter().zip(listings) {
        objects.sort_by(|a, b| name_of(a).cmp(name_of(b)));
        for object in objects {
            let has_the_version = if kind == SERVICE { deployed.get(id_of(&object)).copied() } else { Some(&object) };
            let version = has_the_version.map_or("", |it| text_of(it, "image_version_id")).to_owned();
            workloads.push(Workload { kind, object, version });
        }
    }
    Ok(workloads)
}

impl Versions {
    pub async fn read(platform: &Platform) -> Result<Self> {
        let (origins, workloads) = tokio::try_join!(origins(platform), workloads(platform))?;
        Ok(Self { origins, workloads })
    }

    pub fn running(&self, version: &str) -> impl Iterator<Item = &Workload> {
        self.workloads.iter().filter(move |workload| !version.is_empty() && workload.version == version)
    }

    /// Adds `image` and `source` to an item that has an `imageVersionId`.
    pub fn add_origin(&self, item: &mut Value) {
        let origin = item["imageVersionId"].as_str().and_then(|version| self.origins.get(version));
        item["image"] = json!(origin.map(|(image, _)| image));
        item["source"] = json!(origin.map(|(_, source)| source));
    }

    /// Adds `usedBy` to an item that has an `imageVersionId`.
    pub fn add_users(&self, item: &mut Value) {
        let user = |Workload { kind, object, .. }: &Workload| json!({"type": kind.noun, "name": name_of(object), "id": id_of(object)});
        let users = self.running(item["imageVersionId"].as_str().unwrap_or_default()).map(user).collect();
        item["usedBy"] = users;
    }
}
