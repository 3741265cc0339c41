//! A fake API of its own for each sample.

use agentcloud_fake_api::{Profile, Totals};
pub use agentcloud_harness::platform::PROJECT;
use agentcloud_harness::platform::{Platform, TOKEN};
use anyhow::{Context, Result};
use reqwest::Method;
use serde_json::{Value, json};

/// The image version that the fake lets everything use.
pub const BASE_IMAGE: &str = "imgv_ba5eba5eba5eba5e";

pub struct Api(Platform);

impl std::ops::Deref for Api {
    type Target = Platform;

    fn deref(&self) -> &Platform {
        &self.0
    }
}

pub fn id_of(object: &Value) -> Result<String> {
    Ok(object["id"].as_str().with_context(|| format!("{object} has no ID"))?.to_owned())
}

impl Api {
    pub async fn start() -> Result<Self> {
        Platform::fake_with(Profile::Instant).await.map(Self)
    }

    /// An API where work takes time, reads lag, lists ignore their filters, and the rate is limited.
    pub async fn realistic() -> Result<Self> {
        Platform::fake_with(Profile::Realistic).await.map(Self)
    }

    /// The API that most rows use, which answers after 100 ms.
    pub async fn distant() -> Result<Self> {
        let api = Self::start().await?;
        api.set(json!({"latency_ms": 100})).await?;
        Ok(api)
    }

    /// The environment variables that lead a provider to this API.
    pub fn variables(&self) -> [(&'static str, String); 2] {
        [("AC_API_URL", self.url()), ("AC_TOKEN", TOKEN.into())]
    }

    pub async fn set(&self, settings: Value) -> Result<()> {
        self.control(Method::PATCH, "settings", settings).await.map(drop)
    }

    /// Counts the requests since this was last called. Unlike the request log, that works at any size.
    pub async fn take_totals(&self) -> Result<Totals> {
        let totals = self.control(Method::GET, "requests/totals", Value::Null).await?;
        self.control(Method::DELETE, "requests", Value::Null).await?;
        Ok(serde_json::from_value(totals)?)
    }

    /// Makes an object as an outsider would, and returns its ID.
    pub async fn add(&self, collection: &str, fields: Value) -> Result<String> {
        id_of(&self.control(Method::POST, &format!("objects/{PROJECT}/{collection}"), fields).await?)
    }
}
