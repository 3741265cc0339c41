//! A real API, reached through a recorder on loopback that keeps the same log as the fake.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use agentcloud_api::{ApiMap, Environment};
use agentcloud_fake_api::Exchange;
use anyhow::{Context, Result};
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use tokio::task::JoinHandle;

use super::http::http_client;
use super::inventory::{Inventory, Made};
use super::translation::Translation;
use crate::openapi::Difference;
use crate::{Json, Variables};

const CREDENTIALS: [&str; 5] =
    ["AC_BOOTSTRAP_TOKEN", "AC_TOKEN", "AC_TOKEN_FILE", "AC_SESSION_COOKIE", "AC_SESSION_FILE"];

/// The real API's settings, from the environment, and the differences from `openapi.yaml` that the run found.
pub struct Remote {
    url: String,
    pub project: String,
    pub credentials: Variables,
    /// The file that `AC_API_MAP` names.
    map: Option<(Vec<u8>, Translation)>,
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
        let environment = Environment::of_process();
        let translation = Translation::of(ApiMap::from_environment(&environment)?)?;
        let map = environment.get("AC_API_MAP").map(std::fs::read).transpose()?.map(|file| (file, translation));
        Ok(Some(Self {
            map,
            url: url.trim_end_matches('/').to_owned(),
            project,
            credentials,
            differences: Mutex::default(),
        }))
    }

    /// The provider's environment variables. The map is copied to the scenario's folder, which the container can see.
    pub fn variables(&self, folder: &Path) -> Result<Variables> {
        let mut variables = self.credentials.clone();
        if let Some((file, _)) = &self.map {
            let copy = folder.join("api-map.toml");
            std::fs::write(&copy, file)?;
            variables.insert("AC_API_MAP".into(), copy.display().to_string());
        }
        Ok(variables)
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
    made: Mutex<Vec<Made>>,
}

pub struct Recorder {
    pub address: SocketAddr,
    shared: Arc<Shared>,
    inventory: Box<Inventory>,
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
        let inventory = Box::new(Inventory::new(&remote.url, &remote.project)?);
        let shared = Arc::new(Shared { remote, http: http.build()?, log: Mutex::default(), made: Mutex::default() });
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let router = axum::Router::new().fallback(forward).with_state(shared.clone());
        Ok(Self {
            address,
            shared,
            inventory,
            serving: tokio::spawn(async { drop(axum::serve(listener, router).await) }),
        })
    }

    pub fn log(&self) -> MutexGuard<'_, Vec<Exchange>> {
        self.shared.log.lock().unwrap()
    }

    pub async fn objects(&self) -> Result<Json> {
        self.inventory.objects().await
    }

    /// Deletes all that the scenario made, and nothing else.
    pub async fn clean_up(&self) -> Result<()> {
        let made = std::mem::take(&mut *self.shared.made.lock().unwrap());
        self.inventory.delete(made).await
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
) -> (StatusCode, HeaderMap, Bytes) {
    headers.remove(header::HOST);
    let request =
        shared.http.request(method.clone(), format!("{}{uri}", shared.remote.url)).headers(headers).body(body.clone());
    let reply = async {
        let response = request.send().await?;
        reqwest::Result::Ok((response.status(), response.headers().clone(), response.bytes().await?))
    };
    let Ok((status, mut headers, reply)) = reply.await else {
        return (StatusCode::BAD_GATEWAY, HeaderMap::new(), Bytes::new());
    };
    // All other headers, such as Retry-After and the request's ID, are passed on to the provider.
    for of_that_connection in [header::CONNECTION, header::CONTENT_LENGTH, header::TRANSFER_ENCODING] {
        headers.remove(of_that_connection);
    }
    let mut exchange = Exchange {
        method: method.to_string(),
        path: uri.path().to_owned(),
        query: uri.query().unwrap_or_default().to_owned(),
        body: serde_json::from_slice(&body).ok(),
        status: Some(status.as_u16()),
        reply: serde_json::from_slice(&reply).ok(),
        ..Exchange::default()
    };
    if let Some((_, translation)) = &shared.remote.map {
        translation.apply(&mut exchange, &shared.remote.project);
    }
    shared.made.lock().unwrap().extend(Made::by(&exchange));
    shared.log.lock().unwrap().push(exchange);
    (status, headers, reply)
}
