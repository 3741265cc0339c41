//! Replies whose very bytes are wrong: each gets a clear error.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};

use agentcloud_api::{Call, Client, Collection};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

async fn error_of_a_read(url: &str) -> String {
    let environment = [("AC_TOKEN", "the-token"), ("AC_WAIT_SCALE", "0.001")].into_iter().collect();
    let client = Client::new(url.parse().ok(), &environment, "agent/1").unwrap();
    let call = Call::default();
    Collection::new(&client, &call, "p", "jobs").unwrap().get("j").await.unwrap_err().message
}

async fn error_for(body: &str) -> String {
    let server = MockServer::builder().start().await;
    Mock::given(any()).respond_with(ResponseTemplate::new(200).set_body_string(body)).mount(&server).await;
    error_of_a_read(&server.uri()).await
}

#[tokio::test]
async fn json_that_stops_halfway() {
    assert_eq!(error_for(r#"{"id": "db"#).await, "the API's reply (200) was cut short");
}

#[tokio::test]
async fn json_that_is_no_object() {
    assert_eq!(error_for("[1]").await, "the API's reply (200) is not a JSON object");
}

#[tokio::test]
async fn a_reply_over_32_mib() {
    let padded = format!(r#"{{"id": "j"}}{}"#, " ".repeat(32 * 1024 * 1024));
    assert_eq!(error_for(&padded).await, "the API's reply is larger than 32 MiB");
}

/// wiremock sends only whole replies, so this one comes from a bare socket.
#[tokio::test]
async fn a_connection_that_closes_in_mid_reply() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\n{\"id\"").unwrap();
        }
    });
    let message = error_of_a_read(&url).await;
    assert!(message.starts_with("the reply was cut short"), "{message}");
}
