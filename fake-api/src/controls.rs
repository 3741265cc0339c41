//! The routes under `/_fake/`. They need no credential, and are not logged.

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::{delete, get, patch, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::kinds::Kind;
use crate::log::Log;
use crate::platform::SharedPlatform;
use crate::refusal::{Refusal, Result};
use crate::settings::Settings;
use crate::store::{Object, object, text};
use crate::{deployments, images, objects, timeline};

type Shared = State<SharedPlatform>;

pub fn router() -> Router<SharedPlatform> {
    Router::new()
        .route("/requests", get(show_log).delete(async |platform: Shared| platform.lock().log = Log::default()))
        .route("/requests/totals", get(async |platform: Shared| Json(platform.lock().log.totals)))
        .route("/objects", get(async |platform: Shared| Json(platform.lock().projects.dump())))
        .route("/objects/{project}/{collection}", post(create).put(restore))
        .route("/objects/{project}/{collection}/{id}", patch(overwrite).delete(remove))
        .route("/settings", get(async |platform: Shared| Json(json!(platform.lock().settings))).patch(change_settings))
        .route("/faults", get(async |platform: Shared| Json(platform.lock().faults.strikes())))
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

async fn show_log(platform: Shared) -> Result<impl IntoResponse> {
    Ok(([(CONTENT_TYPE, "application/json")], platform.lock().log.to_json()?))
}

async fn create(
    platform: Shared,
    Path((project, collection)): Path<(String, String)>,
    body: Bytes,
) -> Result<Json<Object>> {
    let kind = kind(&collection)?;
    let mut fields = parse::<Object>(&body)?;
    let mut platform = platform.lock();
    let settings = platform.settings.for_outsiders();
    let store = platform.projects.get(&project)?;
    let position = match kind.collection {
        "service-deployments" => {
            let service_id = text(&fields, "service_id").to_owned();
            deployments::start(store, &settings, &service_id, fields)?
        }
        _ if kind.methods.is_empty() => {
            if let Some(image) = store.get("images", text(&fields, "image_id")) {
                fields.entry("built_from").or_insert_with(|| images::source(image));
            }
            store.insert(kind, fields, settings.read_lag_ms)
        }
        _ => objects::create(store, &settings, kind, fields)?,
    };
    let id = store[position].text("id").to_owned();
    timeline::catch_up(store);
    Ok(Json(store.find(kind.collection, &id)?.object.clone()))
}

/// Takes an object as `/_fake/objects` gave it, ID and all.
async fn restore(
    platform: Shared,
    Path((project, collection)): Path<(String, String)>,
    body: Bytes,
) -> Result<Json<Object>> {
    let kind = kind(&collection)?;
    let mut fields = parse::<Object>(&body)?;
    // It follows from the deployments.
    fields.remove("running_version_id");
    let mut platform = platform.lock();
    let store = platform.projects.get(&project)?;
    let position = store.insert(kind, fields, 0);
    Ok(Json(store[position].object.clone()))
}

type ObjectPath = Path<(String, String, String)>;

async fn overwrite(platform: Shared, Path((project, collection, id)): ObjectPath, body: Bytes) -> Result<Json<Object>> {
    let mut platform = platform.lock();
    let store = platform.projects.get(&project)?;
    let position = store.find(kind(&collection)?.collection, &id)?.position;
    objects::overwrite(store, position, parse(&body)?);
    Ok(Json(store[position].object.clone()))
}

async fn remove(platform: Shared, Path((project, collection, id)): ObjectPath) -> Result<()> {
    let mut platform = platform.lock();
    let store = platform.projects.get(&project)?;
    objects::remove(store, store.find(kind(&collection)?.collection, &id)?.position);
    Ok(())
}

async fn change_settings(platform: Shared, body: Bytes) -> Result<Json<Value>> {
    let mut platform = platform.lock();
    let mut settings = object(json!(platform.settings));
    settings.extend(parse::<Object>(&body)?);
    let settings = Value::Object(settings);
    let changed: Settings = parse(settings.to_string().as_bytes())?;
    if changed.rate_limit.is_some_and(|rate| rate <= 0.0) {
        return Err(Refusal::invalid("rate_limit must be above 0, or null"));
    }
    platform.settings = changed;
    Ok(Json(settings))
}

async fn add_credential(platform: Shared, body: Bytes) -> Result<()> {
    platform.lock().credentials.add(parse(&body)?);
    Ok(())
}

async fn revoke_credential(platform: Shared, Path(name): Path<String>) {
    platform.lock().credentials.revoke(&name);
}
