//! A fake API of its own for each sample, and a plain HTTP client for it.

use agentcloud_fake_api::{Exchange, FakeApi, Options};
use anyhow::{Context, Result, ensure};
use reqwest::{Client, Method, StatusCode};
use serde_json::{Value, json};

pub const PROJECT: &str = "prj_bench";
/// The image version that the fake lets everything use.
pub const BASE_IMAGE: &str = "imgv_ba5eba5eba5eba5e";
const TOKEN: &str = "bench-token";

pub struct Api {
    fake: FakeApi,
    http: Client,
}

pub fn id_of(object: &Value) -> Result<String> {
    Ok(object["id"].as_str().with_context(|| format!("{object} has no ID"))?.to_owned())
}

impl Api {
    pub async fn start() -> Result<Self> {
        let options = Options { projects: vec![PROJECT.into()], token: TOKEN.into(), ..Options::default() };
        // Fails only if it is installed already.
        let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        Ok(Self { fake: FakeApi::start(options).await?, http: Client::builder().no_proxy().build()? })
    }

    /// The API that most rows use, which answers after 100 ms.
    pub async fn distant() -> Result<Self> {
        let api = Self::start().await?;
        api.set(json!({"latency_ms": 100})).await?;
        Ok(api)
    }

    /// Those that lead a provider here.
    pub fn variables(&self) -> [(&'static str, String); 2] {
        [("AC_API_URL", self.fake.url()), ("AC_TOKEN", TOKEN.into())]
    }

    pub async fn send(&self, method: Method, path: &str, body: &Value) -> Result<(StatusCode, Value)> {
        let request = self.http.request(method, format!("{}/{path}", self.fake.url())).bearer_auth(TOKEN);
        let response = if body.is_null() { request } else { request.json(body) }.send().await?;
        let (status, reply) = (response.status(), response.bytes().await?);
        Ok((status, if reply.is_empty() { Value::Null } else { serde_json::from_slice(&reply)? }))
    }

    /// Calls a route under `/_fake/`, which has no latency and is not counted.
    pub async fn control(&self, method: Method, path: &str, body: Value) -> Result<Value> {
        let (status, reply) = self.send(method, &format!("_fake/{path}"), &body).await?;
        ensure!(status.is_success(), "/_fake/{path} answered {status}: {reply}");
        Ok(reply)
    }

    pub async fn set(&self, settings: Value) -> Result<()> {
        self.control(Method::PATCH, "settings", settings).await.map(drop)
    }

    /// Makes an object as an outsider would, and returns its ID.
    pub async fn add(&self, collection: &str, fields: Value) -> Result<String> {
        id_of(&self.control(Method::POST, &format!("objects/{PROJECT}/{collection}"), fields).await?)
    }

    /// Those that came since the last call.
    pub async fn take_requests(&self) -> Result<Vec<Exchange>> {
        let requests = serde_json::from_value(self.control(Method::GET, "requests", Value::Null).await?)?;
        self.control(Method::DELETE, "requests", Value::Null).await?;
        Ok(requests)
    }
}
