//! The HTTP client alone, against replies that a scripted server gives.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use crate::scripted::{Api, object, refusal, reply};
use agentcloud_api::{Call, Client, Collection, Creation, Event, Hint, Kind, Object};
use serde_json::json;
use wiremock::matchers::{any, body_json, header, method, path, query_param};
use wiremock::{Mock, ResponseTemplate};

#[tokio::test]
async fn a_request_has_its_route_headers_and_body() {
    let api = Api::with(&[]).await;
    Mock::given(method("PATCH"))
        .and(path("/prefix/v1/projects/p/jobs/a%2Fb%20c"))
        .and(header("authorization", "Bearer the-token"))
        .and(header("user-agent", "agent/1"))
        .and(header("content-type", "application/json"))
        .and(body_json(json!({"note": null})))
        .respond_with(reply(200, json!({"id": "a/b c"})))
        .mount(&api.server)
        .await;
    assert_eq!(
        api.jobs().update("a/b c", object(json!({"note": null})), &Object::new(), &[]).await.unwrap()["id"],
        "a/b c"
    );
}

#[tokio::test]
async fn each_attempt_is_reported() {
    let mut api = Api::answering(vec![refusal(502), refusal(429), reply(200, json!({"id": "j"}))]).await;
    let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
    api.call.events = Some(sender);
    assert!(api.jobs().get("j").await.unwrap().is_some());
    let attempt =
        |event| if let Event::Request(record) = event { Some((record.attempt, record.status.unwrap())) } else { None };
    assert_eq!(Vec::from_iter(std::iter::from_fn(|| attempt(events.try_recv().ok()?))), [(1, 502), (2, 429), (3, 200)]);
}

#[tokio::test]
async fn retry_after_is_waited_for_in_seconds_or_as_a_date() {
    for wait in ["50".to_owned(), httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(50))] {
        let mut api =
            Api::answering(vec![refusal(503).insert_header("retry-after", wait), reply(200, json!({}))]).await;
        api.call.deadline = Some(tokio::time::Instant::now() + Duration::from_millis(700));
        assert_eq!((api.error().await.kind, api.requests().await), (Kind::DeadlineExceeded, 1));
    }
}

#[tokio::test]
async fn the_wait_that_a_429_asks_for_holds_back_other_operations() {
    let mut api = Api::answering(vec![refusal(429).insert_header("retry-after", "50"), reply(200, json!({}))]).await;
    for _operation in 0..2 {
        api.call.deadline = Some(tokio::time::Instant::now() + Duration::from_millis(700));
        assert_eq!((api.error().await.kind, api.requests().await), (Kind::DeadlineExceeded, 1));
    }
}

#[tokio::test]
async fn only_a_404_says_that_a_collection_is_missing() {
    for (status, is_missing) in [(404, true), (403, false)] {
        let api = Api::answering(vec![refusal(404), refusal(status)]).await;
        assert_eq!(
            api.error().await.hint == Some(Hint::NoCollection("collections.jobs".into())),
            is_missing,
            "{status}"
        );
    }
}

#[tokio::test]
async fn a_retry_after_that_makes_no_sense_is_ignored() {
    let api =
        Api::answering(vec![refusal(503).insert_header("retry-after", "-1"), reply(200, json!({"id": "j"}))]).await;
    assert!(api.jobs().get("j").await.is_ok());
}

#[tokio::test]
async fn a_foreign_error_page_is_never_quoted() {
    let api = Api::answering(vec![ResponseTemplate::new(502).set_body_string("<h1>the-token</h1>")]).await;
    let error = api.error().await;
    assert_eq!(error.message, "the server answered 502, not the API's own error body (after 7 attempts)");
    assert_eq!(error.hint, Some("try again later".into()));
}

#[tokio::test]
async fn a_long_message_is_shortened() {
    let api = Api::answering(vec![reply(400, json!({"error_code": "code", "message": "é".repeat(100_000)}))]).await;
    assert!((2000..2100).contains(&api.error().await.message.len()));
}

#[tokio::test]
async fn a_reply_of_exactly_32_mib_is_taken() {
    let padded =
        |size: usize| ResponseTemplate::new(200).set_body_string(format!(r#"{{"id":"j"}}{}"#, " ".repeat(size - 10)));
    let api = Api::answering(vec![padded(32 << 20), padded((32 << 20) + 1)]).await;
    assert!(api.jobs().get("j").await.is_ok());
    assert_eq!(api.error().await.message, "the API's reply is larger than 32 MiB");
}

#[tokio::test]
async fn deep_nesting_in_a_reply_is_an_error() {
    let api =
        Api::answering(vec![ResponseTemplate::new(200).set_body_string(format!("{{\"a\":{}", "[".repeat(100_000)))])
            .await;
    assert_eq!(api.error().await.kind, Kind::Unexpected);
}

#[tokio::test]
async fn what_is_not_a_page_is_an_error() {
    for page in [
        json!({}),
        json!({"status": "ok"}),
        json!({"items": {}}),
        json!({"items": [1]}),
        json!({"jobs": [{"id": "j"}]}),
    ] {
        let api = Api::answering(vec![reply(200, page)]).await;
        assert_eq!(
            api.jobs().list(&Object::new(), 5, &|_| true).await.unwrap_err().message,
            "the API's reply is not a page of objects"
        );
    }
}

#[tokio::test]
async fn a_cursor_is_sent_back_intact_and_an_empty_one_ends_the_list() {
    let api = Api::with(&[]).await;
    let last = reply(200, json!({"items": [{"id": "2"}], "next_cursor": ""}));
    Mock::given(query_param("cursor", "a+b&c=")).respond_with(last).mount(&api.server).await;
    Mock::given(any())
        .respond_with(reply(200, json!({"items": [{"id": "1"}], "next_cursor": "a+b&c="})))
        .mount(&api.server)
        .await;
    assert_eq!(api.jobs().matching(&Object::new()).await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_redirect_keeps_the_method_the_body_and_the_credential() {
    let api = Api::with(&[]).await;
    Mock::given(method("PATCH"))
        .and(path("/prefix/v1/projects/p/moved"))
        .and(query_param("from", "j"))
        .and(header("authorization", "Bearer the-token"))
        .and(body_json(json!({"note": "n"})))
        .respond_with(reply(200, json!({"id": "j"})))
        .mount(&api.server)
        .await;
    let moved = ResponseTemplate::new(308).insert_header("location", "../moved?from=j#part");
    Mock::given(path("/prefix/v1/projects/p/jobs/j")).respond_with(moved).mount(&api.server).await;
    assert_eq!(api.jobs().update("j", object(json!({"note": "n"})), &Object::new(), &[]).await.unwrap()["id"], "j");
}

#[tokio::test]
async fn a_redirect_that_changes_the_method_or_the_scheme_or_leads_nowhere_is_not_followed() {
    let api = Api::with(&[]).await;
    let secure = api.server.uri().replace("http:", "https:");
    for (status, location) in [(301, "/a"), (302, "/a"), (303, "/a"), (307, &secure), (307, "http://[")] {
        api.server.reset().await;
        let moved = ResponseTemplate::new(status).insert_header("location", location);
        Mock::given(any()).respond_with(moved).mount(&api.server).await;
        let error = api.jobs().delete("j").await.unwrap_err();
        assert!(error.message.contains("a redirect that is not followed"), "{status} {location}: {error}");
        assert_eq!(api.requests().await, 1);
    }
}

#[tokio::test]
async fn a_url_that_is_too_long_is_refused_at_once() {
    let api = Api::answering(vec![reply(200, json!({}))]).await;
    let error = api.jobs().get(&"j".repeat(70_000)).await.unwrap_err();
    assert_eq!((error.kind, api.requests().await), (Kind::InvalidArgument, 0));
    assert_eq!(error.message, "the request's URL is too long to be sent");
}

#[tokio::test]
async fn a_redirect_loop_ends() {
    let api = Api::answering(vec![ResponseTemplate::new(307).insert_header("location", "/again")]).await;
    assert!(api.error().await.message.contains("a redirect that is not followed"));
    assert_eq!(api.requests().await, 6);
}

#[tokio::test]
async fn a_conflict_after_a_lost_reply_is_our_own_object() {
    let api = Api::with(&[]).await;
    let posts = Arc::new(AtomicUsize::new(0));
    let lagging = move |request: &wiremock::Request| match (request.method.as_str(), posts.load(Ordering::SeqCst)) {
        ("GET", ..2) => reply(200, json!({"items": []})),
        ("GET", _) => reply(200, json!({"items": [{"id": "j", "name": "a"}]})),
        _ => refusal(if posts.fetch_add(1, Ordering::SeqCst) == 0 { 504 } else { 409 }),
    };
    Mock::given(any()).respond_with(lagging).mount(&api.server).await;
    let name = object(json!({"name": "a"}));
    assert!(matches!(api.jobs().create(name.clone(), &name, &|_| true).await, Ok(Creation::Made(_))));
}

#[tokio::test]
async fn an_exchange_is_retried_and_an_odd_one_is_not_quoted() {
    let api = Api::with(&[("AC_BOOTSTRAP_TOKEN", "boot")]).await;
    Mock::given(header("authorization", "Bearer boot"))
        .and(header("content-length", "0"))
        .respond_with(refusal(503))
        .up_to_n_times(1)
        .mount(&api.server)
        .await;
    Mock::given(any())
        .respond_with(reply(200, json!({"access_token": "a", "expires_in": "canary"})))
        .mount(&api.server)
        .await;
    let message = "cannot exchange AC_BOOTSTRAP_TOKEN: the API's reply has no usable access_token and expires_in";
    assert_eq!((api.error().await.message.as_str(), api.requests().await), (message, 2));
}

#[test]
fn a_setting_that_is_no_number_is_named() {
    for (name, value) in [("AC_WAIT_SCALE", "0"), ("AC_WAIT_SCALE", "inf"), ("AC_REQUEST_TIMEOUT_SECONDS", "30s")] {
        let environment = [("AC_TOKEN", "t"), (name, value)].into_iter().collect();
        let error = Client::new("http://127.0.0.1".parse().ok(), &environment, "").err().unwrap();
        assert!(error.message.starts_with(&format!("{name} must be a number")), "{error}");
    }
}

/// Linux drops a connection attempt in silence while the listener's queue is full.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_address_that_never_answers_is_tried_again() {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let listener = socket.listen(0).unwrap();
    let address = listener.local_addr().unwrap();
    let _queued = tokio::net::TcpStream::connect(address).await.unwrap();
    let variables = [("AC_TOKEN", "t"), ("AC_WAIT_SCALE", "0.001"), ("AC_REQUEST_TIMEOUT_SECONDS", "0.4")];
    let client = Client::new(format!("http://{address}").parse().ok(), &variables.into_iter().collect(), "").unwrap();
    let error = Collection::new(&client, &Call::default(), "p", "jobs").unwrap().delete("j").await.unwrap_err();
    assert!(error.message.starts_with("cannot connect to") && error.message.ends_with("(after 7 attempts)"), "{error}");
}
