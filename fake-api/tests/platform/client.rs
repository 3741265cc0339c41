//! A fake of the test's own, and short ways to call it.

use std::time::Duration;

use agentcloud_fake_api::{FakeApi, Options, Profile};
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

/// A time that no test outlasts.
pub const LONG: u64 = 600_000;
/// A time that a test waits out.
pub const SHORT: u64 = 30;

pub struct Fake {
    api: FakeApi,
    http: reqwest::Client,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Value,
}

pub fn id(object: &Value) -> &str {
    object["id"].as_str().expect("an object with an ID")
}

/// Lets work that takes `SHORT` finish.
pub async fn pause() {
    tokio::time::sleep(Duration::from_millis(SHORT + 5)).await;
}

impl Fake {
    pub async fn with(settings: Value) -> Self {
        Self::start(Profile::Instant, settings).await
    }

    pub async fn start(profile: Profile, settings: Value) -> Self {
        // Fails only if it is installed already.
        let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        let projects = vec!["p".into()];
        let bootstrap_token = Some("t".into());
        let options = Options { projects, token: "t".into(), bootstrap_token, profile, ..Options::default() };
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        let fake = Self { api: FakeApi::start(options).await.unwrap(), http };
        fake.set(settings).await;
        fake
    }

    /// A path with no leading slash is below the project. A null body is not sent.
    pub async fn call(&self, method: &str, path: &str, body: Value) -> Reply {
        let base = if path.starts_with('/') { "" } else { "/v1/projects/p/" };
        let request = self.http.request(method.parse().unwrap(), format!("{}{base}{path}", self.api.url()));
        let request = if body.is_null() { request } else { request.json(&body) };
        let response = request.bearer_auth("t").send().await.unwrap();
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        Reply { status, headers, body: response.json().await.unwrap_or_default() }
    }

    pub async fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        let reply = self.call(method, path, body).await;
        assert!(reply.status < 300, "{method} {path} answered {}: {}", reply.status, reply.body);
        reply.body
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.call("GET", path, Value::Null).await
    }

    pub async fn set(&self, settings: Value) {
        self.ok("PATCH", "/_fake/settings", settings).await;
    }

    /// One field of each item of a list.
    pub async fn column(&self, path: &str, field: &str) -> Value {
        let page = self.ok("GET", path, Value::Null).await;
        page["items"].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
    }

    /// Creates a role, and gives its path.
    pub async fn role(&self, name: &str) -> String {
        format!("roles/{}", id(&self.ok("POST", "roles", json!({"name": name})).await))
    }

    /// Creates an image, and gives its path and its version's ID.
    pub async fn image(&self, name: &str) -> (String, Value) {
        let image = self.ok("POST", "images", json!({"name": name, "source_type": "dockerfile"})).await;
        (format!("images/{}", id(&image)), image["latest_version_id"].clone())
    }

    /// Creates a service, and gives its path.
    pub async fn service(&self) -> String {
        format!("services/{}", id(&self.ok("POST", "services", json!({"name": "s", "type": "web"})).await))
    }

    pub async fn delete(&self, path: &str) -> Reply {
        self.call("DELETE", path, Value::Null).await
    }

    /// A collection as it really is, newest first.
    pub async fn stored(&self, collection: &str) -> Value {
        self.get("/_fake/objects").await.body["p"][collection].take()
    }
}

impl Reply {
    pub fn refusal(&self) -> (u16, &str) {
        (self.status, self.body["error_code"].as_str().unwrap_or_default())
    }
}
