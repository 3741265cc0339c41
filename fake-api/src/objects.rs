//! Creating, changing and deleting objects, and what follows from each.

use serde_json::Value;

use crate::agenda::{Position, Step};
use crate::kinds::Kind;
use crate::quirks::Quirk;
use crate::refusal::{Refusal, Result};
use crate::settings::Settings;
use crate::store::{Entry, Object, Store, new_id, text};
use crate::{activity, deployments, images, provisioning, respelling, validation};

pub fn create(store: &mut Store, settings: &Settings, kind: &'static Kind, mut body: Object) -> Result<Position> {
    respelling::apply(settings, kind, &mut body);
    let mut fields = validation::new_object(store, kind, body)?;
    // Compared as text, in which a field that is absent equals one that is null.
    let identity: Vec<_> = kind.unique.iter().map(|field| (*field, text(&fields, field))).collect();
    let has_quirk = |quirk| matches!(kind.collection, "rules" | "role-bindings") && settings.quirks.contains(&quirk);
    let twins = store.positions(kind.collection, &identity);
    if let Some(position) = twins.into_iter().find(|twin| store[*twin].text("status") != "deleted")
        && !has_quirk(Quirk::AllowsEqualGrants)
    {
        if has_quirk(Quirk::AnswersWithExistingGrant) {
            return Ok(position);
        }
        let twin = &store[position];
        let code = if kind.unique == ["name"] { "name_taken" } else { "already_exists" };
        return Err(Refusal::conflict(code, format!("{} has this {}", twin.text("id"), kind.unique.join(", "))));
    }
    let id = if kind.collection == "secrets" { text(&fields, "key").to_owned() } else { new_id(kind.id_prefix) };
    if kind.collection == "services" {
        fields.insert("service_url".into(), (!settings.late_fields).then(|| deployments::service_url(&id)).into());
    }
    fields.insert("id".into(), id.as_str().into());
    let position = store.insert(kind, fields, settings.read_lag_ms);
    start_work(store, settings, position);
    activity::record_creation(store, settings, kind, &id);
    Ok(position)
}

pub fn update(store: &mut Store, settings: &Settings, position: Position, mut body: Object) -> Result<()> {
    let entry = &store[position];
    refuse_if_busy(entry)?;
    respelling::apply(settings, entry.kind, &mut body);
    validation::patch(store, entry.kind, &body)?;
    let mut before = entry.object.clone();
    if entry.kind.collection == "images" {
        images::add_latest_version(store, entry.text("id"), &mut before);
    }
    store.hold_back(position, settings.stale_read_ms, |lag| lag.stale.push_back(before), Step::Freshen);
    store.set(position, body);
    start_work(store, settings, position);
    Ok(())
}

pub fn deploy(store: &mut Store, settings: &Settings, service: Position, body: Object) -> Result<Position> {
    refuse_if_busy(&store[service])?;
    let service_id = store[service].text("id").to_owned();
    let deployment = deployments::start(store, settings, &service_id, body)?;
    start_work(store, settings, service);
    Ok(deployment)
}

/// What a write to an object sets off.
fn start_work(store: &mut Store, settings: &Settings, position: Position) {
    store.hold_back(position, settings.busy_ms, |lag| lag.busy = true, Step::Free);
    match store[position].kind.collection {
        "secrets" => stamp(store, position),
        "images" if images::is_built_on_write(settings, &store[position]) => {
            _ = images::build(store, settings, position)
        }
        "databases" | "machines" => provisioning::start(store, settings, position),
        _ => {}
    }
}

fn stamp(store: &mut Store, secret: Position) {
    let now = store.now();
    store.set_field(secret, "updated_at", now);
}

fn refuse_if_busy(entry: &Entry) -> Result<()> {
    if entry.lag.busy || entry.lag.deleting { Err(Refusal::busy(entry.text("id"))) } else { Ok(()) }
}

pub enum Deletion {
    Done,
    Accepted,
}

pub fn delete(store: &mut Store, settings: &Settings, position: Position) -> Result<Deletion> {
    let entry = &store[position];
    if entry.lag.deleting {
        return Ok(Deletion::Accepted);
    }
    refuse_if_busy(entry)?;
    let id = entry.text("id");
    if let Some(user) = images::user(store, id).filter(|_| entry.kind.collection == "images") {
        return Err(Refusal::conflict("image_in_use", format!("{user} uses a version of {id}")));
    }
    if settings.delete_ms == 0 {
        remove(store, position);
        return Ok(Deletion::Done);
    }
    if !matches!(entry.text("status"), "" | "deleted") {
        store.set_field(position, "status", "deleting");
    }
    store.agenda.end_work(position);
    store.hold_back(position, settings.delete_ms, |lag| lag.deleting = true, Step::Vanish);
    Ok(Deletion::Accepted)
}

/// Sets fields with no validation, as only the platform itself could. Even stale reads show them at once.
pub fn overwrite(store: &mut Store, position: Position, fields: Object) {
    let ends_work = fields.contains_key("status");
    if ends_work {
        store.agenda.end_work(position);
    }
    if let Some(lag) = store.lag_mut(position) {
        lag.deleting &= !ends_work;
        lag.stale.iter_mut().for_each(|copy| copy.extend(fields.clone()));
    }
    if store[position].kind.collection == "secrets" && fields.contains_key("value") {
        stamp(store, position);
    }
    store.set(position, fields);
}

/// Removes an object and whatever belongs to it, in use or not.
pub fn remove(store: &mut Store, position: Position) {
    let Some(removed) = store.remove(position) else { return };
    let id = removed.text("id");
    let children: &[(&str, &str)] = match removed.kind.collection {
        "roles" => &[("rules", "role_id"), ("role-bindings", "role_id")],
        "images" => &[("image-versions", "image_id")],
        "services" => &[("service-deployments", "service_id"), ("logs", "resource_id")],
        "machines" => &[("logs", "resource_id")],
        "jobs" => &[("job-runs", "job_id"), ("logs", "resource_id")],
        "agent-configurations" => {
            &[("agents", "agent_configuration_id"), ("agent-runs", "agent_configuration_id"), ("logs", "resource_id")]
        }
        "agent-runs" => &[("messages", "run_id")],
        _ => &[],
    };
    for (collection, field) in children {
        for child in store.positions(collection, &[(field, id)]) {
            remove(store, child);
        }
    }
    if removed.kind.collection == "agent-configurations" {
        for connection in store.positions("slack-connections", &[("agent_configuration_id", id)]) {
            store.set_field(connection, "agent_configuration_id", Value::Null);
        }
    }
}
