//! An image's builds, and what keeps it in use.

use serde_json::{Value, json};

use crate::agenda::{Position, Step};
use crate::kinds::Kind;
use crate::settings::{BuildOutcome, Settings};
use crate::store::{Entry, Object, Store, object};
use crate::{deployments, provisioning};

const VERSIONS: &str = "image-versions";

pub fn is_built_on_write(settings: &Settings, image: &Entry) -> bool {
    settings.dialect.builds_on_write() || settings.builds_by_itself.as_deref() == Some(image.text("source_type"))
}

/// Returns the new version, if there is one.
pub fn build(store: &mut Store, settings: &Settings, image: Position) -> Option<Position> {
    let end = match settings.build_outcome {
        BuildOutcome::None => return None,
        BuildOutcome::Stuck => None,
        BuildOutcome::Ready => Some(json!({"status": "ready"})),
        BuildOutcome::Failed => {
            Some(json!({"status": settings.failure_word, "failure_reason": "a build step exited with status 1"}))
        }
    };
    let image = &store[image];
    let version = json!({"image_id": image.text("id"), "status": "building", "built_from": source(image)});
    let version = store.insert(Kind::of(VERSIONS), object(version), settings.read_lag_ms);
    if let Some(end) = end {
        store.agenda.add(settings.build_ms, version, Step::Become(end));
    }
    Some(version)
}

/// What a build of the image would be made from.
pub fn source(image: &Entry) -> Value {
    let fields = ["dockerfile_path", "context_path", "registry_ref"].into_iter();
    fields.map(|field| (field, image.object.get(field).cloned().unwrap_or_default())).collect()
}

/// The `source` that the API shows of a version.
pub fn source_in_words(built_from: &Value) -> Option<String> {
    let text = |field| built_from[field].as_str().map(str::to_owned);
    let in_context = text("context_path").map(|context| format!(" in {context}")).unwrap_or_default();
    text("dockerfile_path").map(|file| file + &in_context).or_else(|| text("registry_ref"))
}

/// Gives an image its `latest_version_id`, unless it is a stale copy that has the one of its time.
pub fn add_latest_version(store: &Store, image_id: &str, image: &mut Object) {
    image.entry("latest_version_id").or_insert_with(|| {
        let latest = store.newest(VERSIONS, &[("image_id", image_id), ("status", "ready")]);
        latest.map(|version| version.text("id")).into()
    });
}

/// The ID of an object that holds a version of the image.
pub fn user<'a>(store: &'a Store, image_id: &str) -> Option<&'a str> {
    let users_of = |version: &Entry| {
        let wanted = [("image_version_id", version.text("id"))];
        let mut users = deployments::holders(store, version.text("id"));
        users.extend(store.select("agent-configurations", &wanted));
        users.extend(store.select("jobs", &wanted));
        let machines = store.select("machines", &wanted).into_iter();
        users.extend(machines.filter(|found| found.text("status") != "deleted" && !provisioning::has_failed(found)));
        users
    };
    store.select(VERSIONS, &[("image_id", image_id)]).into_iter().flat_map(users_of).next().map(|user| user.text("id"))
}
