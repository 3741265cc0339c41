use serde_json::json;

use crate::client::Fake;

#[tokio::test]
async fn a_fault_is_armed_by_an_earlier_request() {
    let fake = Fake::with(json!({})).await;
    let fault = json!({"path": "roles", "status": 503, "after": {"method": "POST", "path": "roles"}});
    fake.ok("POST", "/_fake/faults", fault).await;
    fake.ok("POST", "databases", json!({"name": "a"})).await;
    assert_eq!(fake.get("roles").await.status, 200);
    fake.role("a").await;
    let reply = fake.get("roles").await;
    assert_eq!((reply.status, reply.headers.get("x-request-id")), (503, None));
    assert_eq!(fake.get("roles").await.status, 200);
}

#[tokio::test]
async fn a_request_that_another_fault_hits_still_arms() {
    let fake = Fake::with(json!({})).await;
    fake.ok("POST", "/_fake/faults", json!({"method": "POST", "status": 504})).await;
    fake.ok("POST", "/_fake/faults", json!({"status": 500, "after": {"method": "POST"}})).await;
    assert_eq!(fake.call("POST", "roles", json!({"name": "a"})).await.status, 504);
    assert_eq!(fake.get("roles").await.status, 500);
}
