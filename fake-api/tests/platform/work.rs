use serde_json::json;

use crate::client::{Fake, LONG, SHORT, id, pause};

#[tokio::test]
async fn each_write_to_an_image_starts_a_build() {
    let fake = Fake::with(json!({"failure_word": "build_failed"})).await;
    let (image, first) = fake.image("a").await;
    assert!(first.is_string());
    for (ms, outcome) in [(LONG, "ready"), (0, "stuck"), (0, "none"), (0, "failed")] {
        fake.set(json!({"build_ms": ms, "build_outcome": outcome})).await;
        assert_eq!(fake.ok("PATCH", &image, json!({})).await["latest_version_id"], first);
    }
    fake.set(json!({"build_ms": SHORT, "build_outcome": "ready"})).await;
    fake.ok("PATCH", &image, json!({"context_path": "web"})).await;
    pause().await;
    let statuses = json!(["ready", "build_failed", "building", "building", "ready"]);
    assert_eq!(fake.column("image-versions", "status").await, statuses);
    let stored = fake.stored("image-versions").await;
    let listed = fake.get("image-versions").await.body;
    assert_eq!(fake.get(&image).await.body["latest_version_id"], stored[0]["id"]);
    assert_eq!(stored[0]["built_from"], json!({"dockerfile_path": null, "context_path": "web", "registry_ref": null}));
    assert_eq!(listed["items"][0].get("built_from"), None);
    assert!(listed["items"][1]["failure_reason"].is_string());
}

#[tokio::test]
async fn a_database_gets_its_endpoint_once_it_is_ready() {
    let fake = Fake::with(json!({"provision_ms": SHORT, "late_fields": true})).await;
    let made = fake.ok("POST", "databases", json!({"name": "a"})).await;
    assert_eq!(json!([made["status"], made["endpoint"]]), json!(["provisioning", null]));
    pause().await;
    let read = fake.get(&format!("databases/{}", id(&made))).await.body;
    assert_eq!(json!([read["status"], read["endpoint"]]), json!(["ready", "db.agentcloud.test:5432"]));
}

#[tokio::test]
async fn a_patch_provisions_a_failed_machine_again() {
    let fake = Fake::with(json!({"provision_outcome": "failed", "failure_word": "canceled"})).await;
    let made = fake.ok("POST", "machines", json!({"name": "a"})).await;
    assert_eq!(json!([made["status"], made["failure_reason"]]), json!(["canceled", "no capacity is left"]));
    for (outcome, status) in [("stuck", "provisioning"), ("ready", "running")] {
        fake.set(json!({"provision_outcome": outcome})).await;
        let patched = fake.ok("PATCH", &format!("machines/{}", id(&made)), json!({"size": "large"})).await;
        assert_eq!(json!([patched["status"], patched["failure_reason"]]), json!([status, null]));
    }
}

#[tokio::test]
async fn a_status_from_a_control_ends_the_work() {
    let fake = Fake::with(json!({"provision_ms": SHORT})).await;
    let made = fake.ok("POST", "machines", json!({"name": "a"})).await;
    fake.ok("PATCH", &format!("/_fake/objects/p/machines/{}", id(&made)), json!({"status": "stopped"})).await;
    pause().await;
    assert_eq!(fake.column("machines", "status").await, json!(["stopped"]));
}

#[tokio::test]
async fn an_object_that_is_being_deleted_keeps_its_name_and_its_image() {
    let fake = Fake::with(json!({"delete_ms": LONG})).await;
    let (image, version) = fake.image("a").await;
    let body = json!({"name": "m", "image_version_id": version});
    let machine = format!("machines/{}", id(&fake.ok("POST", "machines", body.clone()).await));
    for _ in 0..2 {
        let reply = fake.delete(&machine).await;
        assert_eq!((reply.status, reply.body), (202, json!(null)));
    }
    assert_eq!(fake.get(&machine).await.body["status"], "deleting");
    assert_eq!(fake.call("POST", "machines", body).await.refusal(), (409, "name_taken"));
    assert_eq!(fake.call("PATCH", &machine, json!({"size": "large"})).await.refusal(), (409, "busy"));
    assert_eq!(fake.delete(&image).await.refusal(), (409, "image_in_use"));
}

#[tokio::test]
async fn an_accepted_delete_ends_in_time_and_takes_the_children() {
    let fake = Fake::with(json!({"delete_ms": SHORT})).await;
    let role = fake.role("a").await;
    fake.ok("POST", &format!("{role}/rules"), json!({"permission": "job.read"})).await;
    assert_eq!(fake.delete(&role).await.status, 202);
    pause().await;
    assert_eq!(fake.get(&role).await.status, 404);
    assert_eq!(fake.stored("rules").await, json!([]));
}

#[tokio::test]
async fn an_object_is_busy_after_a_write() {
    let fake = Fake::with(json!({"busy_ms": SHORT})).await;
    let service = fake.service().await;
    pause().await;
    fake.set(json!({"busy_ms": LONG})).await;
    fake.ok("PATCH", &service, json!({"port": 80})).await;
    assert_eq!(fake.call("PATCH", &service, json!({"port": 81})).await.refusal(), (409, "busy"));
    assert_eq!(fake.call("POST", &format!("{service}/deploy"), json!({})).await.refusal(), (409, "busy"));
    assert_eq!(fake.delete(&service).await.refusal(), (409, "busy"));
    assert_eq!(fake.get(&service).await.body["port"], 80);
}

#[tokio::test]
async fn an_absent_field_is_the_twin_of_a_null_one() {
    let fake = Fake::with(json!({})).await;
    fake.ok("PUT", "/_fake/objects/p/roles", json!({"id": "r", "name": "a"})).await;
    let binding = json!({"subject_type": "public", "role_id": "r"});
    fake.ok("PUT", "/_fake/objects/p/role-bindings", binding.clone()).await;
    assert_eq!(fake.call("POST", "role-bindings", binding).await.refusal(), (409, "already_exists"));
    fake.ok("POST", "roles/r/rules", json!({"permission": "job.read", "resource_type": null})).await;
    assert_eq!(fake.call("POST", "roles/r/rules", json!({"permission": "job.read"})).await.status, 409);
}
