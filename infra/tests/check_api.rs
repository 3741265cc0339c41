//! How `check-api` ends when it cannot check. It runs with no project, no Pulumi and no plugin.

use std::net::Ipv4Addr;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

fn check(variables: &[(&str, &str)]) -> Assert {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bad.toml"), "[paging]\nlimit = 5").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_agentcloud-infra"));
    command.current_dir(&folder).env_clear().env("AC_TOKEN", "hush-token").envs(variables.iter().copied());
    command.args(["check-api", "--project-id", "prj"]).assert()
}

async fn answering(status: u16, body: &str) -> MockServer {
    let server = MockServer::builder().start().await;
    Mock::given(any()).respond_with(ResponseTemplate::new(status).set_body_string(body)).mount(&server).await;
    server
}

fn failure(assert: Assert) -> String {
    let stderr = String::from_utf8_lossy(&assert.code(1).stdout("").get_output().stderr).into_owned();
    stderr.strip_prefix("error: cannot check the API: ").unwrap_or_else(|| panic!("{stderr}")).to_owned()
}

#[test]
fn with_no_url() {
    assert_eq!(failure(check(&[])), "the API's URL is not set\nhint: set AC_API_URL\n");
}

#[tokio::test]
async fn with_a_bad_map_it_sends_nothing() {
    let server = answering(200, "{}").await;
    assert_eq!(
        failure(check(&[("AC_API_URL", &server.uri()), ("AC_API_MAP", "bad.toml")])),
        "AC_API_MAP (bad.toml): line 2: paging.limit must be a string\nhint: schema/api-map.toml shows every entry\n"
    );
    assert_eq!(server.received_requests().await.unwrap().len(), 0);
}

#[tokio::test]
async fn with_a_server_that_no_entry_would_mend() {
    for (status, body, message) in [
        (401, "hush-token is wrong", "the API answered 401 at /v1/*\nhint: check the credential in AC_TOKEN\n"),
        (403, "{}", "no collection can be listed: the server answers 403\nhint: check that the credential's roles*"),
        (200, "<html>", "no collection can be listed: the server answers 200, and not in JSON\nhint: a proxy*"),
        (503, "", "the API answered 503 at /v1/*\nhint: try again later\n"),
    ] {
        let server = answering(status, body).await;
        let failure = failure(check(&[("AC_API_URL", &server.uri())]));
        let (start, end) = message.split_once('*').unwrap();
        assert!(failure.starts_with(start) && failure.ends_with(end) && !failure.contains("hush"), "{failure}");
        assert!(server.received_requests().await.unwrap().len() <= 18);
    }
}

#[test]
fn with_no_server() {
    // Bound but not listening, so it refuses connections and is nobody else's.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    assert!(failure(check(&[("AC_API_URL", &url)])).starts_with(&format!("cannot connect to {url}")));
}
