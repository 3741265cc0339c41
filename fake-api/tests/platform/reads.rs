use serde_json::{Value, json};

use crate::client::{Fake, LONG, SHORT, id, pause};

#[tokio::test]
async fn a_new_object_is_missing_from_reads_but_not_from_writes() {
    let fake = Fake::with(json!({"read_lag_ms": LONG})).await;
    let role = fake.role("slow").await;
    fake.ok("POST", "/_fake/objects/p/roles", json!({"name": "outside"})).await;
    fake.ok("PUT", "/_fake/objects/p/roles", json!({"id": "role_1", "name": "restored"})).await;
    fake.set(json!({"read_lag_ms": SHORT})).await;
    fake.role("quick").await;
    pause().await;
    assert_eq!(fake.column("roles", "name").await, json!(["quick", "restored"]));
    assert_eq!(fake.get(&role).await.status, 404);
    assert_eq!(fake.get(&format!("{role}/rules")).await.status, 404);
    assert_eq!(fake.call("POST", "roles", json!({"name": "slow"})).await.status, 409);
    let rule = fake.ok("POST", &format!("{role}/rules"), json!({"permission": "job.read"})).await;
    fake.ok("DELETE", &format!("{role}/rules/{}", id(&rule)), Value::Null).await;
}

#[tokio::test]
async fn ignored_filters_still_keep_rules_to_their_role() {
    let fake = Fake::with(json!({"ignore_filters": true})).await;
    let first = fake.role("a").await;
    let second = fake.role("b").await;
    fake.ok("POST", &format!("{first}/rules"), json!({"permission": "job.read"})).await;
    fake.ok("POST", &format!("{second}/rules"), json!({"permission": "job.write"})).await;
    assert_eq!(fake.column("roles?name=a", "name").await, json!(["b", "a"]));
    assert_eq!(fake.column(&format!("{first}/rules?permission=x"), "permission").await, json!(["job.read"]));
}

#[tokio::test]
async fn reads_show_the_values_from_before_a_patch_for_a_while() {
    let fake = Fake::with(json!({"stale_read_ms": SHORT})).await;
    let (image, first) = fake.image("a").await;
    let second = fake.ok("PATCH", &image, json!({"context_path": "b"})).await["latest_version_id"].take();
    assert_ne!(first, second);
    pause().await;
    fake.set(json!({"stale_read_ms": LONG})).await;
    assert_eq!(fake.ok("PATCH", &image, json!({"context_path": "c"})).await["context_path"], "c");
    assert_eq!(fake.get(&image).await.body["latest_version_id"], second);
    assert_eq!(fake.column("images", "context_path").await, json!(["b"]));
}

#[tokio::test]
async fn versions_can_be_paged_oldest_first() {
    let fake = Fake::with(json!({"oldest_first": true})).await;
    let versions = [fake.image("a").await.1, fake.image("b").await.1, fake.image("c").await.1];
    let page = fake.get("image-versions?limit=1").await.body;
    assert_eq!(page["items"][0]["id"], versions[0]);
    let rest = format!("image-versions?cursor={}", page["next_cursor"].as_str().unwrap());
    assert_eq!(fake.column(&rest, "id").await, json!(versions[1..]));
    assert_eq!(fake.column("images", "name").await, json!(["c", "b", "a"]));
}
