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
    let (first, second) = (fake.role("a").await, fake.role("b").await);
    fake.ok("POST", &format!("{first}/rules"), json!({"permission": "job.read"})).await;
    fake.ok("POST", &format!("{second}/rules"), json!({"permission": "job.write"})).await;
    assert_eq!(fake.column("roles?name=a", "name").await, json!(["b", "a"]));
    assert_eq!(fake.column(&format!("{first}/rules?permission=x"), "permission").await, json!(["job.read"]));
}
