//! A service's deployments, and which of them runs.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::agenda::{OldDeployments, Position, Step};
use crate::kinds::Kind;
use crate::refusal::Result;
use crate::settings::{DeployOutcome, Settings};
use crate::store::{Entry, Object, Store};
use crate::{activity, validation};

const DEPLOYMENTS: &str = "service-deployments";

pub fn service_url(service_id: &str) -> String {
    format!("https://{}.agentcloud.test", service_id.replace('_', "-"))
}

pub fn start(store: &mut Store, settings: &Settings, service_id: &str, mut body: Object) -> Result<Position> {
    store.find("services", service_id)?;
    body.insert("service_id".into(), service_id.into());
    let mut fields = validation::new_object(store, Kind::of(DEPLOYMENTS), body)?;
    fields.insert("failure_reason".into(), Value::Null);
    // A service reads its secrets once, as it starts.
    let secrets = store.select("secrets", &[]).into_iter();
    fields.insert("started_with".into(), secrets.map(|secret| (secret.text("key"), secret.text("value"))).collect());
    let position = store.insert(Kind::of(DEPLOYMENTS), fields, settings.read_lag_ms);
    store.agenda.add(settings.deploy_ms / 4, position, Step::Become(json!({"status": "deploying"})));
    let end = match settings.deploy_outcome {
        DeployOutcome::Stuck => return Ok(position),
        DeployOutcome::Healthy => Step::BecomeHealthy(settings.old_deployments),
        DeployOutcome::Failed => {
            Step::Become(json!({"status": settings.failure_word, "failure_reason": "the health check never passed"}))
        }
    };
    store.agenda.add(settings.deploy_ms, position, end);
    Ok(position)
}

pub fn make_healthy(store: &mut Store, position: Position, old: OldDeployments) {
    let [id, service_id] = ["id", "service_id"].map(|field| store[position].text(field).to_owned());
    store.set_field(position, "status", "healthy");
    if old == OldDeployments::Superseded {
        let current = current(store, &service_id).map(|current| current.position);
        for other in store.positions(DEPLOYMENTS, &[("service_id", &service_id), ("status", "healthy")]) {
            if Some(other) != current {
                store.set_field(other, "status", "superseded");
            }
        }
    }
    if let Some(service) = store.get("services", &service_id).filter(|service| !service.lag.deleting) {
        let (service, lacks_url) = (service.position, service.text("service_url").is_empty());
        store.set_field(service, "status", "running");
        if lacks_url {
            store.set_field(service, "service_url", service_url(&service_id));
        }
    }
    activity::log(store, "service", &service_id, &format!("deployment {id} is healthy"));
}

/// By `created_at`, as objects may be restored in any order.
fn age_order(deployment: &Entry) -> (Option<Timestamp>, Position) {
    (deployment.text("created_at").parse().ok(), deployment.position)
}

pub fn current<'a>(store: &'a Store, service_id: &str) -> Option<&'a Entry> {
    let healthy = store.select(DEPLOYMENTS, &[("service_id", service_id), ("status", "healthy")]);
    healthy.into_iter().max_by_key(|deployment| age_order(deployment))
}

/// The deployments that need an image version: those that are current, or under way.
pub fn holders<'a>(store: &'a Store, version_id: &str) -> Vec<&'a Entry> {
    let with_status = |status| store.select(DEPLOYMENTS, &[("image_version_id", version_id), ("status", status)]);
    let services: BTreeSet<_> = with_status("healthy").into_iter().map(|found| found.text("service_id")).collect();
    let running = services.into_iter().filter_map(|service_id| current(store, service_id));
    let is_abandoned = |deployment: &Entry| {
        !store.agenda.has_work(deployment.position)
            && current(store, deployment.text("service_id")).is_some_and(|it| age_order(it) > age_order(deployment))
    };
    let under_way = ["pending", "deploying"].into_iter().flat_map(with_status).filter(|found| !is_abandoned(found));
    running.filter(|current| current.text("image_version_id") == version_id).chain(under_way).collect()
}
