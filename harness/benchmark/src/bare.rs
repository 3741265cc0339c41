//! The lower bound: the requests that a change cannot do without, sent with no engine and no provider.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use agentcloud_harness::platform::{TOKEN, http_client};
use anyhow::{Result, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use heck::ToSnakeCase;
use reqwest::{Client, Method, StatusCode};
use serde_json::Value;

use crate::api::{Api, PROJECT, id_of};
use crate::program::Resource;

/// Short enough that no request which a rate limit allows goes unused.
const RETRY_AFTER: Duration = Duration::from_millis(20);

pub struct Bare<'a> {
    api: &'a Api,
    resources: &'a [Resource],
    parallel: usize,
    /// By the resource's name.
    ids: HashMap<&'a str, String>,
}

static HTTP: LazyLock<Client> = LazyLock::new(|| http_client().no_proxy().build().expect("a plain HTTP client"));

async fn send(api: &Api, method: Method, route: &str, body: &Value) -> Result<Value> {
    loop {
        let request = HTTP.request(method.clone(), format!("{}/v1/projects/{PROJECT}/{route}", api.url()));
        let response = if body.is_null() { request } else { request.json(body) }.bearer_auth(TOKEN).send().await?;
        let status = response.status();
        let reply = response.json().await.unwrap_or(Value::Null);
        if status != StatusCode::TOO_MANY_REQUESTS {
            let finds_nothing = method == Method::GET && status == StatusCode::NOT_FOUND;
            ensure!(status.is_success() || finds_nothing, "{method} {route} answered {status}: {reply}");
            return Ok(reply);
        }
        tokio::time::sleep(RETRY_AFTER).await;
    }
}

/// Seconds to list a collection, whose pages can only be fetched one after another.
pub async fn list(api: &Api, collection: &str) -> Result<f64> {
    let clock = Instant::now();
    let mut route = collection.to_owned();
    while let Some(cursor) = send(api, Method::GET, &route, &Value::Null).await?["next_cursor"].as_str() {
        route = format!("{collection}?cursor={cursor}");
    }
    Ok(clock.elapsed().as_secs_f64())
}

impl<'a> Bare<'a> {
    pub fn new(api: &'a Api, resources: &'a [Resource], parallel: usize) -> Self {
        Self { api, resources, parallel, ids: HashMap::new() }
    }

    /// Those that need a role, or those that do not.
    fn wave(&self, need_role: bool) -> impl Iterator<Item = &'a Resource> + use<'a> {
        self.resources.iter().filter(move |resource| resource.role.is_some() == need_role)
    }

    fn route(&self, resource: &Resource) -> String {
        match (&resource.role, resource.collection) {
            (Some(role), "rules") => format!("roles/{}/rules", self.ids[role.as_str()]),
            (_, collection) => collection.to_owned(),
        }
    }

    async fn create(&self, resource: &'a Resource) -> Result<(&'a str, String)> {
        let inputs = resource.inputs.as_object().into_iter().flatten();
        let mut body: Value = inputs.map(|(name, value)| (name.to_snake_case(), value.clone())).collect();
        if let Some(role) = resource.role.as_deref().filter(|_| resource.collection != "rules") {
            body["role_id"] = self.ids[role].as_str().into();
        }
        let made = match body.as_object_mut().and_then(|body| body.remove("key")) {
            // A secret needs a read first, since a PUT would overwrite someone else's.
            Some(Value::String(key)) => {
                let route = format!("secrets/{key}");
                send(self.api, Method::GET, &route, &Value::Null).await?;
                send(self.api, Method::PUT, &route, &body).await?
            }
            _ => send(self.api, Method::POST, &self.route(resource), &body).await?,
        };
        Ok((&resource.name, id_of(&made)?))
    }

    /// Returns the seconds that it took.
    pub async fn up(&mut self) -> Result<f64> {
        let clock = Instant::now();
        for need_role in [false, true] {
            let creates = stream::iter(self.wave(need_role)).map(|resource| self.create(resource));
            let made: Vec<_> = creates.buffer_unordered(self.parallel).try_collect().await?;
            self.ids.extend(made);
        }
        Ok(clock.elapsed().as_secs_f64())
    }

    /// Returns the seconds that it took.
    pub async fn destroy(&self) -> Result<f64> {
        let delete = async |resource: &Resource| {
            let route = format!("{}/{}", self.route(resource), self.ids[resource.name.as_str()]);
            send(self.api, Method::DELETE, &route, &Value::Null).await.map(drop)
        };
        let clock = Instant::now();
        for need_role in [true, false] {
            stream::iter(self.wave(need_role)).map(delete).buffer_unordered(self.parallel).try_collect::<()>().await?;
        }
        Ok(clock.elapsed().as_secs_f64())
    }
}
