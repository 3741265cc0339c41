use agentcloud_fake_api::Profile;
use serde_json::json;

use crate::client::{Fake, id};

#[tokio::test]
async fn writes_can_answer_with_no_body() {
    for (mode, create, update) in [("none", 201, 200), ("updates", 201, 204), ("writes", 204, 204)] {
        let fake = Fake::with(json!({"empty_replies": mode})).await;
        assert_eq!(fake.call("POST", "roles", json!({"name": "a"})).await.status, create);
        assert_eq!(fake.call("PUT", "secrets/K", json!({"value": "v"})).await.status, update);
        let role = format!("roles/{}", id(&fake.stored("roles").await[0]));
        assert_eq!(fake.call("PATCH", &role, json!({"description": "d"})).await.status, update);
        assert_eq!(fake.get(&role).await.body["description"], "d");
    }
}

#[tokio::test]
async fn free_text_and_numbers_are_respelled() {
    let fake = Fake::with(json!({"respell": true, "max_memory_mb": 1024})).await;
    let body = json!({"name": " s ", "type": "web", "cpu": 0.1, "memory_mb": 4096, "healthcheck_path": " /up\n"});
    let made = fake.ok("POST", "services", body).await;
    let fields = json!([made["name"], made["cpu"], made["memory_mb"], made["healthcheck_path"]]);
    assert_eq!(fields.to_string(), r#"[" s ",0.25,1024.0,"/up"]"#);
    let patched =
        fake.ok("PATCH", &format!("services/{}", id(&made)), json!({"cpu": 1.4, "healthcheck_path": ""})).await;
    assert_eq!(json!([patched["cpu"], patched["healthcheck_path"]]), json!([1.5, null]));

    fake.ok("PUT", "secrets/K", json!({"value": " v\n"})).await;
    assert_eq!(fake.stored("secrets").await[0]["value"], " v\n");
    let schema = json!({"maxLength": 3, "title": " t "});
    let job =
        json!({"name": "j", "image_version_id": fake.image("a").await.1, "command": ["x"], "input_schema": schema});
    assert_eq!(fake.ok("POST", "jobs", job).await["input_schema"], schema);
}

#[tokio::test]
async fn a_request_over_the_rate_limit_does_nothing() {
    for (setting, header) in [("retry_after", "retry-after"), ("ratelimit_reset", "ratelimit-reset"), ("none", "")] {
        let fake = Fake::with(json!({"rate_limit": 0.01, "rate_limit_header": setting})).await;
        fake.role("a").await;
        let reply = fake.call("POST", "roles", json!({"name": "b"})).await;
        assert_eq!(reply.refusal(), (429, "rate_limited"));
        for name in ["retry-after", "ratelimit-reset"] {
            assert_eq!(reply.headers.contains_key(name), name == header);
        }
        assert_eq!(fake.stored("roles").await.as_array().unwrap().len(), 1);
        assert_eq!(fake.call("PATCH", "/_fake/settings", json!({"rate_limit": 0})).await.status, 400);
    }
}

#[tokio::test]
async fn the_realistic_profile_takes_time_and_gives_request_ids() {
    let fake = Fake::start(Profile::Realistic, json!({})).await;
    let reply = fake.call("POST", "databases", json!({"name": "a"})).await;
    assert_eq!(reply.body["status"], "provisioning");
    let logged = fake.get("/_fake/requests").await.body;
    assert_eq!(logged[0]["request_id"], reply.headers["x-request-id"].to_str().unwrap());
    fake.ok("POST", "agent-configurations", json!({"name": "a", "provider": "codex"})).await;
    assert_eq!(fake.column("agent-runs", "agent_id").await.get(1), Some(&json!(null)));
    assert_eq!(fake.ok("POST", "/_fake/objects/p/databases", json!({"name": "b"})).await["status"], "ready");
}
