//! The API that a scenario talks to: a fake of its own, or a real one behind a recorder.

mod http;
mod inventory;
pub mod proxy;
pub mod remote;
pub mod tls;
pub mod translation;

use agentcloud_fake_api::{Exchange, FakeApi, Options, Profile};
use anyhow::{Context, Result, bail, ensure};
use reqwest::Method;
use serde_json::json;

pub use self::http::http_client;
use self::remote::Recorder;
use crate::{Json, items, members, text};

pub const PROJECT: &str = "prj_demo";
pub const OTHER_PROJECT: &str = "prj_other";
pub const TOKEN: &str = "hush-the-token";

pub enum Platform {
    Fake(FakeApi, reqwest::Client),
    Remote(Recorder),
}

/// An object, and where it is.
pub struct Located {
    pub project: String,
    pub collection: String,
    pub object: Json,
}

impl Located {
    pub fn id(&self) -> &str {
        text(&self.object["id"])
    }

    pub fn control_path(&self) -> String {
        let id = percent_encoding::utf8_percent_encode(self.id(), percent_encoding::NON_ALPHANUMERIC);
        format!("objects/{}/{}/{id}", self.project, self.collection)
    }
}

/// `objects` come newest first.
pub fn running_deployment<'a>(objects: &'a [Located], service_id: &str) -> Option<&'a Json> {
    let is_running = |object: &&Json| object["service_id"] == service_id && object["status"] == "healthy";
    objects.iter().map(|found| &found.object).find(is_running)
}

impl Platform {
    pub async fn fake() -> Result<Self> {
        let platform = Self::fake_with(Profile::Instant).await?;
        platform.control(Method::PATCH, "settings", json!({"deploy_ms": 20})).await?;
        Ok(platform)
    }

    pub async fn fake_with(profile: Profile) -> Result<Self> {
        let projects = vec![PROJECT.into(), OTHER_PROJECT.into()];
        let options = Options { projects, token: TOKEN.into(), profile, ..Options::default() };
        Ok(Self::Fake(FakeApi::start(options).await?, http_client().no_proxy().build()?))
    }

    pub fn address(&self) -> std::net::SocketAddr {
        match self {
            Self::Fake(fake, _) => fake.address(),
            Self::Remote(recorder) => recorder.address,
        }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address())
    }

    /// Calls a route under `/_fake/`.
    pub async fn control(&self, method: Method, path: &str, body: Json) -> Result<Json> {
        let Self::Fake(fake, http) = self else {
            bail!("this step controls the fake, so its scenario cannot be @portable")
        };
        let response = http.request(method, format!("{}/_fake/{path}", fake.url())).json(&body).send().await?;
        let status = response.status();
        let body = response.text().await?;
        ensure!(status.is_success(), "/_fake/{path} answered {status}: {body}");
        Ok(serde_json::from_str(&body).unwrap_or_default())
    }

    pub async fn add_fault(&self, fault: Json) -> Result<()> {
        self.control(Method::POST, "faults", fault).await.map(drop)
    }

    pub async fn ensure_faults_struck(&self) -> Result<()> {
        let faults = self.control(Method::GET, "faults", Json::Null).await?;
        let idle = items(&faults).iter().position(|fault| fault["strikes"] == 0);
        idle.map_or(Ok(()), |at| bail!("fault {} of {} never struck", at + 1, items(&faults).len()))
    }

    /// The requests that came since `take_requests` was last called.
    pub async fn peek_requests(&self) -> Result<Vec<Exchange>> {
        match self {
            Self::Fake(..) => Ok(serde_json::from_value(self.control(Method::GET, "requests", Json::Null).await?)?),
            Self::Remote(recorder) => Ok(recorder.log().clone()),
        }
    }

    /// Ends a command: returns its requests, and clears the faults that were set for it.
    pub async fn take_requests(&self) -> Result<Vec<Exchange>> {
        let requests = self.peek_requests().await?;
        match self {
            Self::Fake(..) => {
                self.control(Method::DELETE, "requests", Json::Null).await?;
                self.control(Method::DELETE, "faults", Json::Null).await?;
            }
            Self::Remote(recorder) => recorder.log().clear(),
        }
        Ok(requests)
    }

    pub async fn objects(&self) -> Result<Vec<Located>> {
        let projects = match self {
            Self::Fake(..) => self.control(Method::GET, "objects", Json::Null).await?,
            Self::Remote(recorder) => recorder.objects().await?,
        };
        let mut located = Vec::new();
        for (project, collections) in members(&projects) {
            for (collection, objects) in members(collections) {
                let locate = |object: &Json| Located {
                    project: project.clone(),
                    collection: collection.clone(),
                    object: object.clone(),
                };
                located.extend(items(objects).iter().map(locate));
            }
        }
        Ok(located)
    }

    pub async fn find(&self, id: &str) -> Result<Located> {
        self.objects()
            .await?
            .into_iter()
            .find(|found| found.id() == id)
            .with_context(|| format!("the platform has no {id}"))
    }
}
