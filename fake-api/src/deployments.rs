//! Moves deployments through their statuses as time passes.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::activity;
use crate::kinds::Kind;
use crate::objects;
use crate::refusal::Result;
use crate::settings::Outcome;
use crate::store::{Object, Store, object, text};
use crate::validation;

const DEPLOYMENTS: &str = "service-deployments";

pub struct Rollout {
    pub project: String,
    pub deployment: String,
    pub started: Instant,
    pub takes: Duration,
    pub outcome: Outcome,
}

pub fn start(store: &mut Store, service_id: &str, mut body: Object) -> Result<Object> {
    objects::find(store, Kind::of("services"), service_id)?;
    body.insert("service_id".into(), service_id.into());
    let mut fields = validation::new_object(store, Kind::of(DEPLOYMENTS), body)?;
    fields.insert("failure_reason".into(), Value::Null);
    Ok(store.insert(Kind::of(DEPLOYMENTS), fields))
}

impl Rollout {
    /// Brings the status up to date, and says whether there is more to come.
    pub fn advance(&self, store: &mut Store) -> bool {
        let Some(deployment) = store.get_mut(DEPLOYMENTS, &self.deployment) else { return false };
        let elapsed = self.started.elapsed();
        let (change, more) = match self.outcome {
            _ if !matches!(text(deployment, "status"), "pending" | "deploying") => return false,
            _ if elapsed < self.takes / 4 => return true,
            _ if elapsed < self.takes => (json!({"status": "deploying"}), true),
            Outcome::Stuck => (json!({"status": "deploying"}), false),
            Outcome::Failed => (json!({"status": "failed", "failure_reason": "the health check never passed"}), false),
            Outcome::Healthy => {
                make_current(store, &self.deployment);
                return false;
            }
        };
        deployment.extend(object(change));
        more
    }
}

pub fn make_current(store: &mut Store, id: &str) {
    let Some(service_id) = store.get(DEPLOYMENTS, id).map(|found| text(found, "service_id").to_owned()) else { return };
    for deployment in store.all_mut(DEPLOYMENTS).filter(|other| text(other, "service_id") == service_id) {
        if text(deployment, "id") == id {
            deployment.insert("status".into(), "healthy".into());
        } else if text(deployment, "status") == "healthy" {
            deployment.insert("status".into(), "superseded".into());
        }
    }
    if let Some(service) = store.get_mut("services", &service_id) {
        service.insert("status".into(), "running".into());
    }
    activity::log(store, "service", &service_id, &format!("deployment {id} is healthy"));
}
