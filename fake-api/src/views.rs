//! Objects as the API shows them, and as the controls do.

use jiff::Timestamp;
use serde_json::Value;

use crate::kinds::Kind;
use crate::settings::{RegistryRefs, Settings};
use crate::store::{Entry, Object, Store, text};
use crate::{deployments, images, respelling};

pub fn present(store: &Store, settings: &Settings, kind: &Kind, object: &Object) -> Value {
    let mut shown = object.clone();
    if let Some(built_from) = shown.remove("built_from") {
        shown.insert("source".into(), images::source_in_words(&built_from).into());
    }
    shown.remove("started_with");
    if let (Some(step), Ok(time)) = (settings.time_step_seconds, text(object, "created_at").parse::<Timestamp>()) {
        let rounded = Timestamp::from_second(time.as_second() - time.as_second() % i64::from(step.get()));
        shown.insert("created_at".into(), rounded.unwrap_or(time).to_string().into());
    }
    for field in kind.fields.iter().filter(|field| field.write_only) {
        shown.remove(field.name);
    }
    if kind.collection == "images" {
        images::add_latest_version(store, text(object, "id"), &mut shown);
        let reference = text(object, "registry_ref");
        match settings.registry_refs {
            RegistryRefs::Omit => drop(shown.remove("registry_ref")),
            RegistryRefs::Pin if !reference.is_empty() && !reference.contains('@') => {
                shown.insert("registry_ref".into(), format!("{reference}@sha256:{}", "ab".repeat(32)).into());
            }
            _ => {}
        }
    }
    respelling::whole_numbers(settings, &mut shown);
    let renamed = |(name, value)| (settings.rename_fields.get(&name).cloned().unwrap_or(name), value);
    Value::Object(shown.into_iter().map(renamed).collect())
}

/// Everything but the permission catalog, as it really is, write-only values included.
pub fn dump(store: &Store) -> Value {
    let whole = |entry: &Entry| {
        let mut object = entry.object.clone();
        if entry.kind.collection == "services" {
            let running = deployments::current(store, entry.text("id")).map(|current| current.text("image_version_id"));
            object.insert("running_version_id".into(), running.into());
        }
        object
    };
    let names = store.collections().filter(|name| *name != "permissions");
    names.map(|name| (name, store.select(name, &[]).into_iter().map(whole).collect::<Value>())).collect()
}
