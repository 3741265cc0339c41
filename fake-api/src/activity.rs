//! Sample runs, messages and log lines, so that the read-only routes have something to say.

use serde_json::{Value, json};

use crate::kinds::Kind;
use crate::store::{Store, new_id, now, object, text};

pub fn record_creation(store: &mut Store, kind: &Kind, id: &str) {
    let resource_type = match kind.collection {
        "agent-configurations" => {
            let agent = new_id("agent");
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
    add(
        store,
        "logs",
        json!({"resource_type": resource_type, "resource_id": id, "timestamp": now(), "message": message}),
    );
}

pub fn forget(store: &mut Store, id: &str) {
    for run in store.remove_where("agent-runs", "agent_configuration_id", id) {
        store.remove_where("messages", "run_id", &run);
    }
    store.remove_where("job-runs", "job_id", id);
    store.remove_where("logs", "resource_id", id);
}

fn add(store: &mut Store, collection: &str, fields: Value) -> String {
    text(&store.insert(Kind::of(collection), object(fields)), "id").to_owned()
}
