use serde_json::{Value, json};

use crate::client::{Fake, LONG, SHORT, pause};

async fn deploy(fake: &Fake, service: &str, version: &Value, ms: u64, outcome: &str) {
    fake.set(json!({"deploy_ms": ms, "deploy_outcome": outcome})).await;
    fake.ok("POST", &format!("{service}/deploy"), json!({"image_version_id": version})).await;
}

#[tokio::test]
async fn an_older_deployment_that_finishes_late_displaces_nothing() {
    for old in ["superseded", "healthy"] {
        let fake = Fake::with(json!({"old_deployments": old})).await;
        let service = fake.service().await;
        let first = fake.image("a").await;
        let second = fake.image("b").await;
        deploy(&fake, &service, &first.1, SHORT, "healthy").await;
        deploy(&fake, &service, &second.1, 0, "healthy").await;
        pause().await;
        assert_eq!(fake.column("service-deployments", "status").await, json!(["healthy", old]));
        let times = fake.column("service-deployments", "created_at").await;
        assert!(times[0].as_str() > times[1].as_str());
        assert_eq!(fake.stored("services").await[0]["running_version_id"], second.1);
        assert_eq!(fake.get(&service).await.body.get("running_version_id"), None);
        assert_eq!((fake.delete(&first.0).await.status, fake.delete(&second.0).await.status), (204, 409));
    }
}

#[tokio::test]
async fn a_stuck_deployment_holds_its_image_until_it_is_overtaken() {
    let fake = Fake::with(json!({})).await;
    let service = fake.service().await;
    let stuck = fake.image("a").await;
    let slow = fake.image("b").await;
    let good = fake.image("c").await;
    deploy(&fake, &service, &stuck.1, 0, "stuck").await;
    deploy(&fake, &service, &slow.1, LONG, "healthy").await;
    assert_eq!(fake.delete(&stuck.0).await.status, 409);
    deploy(&fake, &service, &good.1, 0, "healthy").await;
    assert_eq!((fake.delete(&stuck.0).await.status, fake.delete(&slow.0).await.status), (204, 409));
}

#[tokio::test]
async fn a_service_gets_its_url_with_its_first_healthy_deployment() {
    let fake = Fake::with(json!({"late_fields": true, "failure_word": "canceled"})).await;
    let (service, (_, version)) = (fake.service().await, fake.image("a").await);
    deploy(&fake, &service, &version, 0, "failed").await;
    assert_eq!(fake.column("service-deployments", "status").await, json!(["canceled"]));
    assert_eq!(fake.get(&service).await.body.get("service_url"), Some(&Value::Null));
    deploy(&fake, &service, &version, 0, "healthy").await;
    assert!(fake.get(&service).await.body["service_url"].is_string());
}
