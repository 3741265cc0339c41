//! A client, and a server whose replies a test scripts.

use agentcloud_api::{Call, Client, Collection, Error, Object};
use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

pub struct Api {
    pub server: MockServer,
    pub client: Client,
    pub call: Call,
}

impl Api {
    pub async fn with(variables: &[(&str, &str)]) -> Self {
        let server = MockServer::builder().start().await;
        let environment =
            [("AC_TOKEN", "the-token"), ("AC_WAIT_SCALE", "0.001")].iter().chain(variables).copied().collect();
        let client = Client::new(format!("{}/prefix/", server.uri()).parse().ok(), &environment, "agent/1").unwrap();
        Self { server, client, call: Call::default() }
    }

    /// Each reply is given once, and the last one for good.
    pub async fn answering(replies: Vec<ResponseTemplate>) -> Self {
        let api = Self::with(&[]).await;
        let last = replies.len() - 1;
        for (index, reply) in replies.into_iter().enumerate() {
            let mock = Mock::given(any()).respond_with(reply);
            if index == last { mock } else { mock.up_to_n_times(1) }.mount(&api.server).await;
        }
        api
    }

    pub fn jobs(&self) -> Collection<'_> {
        Collection::new(&self.client, &self.call, "p", "jobs").unwrap()
    }

    pub async fn error(&self) -> Error {
        self.jobs().get("j").await.unwrap_err()
    }

    pub async fn requests(&self) -> usize {
        self.server.received_requests().await.unwrap().len()
    }
}

pub fn reply(status: u16, body: Value) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(body)
}

pub fn refusal(status: u16) -> ResponseTemplate {
    reply(status, json!({"error_code": "code", "message": "words"}))
}

pub fn object(value: Value) -> Object {
    serde_json::from_value(value).unwrap()
}
