use serde_json::json;

use crate::client::Fake;

#[tokio::test]
async fn a_log_that_outgrows_its_limit_is_refused_and_still_counted() {
    let fake = Fake::with(json!({"log_limit_mb": 1})).await;
    fake.ok("POST", "roles", json!({"name": "a", "description": "d".repeat(300_000)})).await;
    fake.get("roles").await;
    assert_eq!(fake.get("/_fake/requests").await.body[1]["method"], "GET");

    fake.get("roles").await;
    fake.get("roles").await;
    assert_eq!(fake.get("/_fake/requests").await.refusal(), (507, "log_overflowed"));
    assert_eq!(fake.get("/_fake/requests/totals").await.body, json!({"requests": 4, "listed_rows": 3}));

    fake.delete("/_fake/requests").await;
    assert_eq!(fake.get("/_fake/requests").await.body, json!([]));
}
