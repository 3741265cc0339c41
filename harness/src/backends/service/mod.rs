//! A stand-in for a Pulumi service, written from the calls of Pulumi's client in `pkg/backend/httpstate`.
//!
//! It announces no capability, so Pulumi saves whole checkpoints and keeps no journal.

mod accounts;
mod environments;
mod http;
mod stack;

use std::collections::BTreeMap;
use std::io::Read;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query};
use axum::http::header::{AUTHORIZATION, CONTENT_ENCODING};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use flate2::read::GzDecoder;
use serde_json::json;
use tokio::net::TcpListener;

pub use self::accounts::token_of;
use self::accounts::{Caller, ORGANIZATION};
use self::environments::Environments;
use self::http::{Reply, Request};
use self::stack::Stack;
use crate::{Json, Variables, text};

pub struct Service {
    records: Arc<Mutex<Records>>,
    pub url: String,
}

#[derive(Default)]
struct Records {
    /// By owner, project and name.
    stacks: BTreeMap<[String; 3], Stack>,
    environments: Environments,
}

impl Service {
    pub async fn start() -> Result<Self> {
        let records = Arc::<Mutex<Records>>::default();
        let served = records.clone();
        let serve = async move |method: Method, uri: Uri, query: Query<Variables>, headers: HeaderMap, body: Bytes| {
            let authorization = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
            let Some(caller) = authorization.and_then(Caller::identify) else {
                return Reply::refusal(StatusCode::UNAUTHORIZED);
            };
            let Ok(body) = unzipped(&headers, &body) else { return Reply::refusal(StatusCode::BAD_REQUEST) };
            let path: Vec<&str> = uri.path().split('/').skip(1).collect();
            let request = Request { method: method.as_str(), query: &query, body };
            served.lock().unwrap().answer(caller, &path, &request)
        };
        let routes = Router::new().fallback(serve).layer(DefaultBodyLimit::disable());
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let url = format!("http://{}", listener.local_addr()?);
        tokio::spawn(async { axum::serve(listener, routes).await });
        Ok(Self { records, url })
    }

    /// Each as `owner/project/name`.
    pub fn stacks(&self) -> Vec<String> {
        self.records.lock().unwrap().stacks.keys().map(|key| key.join("/")).collect()
    }

    pub fn set_environment(&self, name: &str, values: Json) {
        self.records.lock().unwrap().environments.set(name, values);
    }

    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        for (key, stack) in &self.records.lock().unwrap().stacks {
            let name = key.join("/");
            let checkpoint = json!({"checkpoint": {"latest": stack.state["deployment"]}});
            files.insert(format!(".pulumi/stacks/{name}.json").into(), checkpoint.to_string().into());
            if stack.is_locked() {
                files.insert(format!(".pulumi/locks/{name}").into(), Vec::new());
            }
        }
        files
    }
}

/// A body is JSON, or the YAML of an environment.
fn unzipped(headers: &HeaderMap, body: &[u8]) -> Result<Json> {
    let mut plain = Vec::new();
    match headers.get(CONTENT_ENCODING) {
        Some(_) => _ = GzDecoder::new(body).read_to_end(&mut plain)?,
        None => plain.extend(body),
    }
    Ok(serde_json::from_slice(&plain).or_else(|_| serde_norway::from_slice(&plain))?)
}

impl Records {
    fn answer(&mut self, caller: Caller, path: &[&str], request: &Request) -> Reply {
        match (request.method, path) {
            ("GET", ["api", "capabilities"]) => Reply::ok(json!({"capabilities": []})),
            ("GET", ["api", "user"]) => Reply::ok(caller.profile()),
            ("GET", ["api", "user", "organizations", "default"]) => Reply::ok(json!({"gitHubLogin": caller.name()})),
            ("GET", ["api", "user", "stacks"]) => self.list(caller, request.query.get("project")),
            // The oldest engine still has ESC under `preview`.
            (_, ["api", "esc" | "preview", "environments", ORGANIZATION, "yaml", rest @ ..])
                if caller.may_see(ORGANIZATION) =>
            {
                self.environments.answer(rest, request)
            }
            (_, ["api", "stacks", owner, project, rest @ ..]) if caller.may_see(owner) => {
                self.answer_for_project(owner, project, rest, request)
            }
            _ => Reply::refusal(StatusCode::NOT_FOUND),
        }
    }

    fn list(&self, caller: Caller, only_project: Option<&String>) -> Reply {
        let is_listed = |[owner, project, _]: &[String; 3]| {
            caller.may_see(owner) && only_project.is_none_or(|wanted| wanted == project)
        };
        let listed = self.stacks.iter().filter(|(key, _)| is_listed(key));
        Reply::ok(json!({"stacks": listed.map(|(_, stack)| stack.summary()).collect::<Vec<_>>()}))
    }

    fn answer_for_project(&mut self, owner: &str, project: &str, path: &[&str], request: &Request) -> Reply {
        let key = |name: &str| [owner, project, name].map(str::to_owned);
        match (request.method, path) {
            ("HEAD", []) if self.stacks.keys().any(|key| key[..2] == [owner, project]) => Reply::done(),
            ("POST", []) => {
                let key = key(text(&request.body["stackName"]));
                if self.stacks.contains_key(&key) {
                    return Reply::error(StatusCode::CONFLICT, "Stack already exists");
                }
                self.stacks.insert(key.clone(), Stack::new(key, &request.body["state"]));
                Reply::ok(json!({}))
            }
            ("DELETE", [name]) if self.stacks.get(&key(name)).is_some_and(Stack::is_empty) => {
                self.stacks.remove(&key(name));
                Reply::done()
            }
            (_, [name, rest @ ..]) => match self.stacks.get_mut(&key(name)) {
                Some(stack) => stack.answer(rest, request),
                None => Reply::refusal(StatusCode::NOT_FOUND),
            },
            _ => Reply::refusal(StatusCode::NOT_FOUND),
        }
    }
}
