//! Rate limits, outages, large replies and paging, against a scripted server.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::scripted::{Api, object, refusal, reply};
use agentcloud_api::{Collection, Kind, Object, id_of, with_field};
use serde_json::{Value, json};
use wiremock::matchers::{any, header, method};
use wiremock::{Mock, Request, ResponseTemplate};

fn job() -> ResponseTemplate {
    reply(200, json!({"id": "j"}))
}

fn parameter(request: &Request, name: &str) -> Option<usize> {
    request.url.query_pairs().find(|(key, _)| key == name)?.1.parse().ok()
}

async fn with_map(map: &str) -> Api {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, map).unwrap();
    Api::with(&[("AC_API_MAP", file.path().to_str().unwrap())]).await
}

async fn all_ids(api: &Api) -> Vec<String> {
    let mut ids: Vec<_> =
        api.jobs().matching(&Object::new()).await.unwrap().iter().map(|it| id_of(it).to_owned()).collect();
    ids.sort();
    ids
}

#[tokio::test]
async fn a_code_is_judged_before_it_is_masked() {
    let mut api = Api::answering(vec![reply(409, json!({"error_code": "resource_busy"})), job()]).await;
    api.call.secrets.add("arn:aws:resource/db");
    assert!(api.jobs().update("j", object(json!({"size": 1})), &Object::new(), &[]).await.is_ok());
}

#[tokio::test]
async fn a_cdns_error_and_every_spelling_of_a_reset_are_retried() {
    // The API's clock is a day ahead of ours.
    let their_now = SystemTime::now() + Duration::from_secs(86_400);
    let in_milliseconds = their_now.duration_since(UNIX_EPOCH).unwrap().as_secs() * 1000;
    for first in [
        refusal(524),
        refusal(429)
            .insert_header("x-ratelimit-reset", in_milliseconds)
            .insert_header("date", httpdate::fmt_http_date(their_now)),
        refusal(429).insert_header("x-ratelimit-reset", 3600).insert_header("x-ratelimit-remaining", 4000),
    ] {
        assert!(Api::answering(vec![first, job()]).await.jobs().get("j").await.is_ok());
    }
    let spent = refusal(429).insert_header("x-ratelimit-reset", 3600).insert_header("x-ratelimit-remaining", 0);
    assert_eq!(Api::answering(vec![spent, job()]).await.error().await.kind, Kind::ResourceExhausted);
}

#[tokio::test]
async fn a_token_is_taken_as_the_request_leaves() {
    let mut api = Api::with(&[("AC_BOOTSTRAP_TOKEN", "boot")]).await;
    for (token, lasts) in [("short", 1), ("long", 600)] {
        let exchanged = reply(200, json!({"access_token": token, "expires_in": lasts}));
        Mock::given(method("POST")).respond_with(exchanged).up_to_n_times(1).mount(&api.server).await;
    }
    let limited = refusal(429).insert_header("retry-after", 2);
    Mock::given(header("authorization", "Bearer short")).respond_with(limited).expect(1).mount(&api.server).await;
    Mock::given(header("authorization", "Bearer long")).respond_with(job()).mount(&api.server).await;
    // The first read gives up at once, and leaves the second to wait out the limit while its token expires.
    api.call.deadline = Some(tokio::time::Instant::now() + Duration::from_millis(700));
    assert_eq!(api.error().await.kind, Kind::DeadlineExceeded);
    api.call.deadline = None;
    assert!(api.jobs().get("j").await.is_ok());
}

#[tokio::test]
async fn reads_give_up_together_in_an_outage() {
    let api = Api::with(&[("AC_WAIT_SCALE", "0.02")]).await;
    Mock::given(any()).respond_with(refusal(503)).mount(&api.server).await;
    let jobs = api.jobs();
    let read_twenty = async |lane: usize| {
        for n in 0..20 {
            assert_eq!(jobs.get(&format!("j{lane}-{n}")).await.unwrap_err().kind, Kind::Unavailable);
        }
    };
    futures::future::join_all((0..8).map(read_twenty)).await;
    assert!(api.requests().await < 160, "{}", api.requests().await);
}

#[tokio::test]
async fn a_page_that_is_too_large_is_asked_for_in_smaller_ones() {
    let api = Api::with(&[]).await;
    let page = |request: &Request| match parameter(request, "limit") {
        Some(100) => ResponseTemplate::new(200).set_body_string(" ".repeat(33 << 20)),
        _ => reply(200, json!({"items": [{"id": "j"}], "next_cursor": null})),
    };
    Mock::given(any()).respond_with(page).mount(&api.server).await;
    assert_eq!(all_ids(&api).await, ["j"]);
}

#[tokio::test]
async fn a_reply_of_very_many_tiny_objects_is_refused() {
    let body = format!(r#"{{"id": "j", "input_schema": [{}1]}}"#, r#"{"a":1},"#.repeat(400_000));
    let api = Api::answering(vec![ResponseTemplate::new(200).set_body_string(body)]).await;
    assert_eq!(api.error().await.message, "the API's reply has too many parts to be held in memory");
}

#[tokio::test]
async fn a_log_is_read_no_further_back_than_was_asked() {
    let line = |time: &str| json!({"timestamp": format!("2026-01-01T00:00:{time}Z"), "message": time});
    let api = Api::answering(vec![reply(200, json!({"items": [line("30"), line("10")], "next_cursor": "more"}))]).await;
    let logs = Collection::new(&api.client, &api.call, "p", "logs").unwrap();
    assert!(logs.list(&object(json!({"since": "2026-01-01T00:00:20Z"})), 20, &|_| true).await.is_ok());
    assert_eq!(api.requests().await, 1);
}

#[tokio::test]
async fn a_row_that_shifts_between_pages_is_not_missed() {
    let api = with_map("[paging]\noffset = 'offset'\npage_size = 2").await;
    let rows = Mutex::new(vec!["a", "b", "c", "d"]);
    let page = move |request: &Request| {
        let mut rows = rows.lock().unwrap();
        let offset = parameter(request, "offset").unwrap();
        rows.retain(|row| offset == 0 || *row != "a");
        reply(200, json!({"items": rows.iter().skip(offset).take(2).map(|id| json!({"id": id})).collect::<Value>()}))
    };
    Mock::given(any()).respond_with(page).mount(&api.server).await;
    assert_eq!(all_ids(&api).await, ["a", "b", "c", "d"]);
}

#[tokio::test]
async fn page_numbers_may_start_at_0_or_at_1() {
    for first in [0, 1] {
        let api = with_map("[paging]\npage = 'page'\npage_size = 2").await;
        let page = move |request: &Request| {
            let rows =
                ["a", "b", "c", "d", "e"].into_iter().skip(2 * (parameter(request, "page").unwrap_or(first) - first));
            reply(200, json!({"items": rows.take(2).map(|id| json!({"id": id})).collect::<Value>()}))
        };
        Mock::given(any()).respond_with(page).mount(&api.server).await;
        assert_eq!(all_ids(&api).await, ["a", "b", "c", "d", "e"], "from {first}");
    }
}

#[tokio::test]
async fn a_link_that_leaves_the_apis_url_is_not_followed() {
    let api = with_map("[paging]\nlink = true").await;
    let page = reply(200, json!({"items": []})).insert_header("link", r#"</elsewhere?page=2>; rel="next""#);
    Mock::given(any()).respond_with(page).mount(&api.server).await;
    let error = api.jobs().matching(&Object::new()).await.unwrap_err();
    assert_eq!(
        (error.message.as_str(), api.requests().await),
        ("the API's reply links to a next page that is not under the API's URL", 1)
    );
}

/// Serves builds in pages of five, and ignores every filter. Each build is its image, and its age in seconds.
async fn with_builds(builds: &Arc<Mutex<Vec<(&'static str, i64)>>>) -> Api {
    let api = Api::with(&[("AC_WAIT_SCALE", "1")]).await;
    let builds = builds.clone();
    let page = move |request: &Request| {
        let builds = builds.lock().unwrap();
        let start = parameter(request, "cursor").unwrap_or(0);
        let item = |(image, age): &(&str, i64)| {
            let time = 1_800_000_000 - age;
            json!({"id": format!("{image}-{age}"), "image_id": image, "created_at": time})
        };
        let items: Value = builds.iter().skip(start).take(5).map(item).collect();
        reply(200, json!({"items": items, "next_cursor": Some(start + 5).filter(|next| *next < builds.len())}))
    };
    Mock::given(any()).respond_with(page).mount(&api.server).await;
    api
}

async fn builds_of(api: &Api, image: &str) -> usize {
    let versions = Collection::new(&api.client, &api.call, "p", "image-versions").unwrap();
    versions.newest_down_to(&with_field("image_id", image), &|_| true).await.unwrap().len()
}

#[tokio::test]
async fn a_list_that_is_newest_first_is_read_again_only_as_far_as_reads_may_have_lagged() {
    let builds = Arc::new(Mutex::new([0; 7].into_iter().chain(1..94).map(|age| ("other", age)).collect()));
    let api = with_builds(&builds).await;
    assert_eq!(builds_of(&api, "first").await, 0);
    assert_eq!(api.requests().await, 1 + 20);
    assert_eq!(builds_of(&api, "second").await, 0);
    assert_eq!(api.requests().await, 1 + 20 + 1 + 3);

    builds.lock().unwrap().insert(11, ("late", 5));
    assert_eq!(builds_of(&api, "late").await, 1);
}

#[tokio::test]
async fn a_list_in_another_order_is_read_whole_each_time() {
    let builds = Arc::new(Mutex::new((0..50).chain([20]).map(|age| ("other", age)).collect()));
    let api = with_builds(&builds).await;
    assert_eq!(builds_of(&api, "new").await, 0);
    builds.lock().unwrap().push(("new", 0));
    assert_eq!(builds_of(&api, "new").await, 1);
}
