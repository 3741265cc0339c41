//! The routes under `/_fake/`. They need no credential, and are not logged.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::routing::{delete, get, patch, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::kinds::Kind;
use crate::platform::SharedPlatform;
use crate::refusal::{Refusal, Result};
use crate::store::{Object, object, text};
use crate::{deployments, objects};

type Shared = State<SharedPlatform>;

pub fn router() -> Router<SharedPlatform> {
    Router::new()
        .route("/requests", get(async |platform: Shared| Json(platform.lock().log.clone())))
        .route("/requests", delete(async |platform: Shared| platform.lock().log.clear()))
        .route("/objects", get(async |platform: Shared| Json(platform.lock().projects.dump())))
        .route("/objects/{project}/{collection}", post(create).put(restore))
        .route("/objects/{project}/{collection}/{id}", patch(overwrite).delete(remove))
        .route("/settings", get(async |platform: Shared| Json(json!(platform.lock().settings))).patch(change_settings))
        .route("/faults", post(async |platform: Shared, body: Bytes| platform.lock().faults.add(parse(&body)?)))
        .route("/faults", delete(async |platform: Shared| platform.lock().faults.clear()))
        .route("/release", post(async |platform: Shared| platform.lock().release.notify_waiters()))
        .route("/credentials", post(add_credential))
        .route("/credentials/{name}", delete(revoke_credential))
        .fallback(async || Refusal::no_route())
}

/// Takes JSON whatever the content type, so that a bare `curl -d` works.
fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).map_err(|error| Refusal::invalid(error.to_string()))
}

fn kind(collection: &str) -> Result<&'static Kind> {
    Kind::find(collection).ok_or_else(|| Refusal::not_found(format!("there is no collection {collection}")))
}

async fn create(
    platform: Shared,
    Path((project, collection)): Path<(String, String)>,
    body: Bytes,
) -> Result<Json<Object>> {
    let (kind, mut fields) = (kind(&collection)?, parse::<Object>(&body)?);
    let mut platform = platform.lock();
    let read_lag = Duration::from_millis(platform.settings.read_lag_ms);
    let store = platform.projects.get(&project)?;
    store.read_lag = read_lag;
    Ok(Json(match kind.collection {
        "service-deployments" => {
            let service_id = text(&fields, "service_id").to_owned();
            fields.remove("service_id");
            let id = text(&deployments::start(store, &service_id, fields)?, "id").to_owned();
            deployments::make_current(store, &id);
            objects::find(store, kind, &id)?.clone()
        }
        _ if kind.methods.is_empty() => store.insert(kind, fields),
        _ => objects::create(store, kind, fields)?,
    }))
}

/// Takes an object as `/_fake/objects` gave it, ID and all.
async fn restore(
    platform: Shared,
    Path((project, collection)): Path<(String, String)>,
    body: Bytes,
) -> Result<Json<Object>> {
    let mut platform = platform.lock();
    let store = platform.projects.get(&project)?;
    store.read_lag = Duration::ZERO;
    Ok(Json(store.insert(kind(&collection)?, parse(&body)?)))
}

type ObjectPath = Path<(String, String, String)>;

async fn overwrite(platform: Shared, Path((project, collection, id)): ObjectPath, body: Bytes) -> Result<Json<Object>> {
    objects::overwrite(platform.lock().projects.get(&project)?, kind(&collection)?, &id, parse(&body)?).map(Json)
}

async fn remove(platform: Shared, Path((project, collection, id)): ObjectPath) -> Result<()> {
    let mut platform = platform.lock();
    let (store, kind) = (platform.projects.get(&project)?, kind(&collection)?);
    objects::find(store, kind, &id)?;
    objects::remove(store, kind, &id);
    Ok(())
}

async fn change_settings(platform: Shared, body: Bytes) -> Result<Json<Value>> {
    let mut platform = platform.lock();
    let mut settings = object(json!(platform.settings));
    settings.extend(parse::<Object>(&body)?);
    let settings = Value::Object(settings);
    platform.settings = parse(settings.to_string().as_bytes())?;
    Ok(Json(settings))
}

async fn add_credential(platform: Shared, body: Bytes) -> Result<()> {
    platform.lock().credentials.add(parse(&body)?);
    Ok(())
}

async fn revoke_credential(platform: Shared, Path(name): Path<String>) {
    platform.lock().credentials.revoke(&name);
}
