//! Runs the survey against mock APIs built from `openapi.yaml`, with deviations that the fake API does not have.

#[path = "../../../provider/api/tests/client/described.rs"]
mod described;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use agentcloud_api::{ApiMap, Call};
use agentcloud_survey::{Standing, Survey};
use described::{DOCUMENT, keys, parameters, resolved, schema_of};
use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

const TOKEN: &str = "hush-0123456789";
const IDS: [&str; 2] = ["private-0", "private-1"];

/// The request's route template, as `openapi.yaml` writes it.
fn route_of(request: &Request) -> String {
    let route = request.url.path().replace("/prj/", "/{projectId}/");
    IDS.iter().fold(route, |route, id| route.replace(id, "{id}")).replace("{id}/rules", "{roleId}/rules")
}

/// A sample object, in which every string except the status is the object's ID.
fn sample(schema: &Value, id: &str) -> Value {
    let field = |(name, field): (&String, &Value)| {
        let value = match field["type"].as_str().or(field["type"][0].as_str()) {
            _ if name.ends_with("_at") || name == "timestamp" => json!("2030-01-01T00:00:00Z"),
            _ if name == "status" && schema["properties"]["service_id"].is_object() => json!("healthy"),
            _ if name == "status" => json!("ready"),
            Some("string") => json!(id),
            Some("array") => json!([id]),
            Some("object") => json!({id: id}),
            _ => json!(7),
        };
        (name.clone(), value)
    };
    schema["properties"].as_object().unwrap().iter().map(field).collect()
}

/// Each collection has two objects. Filters are ignored.
fn as_described(request: &Request) -> (u16, Value) {
    let schema = schema_of(&DOCUMENT["paths"][route_of(request)]["get"]["responses"]["200"]);
    let query: BTreeMap<_, _> = request.url.query_pairs().collect();
    match resolved(&schema["properties"]["items"]["items"]) {
        _ if schema.is_null() => (404, json!({"error_code": "not_found", "message": "private"})),
        Value::Null => (200, sample(schema, IDS[0])),
        item => {
            let start = query.contains_key("cursor").into();
            let limit = query.get("limit").map_or(9, |it| it.parse().unwrap());
            let items: Vec<_> = IDS.iter().skip(start).take(limit).map(|id| sample(item, id)).collect();
            (200, json!({"next_cursor": (start + items.len() < IDS.len()).then_some("private"), "items": items}))
        }
    }
}

/// `bend` changes the replies at routes that end in `collection`.
async fn survey_of(collection: &'static str, bend: fn(&mut Value)) -> (Survey, Vec<Request>) {
    survey_with(move |request, (_, body)| {
        if request.url.path().ends_with(collection) {
            bend(body);
        }
    })
    .await
}

/// `bend` changes the status and the body of any reply.
async fn survey_with(bend: impl Fn(&Request, &mut (u16, Value)) + Send + Sync + 'static) -> (Survey, Vec<Request>) {
    let server = MockServer::builder().start().await;
    let respond = move |request: &Request| {
        let mut reply = as_described(request);
        bend(request, &mut reply);
        ResponseTemplate::new(reply.0).set_body_json(reply.1)
    };
    Mock::given(any()).respond_with(respond).mount(&server).await;
    let environment = [("AC_API_URL", server.uri()), ("AC_TOKEN", TOKEN.into())].into_iter().collect();
    let survey = Survey::take(&Call::default(), &environment, "agent/1", "prj", "prod").await.unwrap();
    let shown = json!(survey).to_string();
    assert!(!shown.contains("private") && !shown.contains(TOKEN), "{shown}");
    ApiMap::with_overrides(&survey.map).unwrap();
    (survey, server.received_requests().await.unwrap())
}

fn differences(survey: &Survey) -> Vec<String> {
    let findings =
        survey.subjects.iter().flat_map(|subject| subject.findings.iter().map(move |it| (&subject.name, it)));
    findings
        .filter(|(_, it)| it.standing == Standing::Differs)
        .map(|(name, it)| format!("{name}: {}", it.text))
        .collect()
}

fn each_item(page: &mut Value, change: impl Fn(&mut serde_json::Map<String, Value>)) {
    page["items"].as_array_mut().unwrap().iter_mut().filter_map(Value::as_object_mut).for_each(change);
}

#[tokio::test]
async fn it_makes_every_read_that_is_described_and_finds_no_difference() {
    let (survey, requests) = survey_of("", |_| {}).await;
    assert_eq!((differences(&survey), survey.map.as_str()), (vec![], ""));
    let mut made: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for request in requests.iter().filter(|request| !request.url.path().ends_with("no-such-object")) {
        assert_eq!(request.method, "GET");
        made.entry(route_of(request)).or_default().extend(request.url.query_pairs().map(|(name, _)| name.into_owned()));
    }
    let reads = keys(&DOCUMENT["paths"]).into_iter().filter(|route| DOCUMENT["paths"][route]["get"].is_object());
    assert_eq!(made, reads.map(|route| (route.clone(), parameters(&DOCUMENT["paths"][route]["get"]))).collect());
}

#[tokio::test]
async fn a_field_of_another_type() {
    let bend = |page: &mut Value| {
        each_item(page, |item| item.extend([("cpu".into(), json!("private")), ("created_at".into(), json!(true))]))
    };
    assert_eq!(
        differences(&survey_of("/services", bend).await.0),
        ["services: cpu: text, not a number", "services: created_at: a boolean, not a time"]
    );
}

#[tokio::test]
async fn a_list_that_hides_its_cursor() {
    let (survey, _) = survey_of("/jobs", |page| page["next_cursor"] = Value::Null).await;
    assert_eq!(differences(&survey), ["jobs: its next page cannot be reached"]);
}

#[tokio::test]
async fn a_field_that_is_left_out_differs_only_if_every_object_needs_it() {
    let bend =
        |page: &mut Value| each_item(page, |item| item.retain(|name, _| name != "port" && name != "service_url"));
    let (survey, _) = survey_of("/services", bend).await;
    assert_eq!(differences(&survey), ["services: port: no object has \"port\""]);
    assert_eq!(survey.map, "[collections.services]\nfields.port = \"port\" # not found: correct this\n");
}

#[tokio::test]
async fn the_apis_names_stay_text() {
    let bend = |page: &mut Value| {
        each_item(page, |item| {
            let command = item.remove("command").unwrap();
            item.insert(format!("a\"\\\n[paging]\u{1b}[2J\u{9b}{TOKEN}"), command);
        })
    };
    let (survey, _) = survey_of("/jobs", bend).await;
    let map = ApiMap::with_overrides(&survey.map).unwrap();
    assert_eq!(map.collections["jobs"].fields["command"], "a\"\\ [paging] [2J [secret]");
    assert!(!differences(&survey).concat().contains(char::is_control));
}

#[tokio::test]
async fn a_filter_that_every_object_matches_is_only_called_accepted() {
    let bend = |page: &mut Value| each_item(page, |item| item["name"] = json!("private"));
    let (survey, _) = survey_of("/jobs", bend).await;
    let about_the_filter = |name: &str| {
        let findings = &survey.subjects.iter().find(|subject| subject.name == name).unwrap().findings;
        findings.iter().find(|it| it.text.starts_with("the filter name")).unwrap().text.as_str()
    };
    assert_eq!(about_the_filter("jobs"), "the filter name (accepted)");
    assert_eq!(about_the_filter("databases"), "the filter name is ignored, which is only slower");
}

#[tokio::test]
async fn a_build_that_ends_meanwhile_is_no_difference() {
    let has_ended = AtomicBool::new(false);
    let (survey, _) = survey_with(move |request, (_, page)| {
        if !request.url.path().ends_with("/image-versions") {
            return;
        }
        if request.url.query_pairs().any(|(_, value)| value == "building") {
            has_ended.store(true, Ordering::Relaxed);
            page["items"] = json!([]);
        } else if !has_ended.load(Ordering::Relaxed) {
            each_item(page, |item| item["status"] = json!("building"));
        }
    })
    .await;
    assert_eq!(differences(&survey), [""; 0]);
}

#[tokio::test]
async fn an_object_that_is_deleted_meanwhile_is_no_difference() {
    let is_deleted = AtomicBool::new(false);
    let (survey, _) = survey_with(move |request, reply| {
        if route_of(request).ends_with("/machines/{id}") {
            is_deleted.store(true, Ordering::Relaxed);
            *reply = (404, json!({"error_code": "not_found", "message": "private"}));
        } else if route_of(request).ends_with("/machines") && is_deleted.load(Ordering::Relaxed) {
            reply.1 = json!({"items": [], "next_cursor": null});
        }
    })
    .await;
    assert_eq!(differences(&survey), [""; 0]);
}

#[tokio::test]
async fn a_status_that_would_fail_a_wait_differs() {
    let (survey, _) = survey_of("/databases", |page| each_item(page, |item| item["status"] = json!("online"))).await;
    assert_eq!(
        differences(&survey),
        ["databases: these statuses are unknown, so a wait for one fails: online; name them in [statuses]"]
    );
}

#[tokio::test]
async fn an_empty_collection_is_guessed_to_wrap_its_objects_as_the_others_do() {
    // The other lists are named after their type, or all alike.
    for are_lists_named in [true, false] {
        let (survey, _) = survey_with(move |request, (status, body)| {
            let route = route_of(request);
            let name = route.trim_end_matches("/{id}").rsplit('/').next().unwrap().replace('-', "_");
            if name == "slack_connections" {
                *body = json!({"items": [], "next_cursor": null});
            } else if *status == 200 && route.ends_with("/{id}") {
                *body = json!({name.trim_end_matches('s'): body});
            } else if are_lists_named && body["items"].is_array() {
                *body = json!({name: body["items"], "next_cursor": body["next_cursor"]});
            }
        })
        .await;
        let table = survey.map.split("\n\n").find(|table| table.starts_with("[collections.slack-connections]"));
        assert!(
            table.is_some_and(|it| it.contains("replies.object = \"/slack_connection\" # a guess")),
            "{}",
            survey.map
        );
    }
}

#[tokio::test]
async fn only_writes_that_no_read_has_reached_are_unchecked() {
    let (survey, _) = survey_of("", |_| {}).await;
    let entries: Vec<_> = survey.unchecked_writes.iter().map(|write| write.entry.as_str()).collect();
    assert_eq!(
        entries,
        ["[collections.rules] delete.route", "[collections.role-bindings] delete.route", "[actions.deploy] route"]
    );
}
