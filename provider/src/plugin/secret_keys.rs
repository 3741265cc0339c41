//! Says which keys of a map with secrets have changed, as in `triggers`. Pulumi shows only `[secret]` for each side.

use std::collections::{BTreeMap, BTreeSet};

use agentcloud_protocol::Value;
use agentcloud_protocol::proto::property_diff::Kind;
use agentcloud_protocol::proto::{DiffResponse, PropertyDiff};

use crate::model::Properties;

/// The paths of the keys that differ, such as `triggers["token"]`, by property.
pub struct SecretKeys(BTreeMap<String, Vec<(String, Kind)>>);

fn changed_keys(property: &str, old: &Value, new: &Value) -> Option<Vec<(String, Kind)>> {
    // The keys of a map that is secret as a whole are secret too, so it does not match here.
    let (Value::Object(before), Value::Object(after)) = (old, new) else { return None };
    let keys: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    // Pulumi's paths have no way to spell every key.
    let can_be_spelled = |key: &&String| !key.is_empty() && !key.contains(['"', '\\']);
    if keys.len() < 2 || !(old.has_secret() || new.has_secret()) || !keys.iter().all(can_be_spelled) {
        return None;
    }
    let change = |key: &String| {
        let kind = match (before.get(key), after.get(key)) {
            (Some(old), Some(new)) if old.plain() == new.plain() => return None,
            (None, _) => Kind::Add,
            (_, None) => Kind::Delete,
            _ => Kind::Update,
        };
        Some((format!("{property}[\"{key}\"]"), kind))
    };
    Some(keys.into_iter().filter_map(change).collect::<Vec<_>>()).filter(|changes| !changes.is_empty())
}

impl SecretKeys {
    pub fn between(old_inputs: &Properties, inputs: &Properties) -> Self {
        let of_property =
            |(name, new): (&String, _)| Some((name.clone(), changed_keys(name, old_inputs.get(name)?, new)?));
        Self(inputs.iter().filter_map(of_property).collect())
    }

    /// Puts the keys in place of each whole property that the reply updates.
    pub fn named_in(self, mut reply: DiffResponse) -> DiffResponse {
        for (property, keys) in self.0 {
            if reply.detailed_diff.get(&property).is_some_and(|diff| diff.kind() == Kind::Update) {
                reply.detailed_diff.remove(&property);
                reply
                    .detailed_diff
                    .extend(keys.into_iter().map(|(path, kind)| (path, PropertyDiff { kind: kind.into() })));
            }
        }
        reply
    }
}
