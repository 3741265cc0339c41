//! Requests to a real platform, restated in the assumed API.

use agentcloud_api::ApiMap;
use agentcloud_fake_api::Exchange;
use agentcloud_harness::platform::translation::Translation;
use serde_json::json;

/// The live run learns what a scenario made, and so what to delete, only from the translated requests.
#[test]
fn a_create_in_another_layout_becomes_the_assumed_one() {
    let map = ApiMap::with_overrides(include_str!("../../fixtures/maps/nested.toml")).unwrap();
    let translation = Translation::of(map).unwrap();
    for (path, body, assumed) in [
        ("secrets", json!({"key": "K", "value": "v"}), json!(["PUT", "secrets/K", {"value": "v"}])),
        ("roles/r/grants", json!({"scope": "s"}), json!(["POST", "roles/r/rules", {"scope": "s"}])),
        (
            "roles/r/members",
            json!({"subject_id": "u"}),
            json!(["POST", "role-bindings", {"role_id": "r", "subject_id": "u"}]),
        ),
        ("services", json!({"resources": {"memory": 5}}), json!(["POST", "services", {"memory_mb": 5}])),
        (
            "services/s/deployments",
            json!({"image_version": {"id": "v"}}),
            json!(["POST", "services/s/deploy", {"image_version_id": "v"}]),
        ),
    ] {
        let method = "POST".into();
        let path = format!("/v4/projects/p/{path}");
        let reply = Some(json!({"result": {"id": "i"}}));
        let mut exchange = Exchange { method, path, body: Some(body), status: Some(201), reply, ..Default::default() };
        translation.apply(&mut exchange, "p");
        assert_eq!(json!([exchange.method, exchange.path.strip_prefix("/v1/projects/p/"), exchange.body]), assumed);
        assert_eq!(exchange.reply.unwrap()["id"], "i");
    }
    let path = "/v4/projects/p/images/i/builds";
    let mut build = Exchange { method: "POST".into(), path: path.into(), ..Default::default() };
    translation.apply(&mut build, "p");
    assert_eq!(build.path, path);
}
