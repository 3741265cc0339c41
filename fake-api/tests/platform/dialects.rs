use serde_json::{Value, json};

use crate::client::{Fake, LONG, id};

fn camel(route: &str) -> String {
    format!("/api/v2/projects/p/{route}")
}

fn offset(route: &str) -> String {
    format!("/v3/workspaces/p/{route}")
}

async fn last_request(fake: &Fake) -> Value {
    fake.get("/_fake/requests").await.body.as_array_mut().unwrap().pop().unwrap()
}

#[tokio::test]
async fn camel_deploys_in_its_own_words_and_logs_both() {
    let fake = Fake::with(json!({"dialect": "camel", "deploy_ms": 0})).await;
    let body = json!({"name": "s", "type": "web", "memoryMib": 64});
    let app = fake.ok("POST", &camel("apps"), body.clone()).await["data"].take();
    let logged = last_request(&fake).await;
    assert_eq!(logged["wire"], json!({"path": camel("apps"), "query": "", "body": body, "reply": {"data": app}}));
    assert_eq!(logged["path"], "/v1/projects/p/services");
    assert_eq!(
        json!([logged["body"]["memory_mb"], logged["reply"]["memory_mb"], app["memoryMib"]]),
        json!([64, 64, 64])
    );

    let image = fake.ok("POST", &camel("images"), json!({"name": "i", "sourceType": "dockerfile"})).await;
    let body = json!({"imageVersionId": image["data"]["latestVersionId"]});
    assert_eq!(fake.ok("POST", &camel(&format!("apps/{}/deploy", id(&app))), body).await["data"]["status"], "queued");
    let page = fake.get(&camel(&format!("releases?app={}&status=live", id(&app)))).await.body;
    assert_eq!(json!([page["data"][0]["appId"], page["data"][0]["status"]]), json!([app["id"], "live"]));
    assert_eq!(last_request(&fake).await["query"], format!("service_id={}&status=healthy&limit=50", id(&app)));
}

#[tokio::test]
async fn camel_leaves_the_users_json_alone() {
    let fake = Fake::with(json!({"dialect": "camel"})).await;
    let schema = json!({"max_items": 1, "status": "failed", "camelCase": {"created_at": 1}});
    let job = json!({"name": "j", "imageVersionId": "imgv_ba5eba5eba5eba5e", "command": ["x"], "inputSchema": schema});
    assert_eq!(fake.ok("POST", &camel("jobs"), job).await["data"]["inputSchema"], schema);
    assert_eq!(fake.stored("jobs").await[0]["input_schema"], schema);
}

#[tokio::test]
async fn offset_names_an_object_by_its_type() {
    let fake = Fake::with(json!({"dialect": "offset", "provision_ms": LONG})).await;
    let role = fake.ok("POST", &offset("iam/roles"), json!({"name": "r", "summary": "d"})).await["role"].take();
    assert_eq!(role.as_object().unwrap().keys().collect::<Vec<_>>(), ["created", "name", "summary", "uid"]);
    let rules = offset(&format!("iam/roles/{}/statements", role["uid"].as_str().unwrap()));
    let rule = fake.ok("POST", &rules, json!({"permission": "job.read"})).await["rule"].take();
    assert_eq!(fake.delete(&format!("{rules}/{}", rule["uid"].as_str().unwrap())).await.status, 204);
    assert_eq!(fake.ok("POST", &offset("vms"), json!({"name": "m"})).await["machine"]["state"], "CREATING");
    assert_eq!(fake.ok("PUT", &offset("secrets/a%2Fb"), json!({"plaintext": "v"})).await["secret"]["uid"], "a/b");
}

#[tokio::test]
async fn each_dialect_pages_in_its_own_way() {
    let fake = Fake::with(json!({})).await;
    for number in 0..51 {
        fake.role(&number.to_string()).await;
    }
    fake.set(json!({"dialect": "camel"})).await;
    let first = fake.get(&camel("roles")).await.body;
    let last =
        fake.get(&camel(&format!("roles?perPage=50&after={}", first["page"]["next"].as_str().unwrap()))).await.body;
    assert_eq!(json!([last["data"][0]["name"], last["page"]]), json!(["0", {"next": null}]));

    fake.set(json!({"dialect": "offset"})).await;
    let page = fake.get(&offset("iam/roles?offset=48&count=2")).await.body;
    assert_eq!(page.as_object().unwrap().len(), 1);
    let names: Vec<_> = page["results"].as_array().unwrap().iter().map(|role| &role["name"]).collect();
    assert_eq!(names, ["2", "1"]);
    assert_eq!(fake.get(&offset("iam/roles?offset=99")).await.body, json!({"results": []}));
}

#[tokio::test]
async fn a_dialect_refuses_the_assumed_spellings() {
    let fake = Fake::with(json!({})).await;
    let in_camel =
        ["apps?limit=1", "apps?perPage=51", "releases?appId=a", "releases?status=healthy", "pulumi/backend?stack=s"];
    let in_offset = ["vms?cursor=1", "vms?offset=-1", "databases?name=a", "builds?status=BUILT", "builds?state=ready"];
    for (dialect, path, error, services, bad_queries) in [
        ("camel", camel as fn(&str) -> String, "error", "apps", in_camel),
        ("offset", offset, "problem", "services", in_offset),
    ] {
        fake.set(json!({"dialect": dialect})).await;
        for unknown in ["roles".into(), path("roles/r/rules"), path("infra/backend?stack=s")] {
            let reply = fake.get(&unknown).await;
            assert_eq!((reply.status, &reply.body[error]["error_code"]), (404, &json!("route_not_found")), "{unknown}");
        }
        for query in bad_queries {
            assert_eq!(fake.get(&path(query)).await.status, 400, "{query}");
        }
        let reply = fake.call("POST", &path(services), json!({"name": "s", "type": "web", "memory_mb": 1})).await;
        assert_eq!((reply.status, &reply.body[error]["error_code"]), (400, &json!("invalid_request")));
    }
    assert_eq!(fake.stored("services").await, Value::Null);
}

#[tokio::test]
async fn errors_and_faults_take_the_dialects_shape() {
    let fake = Fake::with(json!({"dialect": "camel", "request_ids": true, "busy_ms": LONG})).await;
    fake.ok("PUT", &camel("secrets/K"), json!({"value": "v"})).await;
    let reply = fake.delete(&camel("secrets/K")).await;
    let message = "another operation on K is under way";
    let request_id = &last_request(&fake).await["request_id"];
    assert_eq!(
        reply.body,
        json!({"error": {"error_code": "resourceLocked", "message": message, "requestId": request_id}})
    );
    assert_eq!(reply.headers.get("x-request-id"), None);

    fake.set(json!({"dialect": "offset"})).await;
    let reply = fake.delete(&offset("secrets/K")).await;
    assert_eq!(reply.body, json!({"problem": {"error_code": "operation_in_progress", "detail": message}}));
    assert_eq!(last_request(&fake).await["request_id"], reply.headers["x-trace-id"].to_str().unwrap());
    fake.ok("POST", "/_fake/faults", json!({"path": "machines", "status": 503})).await;
    assert_eq!(fake.get(&offset("vms")).await.body["problem"]["error_code"], "injected_503");
}

#[tokio::test]
async fn the_exchange_and_the_backend_are_renamed_but_not_wrapped() {
    let fake = Fake::with(json!({"backend_url": "file:///state"})).await;
    for (dialect, token, life, backend, url) in [
        ("camel", "accessToken", "expiresIn", camel("pulumi/backend?stackName=s"), "backendUrl"),
        ("offset", "token", "ttl", offset("state-store?name=s"), "location"),
    ] {
        fake.set(json!({"dialect": dialect})).await;
        let reply = fake.ok("POST", "/v1/runtime-auth/exchange", Value::Null).await;
        assert!(reply[token].is_string() && reply[life] == 3600, "{reply}");
        assert_eq!(fake.get(&backend).await.body, json!({url: "file:///state"}));
    }
}
