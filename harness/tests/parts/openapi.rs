//! The check of each request and reply against `schema/openapi.yaml`.

use agentcloud_fake_api::Exchange;
use agentcloud_harness::Json;
use agentcloud_harness::openapi::differences;
use serde_json::json;

fn problems(
    method: &str,
    route: &str,
    query: &str,
    body: Option<Json>,
    status: u16,
    reply: Option<Json>,
) -> Vec<String> {
    let method = method.into();
    let path = format!("/v1/projects/p/{route}");
    let query = query.into();
    let exchange = Exchange { method, path, query, body, status: Some(status), reply, ..Default::default() };
    differences(&exchange).into_iter().map(|found| format!("{} {}", found.field, found.problem)).collect()
}

#[test]
fn finds_each_kind_of_difference() {
    let page = || Some(json!({"items": [], "next_cursor": null}));
    assert!(problems("GET", "roles", "limit=100&name=7", None, 200, page()).is_empty());
    assert_eq!(problems("GET", "roles", "colour=red", None, 200, page()), ["query colour is not described"]);
    assert_eq!(problems("GET", "roles", "limit=101", None, 200, page()).len(), 1);
    assert_eq!(problems("PATCH", "databases/d", "", None, 200, None), ["route is not described"]);
    assert_eq!(problems("DELETE", "jobs/j", "", None, 200, None), ["status 200 is not described"]);
    assert_eq!(
        problems("POST", "databases", "", Some(json!({})), 400, Some(json!({"message": ""}))),
        ["request name is missing", "reply error_code is missing"]
    );
}
