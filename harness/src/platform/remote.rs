//! A real API, reached through a recorder on loopback that keeps the same log as the fake.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};

use agentcloud_fake_api::Exchange;
use anyhow::{Context, Result};
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use serde_json::json;
use tokio::task::JoinHandle;

use super::http::http_client;
use crate::catalog::TYPES;
use crate::openapi::Difference;
use crate::outcome::created_id;
use crate::{Json, Variables, items, text};

const CREDENTIALS: [&str; 5] =
    ["AC_BOOTSTRAP_TOKEN", "AC_TOKEN", "AC_TOKEN_FILE", "AC_SESSION_COOKIE", "AC_SESSION_FILE"];

/// What the environment says about the API to meet, and what the run found.
pub struct Remote {
    url: String,
    pub project: String,
    pub credentials: Variables,
    pub differences: Mutex<BTreeSet<Difference>>,
}

impl Remote {
    pub fn from_environment() -> Result<Option<Self>> {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let Some(url) = variable("AC_CONFORMANCE_API_URL") else { return Ok(None) };
        let project =
            variable("AC_CONFORMANCE_PROJECT_ID").context("AC_CONFORMANCE_API_URL needs AC_CONFORMANCE_PROJECT_ID")?;
        let credentials: Variables =
            CREDENTIALS.iter().filter_map(|name| Some((name.to_string(), variable(name)?))).collect();
        anyhow::ensure!(!credentials.is_empty(), "AC_CONFORMANCE_API_URL needs one of {}", CREDENTIALS.join(", "));
        Ok(Some(Self {
            url: url.trim_end_matches('/').to_owned(),
            project,
            credentials,
            differences: Mutex::default(),
        }))
    }

    /// Prints the table, and says whether it is empty.
    pub fn report(&self) -> bool {
        let differences = self.differences.lock().unwrap();
        if differences.is_empty() {
            println!("No route or field differs from openapi.yaml.");
        } else {
            println!("| Route | Field | Difference from openapi.yaml |\n|---|---|---|");
        }
        differences
            .iter()
            .for_each(|Difference { route, field, problem }| println!("| {route} | {field} | {problem} |"));
        differences.is_empty()
    }
}

struct Shared {
    remote: Arc<Remote>,
    http: reqwest::Client,
    log: Mutex<Vec<Exchange>>,
    /// The paths of the objects that the scenario made.
    made: Mutex<Vec<String>>,
    /// The provider's last credential, for looking and cleaning up.
    credential: Mutex<HeaderMap>,
}

pub struct Recorder {
    pub address: SocketAddr,
    shared: Arc<Shared>,
    serving: JoinHandle<()>,
}

impl Recorder {
    pub async fn start(remote: Arc<Remote>) -> Result<Self> {
        let mut http = http_client();
        if let Some(roots) = std::env::var_os("SSL_CERT_FILE") {
            http = reqwest::Certificate::from_pem_bundle(&std::fs::read(roots)?)?
                .into_iter()
                .fold(http, |http, root| http.add_root_certificate(root));
        }
        let shared = Arc::new(Shared {
            remote,
            http: http.build()?,
            log: Mutex::default(),
            made: Mutex::default(),
            credential: Mutex::default(),
        });
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (address, router) =
            (listener.local_addr()?, axum::Router::new().fallback(forward).with_state(shared.clone()));
        Ok(Self { address, shared, serving: tokio::spawn(async { drop(axum::serve(listener, router).await) }) })
    }

    pub fn log(&self) -> MutexGuard<'_, Vec<Exchange>> {
        self.shared.log.lock().unwrap()
    }

    fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        let credential = self.shared.credential.lock().unwrap().clone();
        self.shared.http.request(method, format!("{}{path}", self.shared.remote.url)).headers(credential)
    }

    async fn list(&self, route: &str) -> Result<Vec<Json>> {
        let (mut objects, mut cursor) = (Vec::new(), None::<String>);
        loop {
            let request = self.request(Method::GET, &format!("/v1/projects/{}/{route}", self.shared.remote.project));
            let page: Json = request.query(&[("cursor", &cursor)]).send().await?.error_for_status()?.json().await?;
            objects.extend_from_slice(items(&page["items"]));
            match page["next_cursor"].as_str() {
                Some(next) if !next.is_empty() && cursor.as_deref() != Some(next) => cursor = Some(next.to_owned()),
                _ => return Ok(objects),
            }
        }
    }

    /// In the form of `/_fake/objects`.
    pub async fn objects(&self) -> Result<Json> {
        let (mut collections, mut rules) = (json!({}), Vec::new());
        for kind in TYPES.iter().filter(|kind| kind.collection != "rules") {
            collections[kind.collection] = self.list(kind.collection).await?.into();
        }
        for role in items(&collections["roles"]) {
            // Another scenario may have deleted the role just now.
            rules.extend(self.list(&format!("roles/{}/rules", text(&role["id"]))).await.unwrap_or_default());
        }
        collections["rules"] = rules.into();
        Ok(json!({&self.shared.remote.project: collections}))
    }

    /// Deletes all that the scenario made, and nothing else. Images go last, as others use them.
    pub async fn clean_up(&self) -> Result<()> {
        let mut made = std::mem::take(&mut *self.shared.made.lock().unwrap());
        made.reverse();
        made.sort_by_key(|path| path.contains("/images/"));
        let mut left = Vec::new();
        for path in made {
            let deleted = self.request(Method::DELETE, &path).send().await;
            if !deleted
                .is_ok_and(|response| response.status().is_success() || response.status() == StatusCode::NOT_FOUND)
            {
                left.push(path);
            }
        }
        anyhow::ensure!(left.is_empty(), "delete these by hand: {}", left.join(", "));
        Ok(())
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.serving.abort();
    }
}

async fn forward(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    mut headers: HeaderMap,
    body: Bytes,
) -> (StatusCode, Bytes) {
    headers.remove(header::HOST);
    if uri.path().starts_with("/v1/projects/") {
        let credential = [header::AUTHORIZATION, header::COOKIE]
            .into_iter()
            .filter_map(|name| Some((name.clone(), headers.get(name)?.clone())));
        *shared.credential.lock().unwrap() = credential.collect();
    }
    let request =
        shared.http.request(method.clone(), format!("{}{uri}", shared.remote.url)).headers(headers).body(body.clone());
    let reply = async {
        let response = request.send().await?;
        reqwest::Result::Ok((response.status(), response.bytes().await?))
    };
    let Ok((status, reply)) = reply.await else { return (StatusCode::BAD_GATEWAY, Bytes::new()) };
    let exchange = Exchange {
        method: method.to_string(),
        path: uri.path().to_owned(),
        query: uri.query().unwrap_or_default().to_owned(),
        body: serde_json::from_slice(&body).ok(),
        status: Some(status.as_u16()),
        reply: serde_json::from_slice(&reply).ok(),
        ..Exchange::default()
    };
    if let Some(id) = created_id(&exchange) {
        shared.made.lock().unwrap().push(if method == Method::PUT {
            exchange.path.clone()
        } else {
            format!("{}/{id}", exchange.path)
        });
    }
    shared.log.lock().unwrap().push(exchange);
    (status, reply)
}
