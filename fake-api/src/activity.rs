//! Sample runs, messages and log lines, so that the read-only routes have something to say.

use serde_json::{Value, json};

use crate::kinds::Kind;
use crate::settings::Settings;
use crate::store::{Store, object};

pub fn record_creation(store: &mut Store, settings: &Settings, kind: &Kind, id: &str) {
    let resource_type = match kind.collection {
        "agent-configurations" => {
            if settings.late_fields {
                add(
                    store,
                    "agent-runs",
                    json!({"agent_configuration_id": id, "agent_id": null, "status": "unassigned"}),
                );
            }
            let agent = add(store, "agents", json!({"agent_configuration_id": id}));
            let run = json!({"agent_configuration_id": id, "agent_id": agent, "status": "completed"});
            let run = add(store, "agent-runs", run);
            for (role, content) in [("user", "Are you ready?"), ("assistant", "Ready.")] {
                add(store, "messages", json!({"agent_id": agent, "run_id": run, "role": role, "content": content}));
            }
            "agent_configuration"
        }
        "jobs" => {
            add(store, "job-runs", json!({"job_id": id, "status": "completed"}));
            "job"
        }
        "machines" => "machine",
        "services" => "service",
        _ => return,
    };
    log(store, resource_type, id, "created");
}

pub fn log(store: &mut Store, resource_type: &str, id: &str, message: &str) {
    let line = json!({"resource_type": resource_type, "resource_id": id, "timestamp": store.now(), "message": message});
    add(store, "logs", line);
}

fn add(store: &mut Store, collection: &str, fields: Value) -> String {
    let position = store.insert(Kind::of(collection), object(fields), 0);
    store[position].text("id").to_owned()
}
