//! Databases and machines take time to come up, and may fail to.

use serde_json::{Value, json};

use crate::agenda::{Position, Step};
use crate::settings::{ProvisionOutcome, Settings};
use crate::store::{Entry, Store, object};

pub fn has_failed(entry: &Entry) -> bool {
    entry.text("status") == "failed" || !entry.text("failure_reason").is_empty()
}

/// Provisions a new object, or one that was updated.
pub fn start(store: &mut Store, settings: &Settings, position: Position) {
    let entry = &store[position];
    let is_instant = settings.provision_ms == 0 && settings.provision_outcome == ProvisionOutcome::Ready;
    let has_settled = entry.text("status") != "provisioning" && !has_failed(entry);
    if entry.text("status") == "deleted" || (is_instant && has_settled) {
        return;
    }
    let ready: Value = entry.kind.initial.iter().copied().collect();
    let mut meanwhile = json!({"status": "provisioning"});
    if has_failed(entry) {
        meanwhile["failure_reason"] = Value::Null;
    }
    if settings.late_fields && entry.object.contains_key("endpoint") {
        meanwhile["endpoint"] = Value::Null;
    }
    store.set(position, object(meanwhile));
    store.agenda.end_work(position);
    let end = match settings.provision_outcome {
        ProvisionOutcome::Stuck => return,
        ProvisionOutcome::Ready => ready,
        ProvisionOutcome::Failed => json!({"status": settings.failure_word, "failure_reason": "no capacity is left"}),
    };
    store.agenda.add(settings.provision_ms, position, Step::Become(end));
}
